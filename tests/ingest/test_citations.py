"""Bibliographic exports."""

import textwrap
from xml.sax.saxutils import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sources import make_zip

from pusift.errors import CorruptFileError, LimitExceededError
from pusift.files.inferences import collect_inferences
from pusift.ingest.citations import bibtex

RECORDS = [("11", "Café stents", "They help."), ("12", "Title only", ""), ("13", "Last", "End.")]
WORDS = ["BRCA1", "naïve", "心臓", "ER", "TY", "PT", "50%", "R&D", '"so', "a,b", "=", "x@y", "<"]
PHRASES = st.lists(st.sampled_from(WORDS), max_size=25).map(lambda x: " ".join(["on", *x]))


def wrap_text(text, indent):
    return f"\n{' ' * indent}".join(textwrap.wrap(text, 30))


def make_ris(records):
    return "".join(
        f"{id}. \nTY  - JOUR\nTI  - {title}\nAB  - {wrap_text(abstract, 1)}\nAN  - {id}\nER  - \n\n"
        for id, title, abstract in records
    )


def make_nbib(records):
    return "".join(
        f"PMID- {id}\nTI  - {wrap_text(title, 6)}\nAB  - {wrap_text(abstract, 6)}\nFAU - Doe\n\n"
        for id, title, abstract in records
    )


def make_pubmed_xml(records):
    articles = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{id}</PMID><Article><ArticleTitle><i>"
        f"{escape(title)}</i></ArticleTitle><Abstract><AbstractText>{escape(abstract)}"
        "</AbstractText></Abstract></Article><CommentsCorrections><PMID>9</PMID>"
        "</CommentsCorrections></MedlineCitation></PubmedArticle>\n"
        for id, title, abstract in records
    )
    prolog = '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet SYSTEM "missing.dtd">\n'
    return f"{prolog}<PubmedArticleSet>{articles}</PubmedArticleSet>"


def make_bibtex(records):
    return "% Encoding: UTF-8\n" + "".join(
        f"@Article{{{id},\n Title = {{{{{title}}}}},\n abstract={{{wrap_text(abstract, 2)}}}\n}}\n"
        for id, title, abstract in records
    )


def make_wos(records):
    entries = "".join(
        f"PT J\nTI {wrap_text(title, 3)}\nAB {wrap_text(abstract, 3)}\nUT {id}\nER\n\n"
        for id, title, abstract in records
    )
    return f"FN Web of Science\nVR 1.0\n{entries}EF\n"


def make_wos_table(records):
    rows = (f"J\t{title}\t{abstract}\t{id}\t\n" for id, title, abstract in records)
    return "PT\tTI\tAB\tUT\n" + "".join(rows)


WRITERS = {
    "ris": make_ris,
    "nbib": make_nbib,
    "pubmed_xml": make_pubmed_xml,
    "bibtex": make_bibtex,
    "wos": make_wos,
    "wos_table": make_wos_table,
}


def get_results(records):
    """Return the id of each record, with its text or the reason why it was skipped."""
    return [record[1:3] for record in records]


def get_expected(records):
    return [(id, f"{title}\n{abstract}".strip()) for id, title, abstract in records]


@pytest.mark.parametrize("name", WRITERS)
@settings(
    derandomize=True,
    max_examples=25,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    fields=st.lists(st.tuples(PHRASES, PHRASES | st.just("")), min_size=1, max_size=5),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_generated_export_round_trips(read_source, name, fields, encoding, newline):
    records = [(str(id), *values) for id, values in enumerate(fields, start=100)]
    content = WRITERS[name](records).replace("\n", newline).encode(encoding)
    assert get_results(read_source({"export.txt": content})) == get_expected(records)


@pytest.mark.parametrize("name", WRITERS)
def test_export_is_detected_in_archive_despite_extension(read_source, name):
    with collect_inferences() as inferences:
        records = read_source({"a.zip": make_zip({"a.csv": WRITERS[name](RECORDS)})})
    assert get_results(records) == get_expected(RECORDS)
    assert [(x.setting, x.evidence) for x in inferences] == [("format", "3 records")]


@pytest.mark.parametrize("name", WRITERS)
def test_format_and_encoding_settings_are_used(read_source, name):
    records = [("1", "心臓の研究", "")]
    files = {"a": WRITERS[name](records).encode("shift_jis")}
    assert get_results(read_source(files, format=name, encoding="shift_jis")) == [
        ("1", "心臓の研究")
    ]
    assert len(read_source({"a": WRITERS[name](RECORDS)}, format="document")) == 1


@pytest.mark.parametrize("name", ["ris", "nbib", "bibtex", "wos", "wos_table"])
def test_concatenated_exports_keep_every_record(read_source, name):
    content = WRITERS[name](RECORDS).encode("utf-8-sig") * 2
    texts = [record.text for record in read_source({"a": content})]
    assert texts == [text for _, text in get_expected(RECORDS)] * 2


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("ris", "truncated record"),
        ("wos", "truncated record"),
        ("bibtex", "malformed record"),
        ("wos_table", "malformed record"),
        ("nbib", "Last"),
    ],
)
def test_truncated_record_is_reported(read_source, name, reason):
    records = read_source({"a": WRITERS[name](RECORDS).partition("End.")[0]})
    assert [record[2] for record in records] == ["Café stents\nThey help.", "Title only", reason]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "TY  - JOUR\nT1  - A\nTY  - JOUR\nT1  - B\nN2  - C\nER  -\nTI  - D\nER",
            ["A", "B\nC", "D"],
        ),
        ("TY  - JOUR\nTI  - A\nMS - a review\nER  -", ["A MS - a review"]),
        ("TY - JOUR\nTI - A\nER -", ["A"]),
        ("TY  - JOUR\nTI  - A\nAB  - [No abstract available]\nER  -", ["A"]),
        ("TY  - JOUR\nAB  - A\nAB  - Copyright of X is the property of Y.\nN2  - A\nER  -", ["A"]),
        ("TY  - JOUR\nDO  - 10.1/x\nER  -", ["empty"]),
        (r'@book{a, title = "M{\"u}ller \& \emph{Stra\ss e} $\beta$"}', ["Müller & Straße β"]),
        ('@string{x = "A"}\n@book{a, title = x, year = 1, year = 2}', ["A"]),
        (
            "@book{a, title = {A\n@book{b, title = {B}}\n@boo",
            ["malformed record", "B", "malformed record"],
        ),
        ("Hi Ann,\nTY - that helped\nBob", None),
        ("@given(x, y=1)\ndef f(): pass", None),
        ("Cite us:\n\n" + "a line\n" * 4 + "@book{a, title = {A}}", None),
    ],
)
def test_export_variants(read_source, content, expected):
    assert [record[2] for record in read_source({"a": content})] == (expected or [content])


def test_file_without_records_is_skipped(read_source):
    assert get_results(read_source({"a": "prose"}, format="ris")) == [("a", "no RIS records")]


def test_web_of_science_table_may_have_labels(read_source):
    files = {"a.txt": "PT\tTI\tAB\tlabel\nJ\tStents\tThey help\tx\nJ\tComets\tThey pass\ty\n"}
    records = read_source(files, labeled=True)
    assert [x[2:4] for x in records] == [
        ("Stents\nThey help", ("x",)),
        ("Comets\nThey pass", ("y",)),
    ]


@pytest.mark.parametrize(
    "content",
    [
        make_pubmed_xml(RECORDS)[:-40],
        '<!DOCTYPE PubmedArticleSet [<!ENTITY a "b">]><PubmedArticleSet>&a;</PubmedArticleSet>',
        '<!DOCTYPE PubmedArticleSet [<!ENTITY a SYSTEM "b.txt">]><PubmedArticleSet/>',
    ],
    ids=["truncated", "internal entity", "external entity"],
)
def test_invalid_pubmed_xml_raises_corrupt_file_error(read_source, content):
    with pytest.raises(CorruptFileError) as caught:
        read_source({"a.xml": content})
    assert caught.value.path == "data/a.xml"


def test_bibtex_size_is_limited(read_source, monkeypatch):
    monkeypatch.setattr(bibtex, "MAX_BIBTEX_CHARACTERS", 10)
    with pytest.raises(LimitExceededError) as caught:
        read_source({"a.bib": make_bibtex(RECORDS)})
    assert caught.value.path == "data/a.bib"
