import pytest

from pusift.errors import ConfigurationError
from pusift.find.sources import parse_source
from pusift.study.load import load_study

NAMES = ["010", "1.10", "no", "On", "1e3", "1.0e+3", "12:30", "2024-01-31", "2024-13-45", "0x1F"]
NAMES += ["1_000", "+7", ".5", ".inf", "TRUE", "0x_", "="]


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        (tmp_path / "study.yaml").write_text(text)
        return load_study([tmp_path / "study.yaml"])

    return load_text


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_as_typed(load, name):
    datasets = load(f"""
datasets:
  a:
    labeled:
      - path: {name}
        classes: {name}
        sheet: {name}
        id: {name}
        text:
          - {name}
      - {name}
    topics: {name}
  b:
    kind: table
    labeled: {name}
    label: {name}
    ignore: {name}
    encoding:
      box_cox: {name}
""").datasets
    (source, shorthand), table = datasets["a"].labeled, datasets["b"]
    assert {source.path, source.sheet, source.id, shorthand.path, table.label} == {name}
    assert source.classes == source.text == table.ignore == table.encoding.box_cox == [name]
    assert (datasets["a"].topics, table.labeled[0].path) == ([[name]], name)


def test_dataset_names_and_checksums_stay_as_typed(load):
    source = f"{{labeled: {{url: 'http://127.0.0.1/a', sha256: {'01' * 32}}}}}"
    datasets = load(f"datasets: {{010: &a {source}, 8: *a, no: {{<<: *a}}, null: *a}}").datasets
    assert list(datasets) == ["010", "8", "no", "null"]
    assert datasets["no"].labeled[0].sha256 == "01" * 32


def test_numbers_booleans_and_positions_keep_their_types(load):
    study = load("""
datasets:
  a:
    labeled: {path: a, label: -1, text: [2, 010], header: no, id: null, classes: [NULL]}
    split: {gamma: 0.50, keep: yes}
  b: {kind: process, measurements: b, baseline: 25}
estimates: off
settings: {"plugin:Learner": {rate: 0.10, verbose: no, limit: null}}
""")
    source, split = study.datasets["a"].labeled[0], study.datasets["a"].split
    assert (source.label, source.text, source.header, source.id) == (-1, [2, "010"], False, None)
    assert (source.classes, split.gamma, split.keep) == (["NULL"], [0.5], True)
    assert (study.datasets["b"].baseline.first, study.estimates) == (25, False)
    assert study.settings == {"plugin:Learner": {"rate": 0.1, "verbose": False, "limit": None}}


def test_recursive_alias_is_rejected(load):
    with pytest.raises(ConfigurationError):
        load("seeds: &a [*a]")


def test_command_line_source_keeps_names_as_typed():
    source = parse_source(
        "{path: 1.10, classes: [010, no], sheet: 2024-01-31, text: 2, header: no}"
    )
    expected = {"path": "1.10", "classes": ["010", "no"], "sheet": "2024-01-31"}
    assert source == expected | {"text": 2, "header": False}
