from pathlib import Path

import pytest

from pusift.errors import ConfigurationError, OutputConflictError
from pusift.find.kind_detection import detect_kind
from pusift.find.request import FindRequest

SENTENCES = [f"the {word} was seen again today" for word in ("cat", "dog", "owl", "fox")]


def format_rows(header, line):
    return "\n".join(
        [header] * bool(header) + [line.format(n=7 * n % 5, s=s) for n, s in enumerate(SENTENCES)]
    )


def build_study(name, content, **options):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(content)
    source = [name.partition("/")[0]]
    return FindRequest(source, source, **{"output": Path("out"), **options}).build_study("../")


@pytest.fixture(autouse=True)
def in_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.csv", format_rows("Text,stars", "{s},{n}"), "text"),
        ("a.csv", format_rows("text", "word"), "text"),
        ("a.csv", format_rows("id;review;shop", "{n};{s};north"), "text"),
        ("a.txt", format_rows("", "{s}"), "text"),
        ("a.txt", format_rows("", "1 {n}1:2 70:1"), "text"),
        ("directory/a.txt", format_rows("", "{n} 2.5"), "text"),
        (
            "Inbox",
            format_rows("", "From a@b Tue Jan  5 21:00:00 2027\nSubject: {s}\n\n{s}"),
            "text",
        ),
        ("a.csv", format_rows("age,title", "{n},Mrs"), "table"),
        ("a.csv", format_rows("age,content", "{n},0.5"), "table"),
        ("a.csv", format_rows("age,answer", "{n},neither agree nor disagree"), "table"),
        ("a.data", format_rows("", "{n},2.5,x"), "table"),
        ("directory/a.jsonl", format_rows("", '{{"age": {n}}}'), "table"),
    ],
)
def test_kind_is_detected_from_content(name, content, kind):
    assert build_study(name, content)["datasets"]["data"]["kind"] == kind


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "TY  - JOUR\nTI  - Stents\nER  - \n"),
        ("a.tsv", "PT\tTI\tPY\tTC\tNR\n" + "J\tStents\t2020\t1\t2\n" * 9),
        ("a.txt", "__label__1 1 2 3\n" * 9),
        ("a.dat", "%PDF-1.4\n" + "1 0 0 1\n" * 99),
    ],
)
def test_document_formats_are_detected_as_text(name, content):
    Path(name).write_text(content)
    assert detect_kind([{"path": name}], []) == "text"


def test_prose_beside_numeric_columns_requires_option():
    content = format_rows("remark,weight", "{s},{n}.5")
    with pytest.raises(ConfigurationError) as raised:
        build_study("a.csv", content)
    assert (raised.value.setting, raised.value.column) == ("kind", "remark")
    assert build_study("a.csv", content, text_column="remark")["datasets"]["data"]["unlabeled"] == [
        {"path": "../a.csv", "text": "remark"}
    ]
    assert build_study("a.csv", content, ignore=["remark"])["datasets"]["data"]["kind"] == "table"


@pytest.mark.parametrize(
    ("options", "setting"),
    [
        ({"learner": "bagin"}, "learners.0"),
        ({"language": "germn"}, "text.stemmer"),
        ({"ignore": ["x"]}, "ignore"),
        ({"decimal": ","}, "decimal"),
        ({"cores": 0}, "cores"),
        ({"kind": "process"}, "kind"),
    ],
)
def test_invalid_option_is_rejected_before_any_output(options, setting):
    with pytest.raises(ConfigurationError) as raised:
        build_study("directory/a.txt", "words", **options)
    assert raised.value.setting == setting
    assert not Path("out").exists()


def test_output_inside_input_is_rejected():
    with pytest.raises(OutputConflictError):
        build_study("directory/a.txt", "words", output=Path("directory/out"))


def test_path_prefix_applies_to_sources_and_stop_list():
    for name in "a.txt", "sites.txt", "stop.txt":
        Path(name).write_text("words")
    Path("more.yaml").write_text("text: {stopwords: stop.txt}\ncrawl: {delay: 3}")
    request = FindRequest(
        ["a.txt"], ["{urls: sites.txt, sample: 5}"], Path("out"), configfile=Path("more.yaml")
    )
    study = request.build_study("../")
    assert study["datasets"]["data"]["unlabeled"] == [{"urls": "../sites.txt", "sample": 5}]
    assert (study["text"], study["crawl"]) == ({"stopwords": "../stop.txt"}, {"delay": 3})
