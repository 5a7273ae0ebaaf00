import pytest

from pusift.errors import ConfigurationError
from pusift.study.layout import decode_topic, encode_topic
from pusift.study.load import load_study
from pusift.study.schema import Study


@pytest.fixture
def load(tmp_path):
    def load_text(text, encoding="utf-8"):
        (tmp_path / "study.yaml").write_text(text, encoding=encoding)
        return load_study([tmp_path / "study.yaml"])

    return load_text


def test_default_study_file_equals_schema_defaults_except_for_tokens(load):
    assert load("{}").model_dump() == Study().model_dump()
    assert load_study().model_dump() == load("text: {tokens: letters}").model_dump()


def test_datasets_replace_default_dataset(load):
    assert list(load("datasets: {mine: {positive: p, unlabeled: u}}").datasets) == ["mine"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_method_names_ignore_case_spacing_and_encoding(load, encoding):
    study = load("selectors: CF-IDF\r\nlearners: [Roc-EM, Spy + SVM-IS]\r\nsizes: All", encoding)
    assert (study.selectors, study.sizes) == (["cf_idf"], ["all"])
    assert study.learners == ["rocchio+em", "spy+svmis"]


def test_topics_are_parsed_as_strings(load):
    study = load("datasets: {a: {labeled: a.csv, topics: [no, 01, [1.10, x]]}}")
    assert study.datasets["a"].topics == [["no"], ["01"], ["1.10", "x"]]


@pytest.mark.parametrize(
    ("text", "setting", "suggestion"),
    [
        ("selector: [cf]", "selector", "selectors"),
        ("selectors: [cf_ifd]", "selectors.0", "cf_idf"),
        ("learners: [rochio+em]", "learners.0", "rocchio+em"),
        ("datasets: {a: {positive: p, unlabelled: u}}", "datasets.a.unlabelled", "unlabeled"),
        ("datasets: {a: {labeled: a, split: {gama: 0.3}}}", "datasets.a.split.gama", "gamma"),
        ("datasets: {a: {kind: tabel}}", "datasets.a", "table"),
        ("datasets: {a: {positive: p}}", "datasets.a", None),
        ("datasets: {../a: {labeled: a}}", "datasets.../a", None),
        ("settings: {em: {smothing: 1}}", "settings.em.smothing", "smoothing"),
        ("settings: {emm: {}}", "settings", "em"),
        ("sizes: [0]", "sizes.0", None),
        ("seeds: [0]\nseeds: [1]", None, "seeds"),
        ("seeds: [0", None, None),
        ("", None, None),
        ("- seeds", None, None),
    ],
)
def test_invalid_study_names_file_and_setting(load, tmp_path, text, setting, suggestion):
    with pytest.raises(ConfigurationError) as raised:
        load(text)
    assert (raised.value.path, raised.value.setting) == (str(tmp_path / "study.yaml"), setting)
    assert suggestion is None or f"'{suggestion}'" in str(raised.value)


@pytest.mark.parametrize(
    "topic", [["sci.med"], ["c++", "a b"], [".."], ["a/b", "{x}%41"], ["Größe"]]
)
def test_topic_round_trips_through_directory_name(topic):
    name = encode_topic(topic)
    assert decode_topic(name) == topic
    assert name[0] != "."
    assert not set(name) & set("/{} ")
