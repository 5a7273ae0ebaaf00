import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from studies import read_scores, run_study

from pusift.core.paths import COMPLETION_RECORDS, ROOT
from pusift.errors import ColumnError, ConfigurationError, FileAccessError, InvalidValueError
from pusift.split.examples import Examples
from pusift.split.settings import ROLES
from pusift.tables.plan import digest_inputs, list_table_files
from pusift.tables.read import read_table_dataset
from pusift.tables.settings import TableDataset, TableFile


def read_outputs(**settings):
    """Return the outputs of the reader, by file name without the extension."""
    dataset = TableDataset(kind="table", **settings)
    files = {role: list_table_files(getattr(dataset, role)) for role in ROLES if role in settings}
    return {Path(name).stem: value for name, value in read_table_dataset(dataset, files).items()}


def test_rows_and_columns_are_independent_of_file_format_and_layout(frame):
    frame.to_parquet("all.parquet")
    Path("parts").mkdir()
    frame[:15].to_csv("parts/a.csv", sep=";", decimal=",", index=False)
    frame[15:].iloc[:, ::-1].rename(columns=str.upper).to_excel("parts/b.xlsx", index=False)
    shutil.make_archive("parts", "zip", base_dir="parts")
    shutil.make_archive("parts", "gztar", base_dir="parts")
    expected = read_outputs(labeled="all.parquet")
    archives = ["parts.zip", "parts.tar.gz", "parts.zip/parts/*.*"]
    for files in ("parts", "parts/*.*", ["parts/a.csv", "parts/b.xlsx"], *archives):
        actual = read_outputs(labeled=files)
        assert actual["columns"].equals(expected["columns"])
        assert actual["rows"].drop_columns("id").equals(expected["rows"].drop_columns("id"))


def test_default_row_id_is_path_as_typed_and_row_number(frame):
    frame.to_csv("a.csv", index=False)
    shutil.make_archive("a", "zip", base_dir="a.csv")
    shutil.make_archive("a", "tar", base_dir="a.csv")
    entries = ["./a.csv", "*.csv", "a.zip", {"archive": "a.tar", "path": "a.csv"}]
    first_ids = [read_outputs(labeled=entry)["rows"]["id"][0].as_py() for entry in entries]
    assert first_ids == ["./a.csv:1", "a.csv:1", "a.zip:1", "a.tar/a.csv:1"]


def test_directory_listing_skips_ignored_files():
    Path("data/.ipynb_checkpoints").mkdir(parents=True)
    for name in "a.csv", "Thumbs.db", "~$a.xlsx", ".ipynb_checkpoints/a-checkpoint.csv":
        Path("data", name).touch()
    assert [file.path for file in list_table_files(["data"])] == ["data/a.csv"]


def test_glob_excludes_study_outputs(frame):
    COMPLETION_RECORDS.mkdir(parents=True)
    for path in "a.csv", "results/scores.csv":
        frame.to_csv(path, index=False)
    assert len(read_outputs(labeled="**/*.csv")["rows"]) == 40
    assert len(read_outputs(labeled="results")["rows"]) == 40


@pytest.mark.parametrize(
    ("entry", "expected_inputs"),
    [
        ({"path": "~/x.csv", "labels": "~/y.csv"}, ["x.csv", "y.csv"]),
        ({"archive": "~/data.zip", "path": "x.csv", "labels": "y.csv"}, ["data.zip"]),
    ],
)
def test_tilde_is_expanded_in_path_labels_and_archive(entry, expected_inputs, monkeypatch):
    home = Path("home").resolve()
    monkeypatch.setenv("HOME", str(home))
    home.mkdir()
    (home / "x.csv").write_text("x\n1.5\n2\n")
    (home / "y.csv").write_text("label\n0\n1\n")
    shutil.move(shutil.make_archive("data", "zip", home), home)
    assert read_outputs(labeled=entry)["rows"]["labels"].to_pylist() == [["0"], ["1"]]
    digests = digest_inputs(list_table_files([TableFile(**entry)]))
    assert list(digests) == [str(home / name) for name in expected_inputs]


@pytest.mark.parametrize("archive_format", ["zip", "xztar"])
def test_archive_key_applies_to_path_and_labels(archive_format):
    Path("set").mkdir()
    np.savetxt("set/x.data", [[1.5, 2], [3, 4], [5, 7]])
    Path("set/x.labels").write_text("-1\n1\n1\n")
    archive = shutil.make_archive("set", archive_format, base_dir="set")
    entry = {"archive": archive, "path": "set/x.data", "labels": "set/x.labels", "part": "test"}
    rows = read_outputs(labeled=entry)["rows"]
    assert rows["labels"].to_pylist() == [["-1"], ["1"], ["1"]]
    assert rows["part"].to_pylist() == ["test"] * 3
    with pytest.raises(FileAccessError, match=r"'set/x\.data'"):
        read_outputs(labeled=entry | {"path": "set/x.dat"})


def test_label_file_is_joined_on_id_and_rows_without_label_are_skipped():
    Path("x.csv").write_text("id,site,split,x\na,s1,Train,1.5\nb,s1,train,2\nc,s2,test,4\n")
    Path("y.csv").write_text("ID,ill\nc,yes\na,no\n")
    outputs = read_outputs(labeled={"path": "x.csv", "labels": "y.csv"}, group="site")
    assert outputs["rows"].select(["id", "labels", "part", "group"]).to_pydict() == {
        "id": ["a", "c"],
        "labels": [["no"], ["yes"]],
        "part": ["train", "test"],
        "group": ["s1", "s2"],
    }
    assert outputs["columns"].column_names == ["x"]
    assert outputs["skipped"].to_pylist() == [{"file": "x.csv", "id": "b", "reason": "no label"}]


def test_validation_partition_is_training_data(frame):
    frame[:5].assign(split=["Validation", "val", "valid", "dev", "testing"]).to_parquet("a.parquet")
    assert read_outputs(labeled="a.parquet")["rows"]["part"].to_pylist() == [*["train"] * 4, "test"]


def test_default_partition_column_with_other_values_is_a_feature(frame):
    frame.assign(part=["test rig", "train"] * 20).to_csv("a.csv", index=False)
    outputs = read_outputs(labeled="a.csv")
    assert "part" in outputs["columns"].column_names
    assert outputs["rows"]["part"].null_count == 40


def test_empty_label_is_negative_if_there_is_one_distinct_label(frame):
    frame.assign(label=["failed", ""] * 20).to_csv("a.csv", index=False)
    assert read_outputs(labeled="a.csv")["rows"]["labels"].to_pylist() == [["failed"], []] * 20


def test_row_in_both_p_and_u_is_a_duplicate_despite_index_and_label_columns(frame):
    frame[:10].drop(columns="label").to_csv("p.csv")
    frame[5:].reset_index(drop=True).to_csv("u.csv")
    outputs = read_outputs(positive="p.csv", unlabeled="u.csv")
    assert outputs["columns"].column_names == ["size", "weight", "color"]
    assert outputs["excluded_columns"] == ["column_1 numbers the rows", "label is named as a label"]
    assert Examples(outputs["rows"]).count_duplicates() == {"left U: also in P": 5}


def test_equal_rows_of_low_cardinality_table_are_merged_only_on_request(frame):
    frame[["color", "label"]].to_csv("a.csv", index=False)
    assert len(Examples(read_outputs(labeled="a.csv")["rows"])) == 40
    assert len(Examples(read_outputs(labeled="a.csv", duplicates="merge")["rows"])) == 2


def test_identifier_and_date_variants_are_excluded(frame):
    extra = {"CUSTOMERID": [7, 9], "Order No": [7, 9], "day": [20240131, 20240201]}
    frame[:2].assign(**extra, month=["Jan 2024", "Feb 2024"]).to_parquet("a.parquet")
    assert read_outputs(labeled="a.parquet")["columns"].column_names == ["size", "weight", "color"]


@pytest.mark.parametrize("template", ["{} °C", "<{}"])
def test_annotated_numbers_are_rejected_instead_of_becoming_categories(template, frame):
    frame.assign(size=frame["size"].map(template.format)).to_csv("a.csv", index=False)
    with pytest.raises(InvalidValueError) as caught:
        read_outputs(labeled="a.csv")
    assert (caught.value.column, caught.value.row) == ("size", 1)


def test_numbered_file_names_are_categorical(frame):
    frame.assign(photo=[f"{i}.jpg" for i in range(40)]).to_csv("a.csv", index=False)
    assert read_outputs(labeled="a.csv")["columns"]["photo"][0].as_py() == "0.jpg"


def test_fractions_in_one_file_and_percentages_in_another_are_rejected(frame):
    frame[:2].assign(load=[0.31, 0.5]).to_excel("p.xlsx", index=False)
    frame[:2].assign(load=["53%", "7%"]).to_csv("u.csv", index=False)
    with pytest.raises(InvalidValueError, match=r"u\.csv") as caught:
        read_outputs(positive="p.xlsx", unlabeled="u.csv")
    assert (caught.value.path, caught.value.column) == ("p.xlsx", "load")


@pytest.mark.parametrize(
    ("settings", "error_type", "attributes", "pattern"),
    [
        ({"labeled": "narrow.csv"}, ColumnError, {"setting": "label"}, "size, color"),
        ({"labeled": "wide.csv", "ignore": "wieght"}, ColumnError, {"column": "wieght"}, None),
        (
            {"positive": "wide.csv", "unlabeled": "narrow.csv"},
            ColumnError,
            {"path": "narrow.csv", "column": "weight"},
            None,
        ),
        ({"labeled": "wide.csv", "part": "color"}, InvalidValueError, {"column": "color"}, None),
        (
            {"labeled": {"path": "narrow.csv", "labels": "short.txt"}},
            InvalidValueError,
            {"path": "short.txt"},
            " 2 .* 40 ",
        ),
        (
            {"labeled": {"path": "narrow.csv", "labels": "*.csv"}},
            ConfigurationError,
            {"path": "*.csv"},
            None,
        ),
        ({"labeled": "*.tsv"}, FileAccessError, {"path": "*.tsv"}, None),
    ],
)
def test_invalid_input_raises_typed_error(settings, error_type, attributes, pattern, frame):
    frame.to_csv("wide.csv", index=False)
    frame[["size", "color"]].to_csv("narrow.csv", index=False)
    Path("short.txt").write_text("1\n0\n")
    with pytest.raises(error_type, match=pattern) as caught:
        read_outputs(**settings)
    assert {name: getattr(caught.value, name) for name in attributes} == attributes


@pytest.mark.slow
def test_example_study_scores_and_reports_column_types(tmp_path):
    shutil.copytree(ROOT / "examples/table", tmp_path, dirs_exist_ok=True)
    study = yaml.safe_load(Path("study.yaml").read_text())
    target = "results/report-parts/dataset-machines"
    run_study(tmp_path, study | {"selectors": study["selectors"][:1]}, "scores", target)
    assert read_scores(tmp_path)["f1"].max() > 0.75
    assert "4 numeric and 2 categorical" in Path(target, "sections.json").read_text()
