import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pusift.errors import (
    ColumnError,
    ConfigurationError,
    InputError,
    InsufficientDataError,
    InvalidValueError,
)
from pusift.files.inferences import collect_inferences
from pusift.serial.panel.assemble import read_panel_dataset
from pusift.serial.panel.settings import PanelDataset
from pusift.split.settings import ROLES
from pusift.study.load import check_study
from pusift.tables.plan import list_table_files

HEADER = "card,time,amount,fraud\n"
CANONICAL = f"""{HEADER}a,2024-02-01 09:00,10.5,0
b,2024-02-01 09:00,1200.25,1
a,2024-02-13 23:30,7,0
a,2024-02-13 23:30,7,0
b,2024-03-01 00:15,3,0
"""
VARIANTS = {
    "unsorted": (HEADER + "".join(CANONICAL.splitlines(True)[:0:-1]), {}),
    "zones": (
        f"{HEADER}a,2024-02-01T10:00+01:00,10.5,no\nb,2024-02-01T04:00-05:00,1200.25,YES\n"
        + "a,2024-02-14T08:30+09:00,7,no\n" * 2
        + "b,2024-03-01T00:15Z,3,no\n",
        {},
    ),
    "local": (
        "Export\n\nCard;Time;Amount;Fraud\n"
        + "a;01.02.2024 10:00;10,50;\nb;01.02.2024 10:00;1.200,25;x\n"
        + "a;14.02.2024 00:30;7,00;\n" * 2
        + "b;01.03.2024 01:15;3,00;\n",
        {"time_zone": "Europe/Berlin"},
    ),
    "american": (
        f'{HEADER}a,2/1/24 9:00 AM,$10.50,False\nb,2/1/24 9:00 AM,"$1,200.25",True\n'
        + "a,2/13/24 11:30 PM,$7.00,False\n" * 2
        + "b,3/1/24 12:15 AM,$3.00,False\n",
        {},
    ),
}


def read_dataset(**settings):
    """Return the reader's outputs, by file name without extension."""
    dataset = PanelDataset(kind="panel", **settings)
    files = {role: list_table_files(getattr(dataset, role)) for role in ROLES if role in settings}
    return {name.split(".")[0]: x for name, x in read_panel_dataset(dataset, files).items()}


@pytest.fixture
def read_csv(tmp_path):
    def read_contents(contents, **settings):
        """Read a CSV string as `labeled`, or a dict of CSV strings by role."""
        contents = contents if isinstance(contents, dict) else {"labeled": contents}
        for role, content in contents.items():
            (tmp_path / f"{role}.csv").write_text(content)
        paths = {role: str(tmp_path / f"{role}.csv") for role in contents}
        return read_dataset(**paths, **settings)

    return read_contents


def test_rows_are_sorted_by_account_and_time_and_equal_rows_are_kept(read_csv):
    outputs = read_csv(CANONICAL, test_from="2024-03-01")
    assert_array_equal(outputs["panel"]["values"], [10.5, 7, 7, 1200.25, 3])
    assert_array_equal(outputs["panel"]["bounds"], [0, 3, 5])
    assert len(outputs["rows"]["digest"].unique()) == 5
    assert outputs["rows"]["labels"].to_pylist() == [["genuine"]] * 3 + [["fraud"], ["genuine"]]
    assert outputs["rows"]["part"].to_pylist() == ["train"] * 4 + ["test"]


@pytest.mark.parametrize("name", VARIANTS)
def test_format_variants_give_the_same_panel(read_csv, name):
    content, settings = VARIANTS[name]
    actual, expected = read_csv(content, **settings), read_csv(CANONICAL)
    assert actual["rows"].drop("id") == expected["rows"].drop("id")
    assert_array_equal(actual["panel"]["values"], expected["panel"]["values"])
    utc_offsets = actual["panel"]["clock"] - expected["panel"]["clock"]
    assert_array_equal(utc_offsets, 3600 if settings else 0)


def test_tied_times_keep_file_order(read_csv):
    outputs = read_csv(f"{HEADER}a,2,9,1\na,2,3,0\na,1,4,0\na,2,5,0\n", time_unit="days")
    assert_array_equal(outputs["panel"]["values"], [4, 9, 3, 5])


def test_confirmed_column_is_equivalent_to_positive_file(read_csv):
    from_column = read_csv({"unlabeled": CANONICAL}, confirmed="fraud")["rows"]
    positive = "card,time,amount\nb,2024-02-01 09:00,1200.25\n"
    from_file = read_csv({"positive": positive, "unlabeled": CANONICAL})
    assert from_column["role"].to_pylist() == ["unlabeled"] * 3 + ["positive", "unlabeled"]
    assert from_column.drop("id").sort_by("digest") == from_file["rows"].drop("id").sort_by(
        "digest"
    )
    assert len(from_file["skipped"]) == 1


def test_incomplete_duplicate_and_unlabeled_rows_are_reported_as_skipped(read_csv):
    rows = ["1,a,1,5,1", "1,a,1,5,1", "2,,2,5,0", "3,a,,5,0", "4,a,3,,0", "5,a,4,6,", "6,a,5,7,0"]
    outputs = read_csv(f"id,{HEADER}" + "\n".join(rows), time_unit="hours")
    assert outputs["skipped"]["id"].to_pylist() == ["2", "3", "4", "1", "5"]
    assert outputs["rows"]["id"].to_pylist() == ["1", "6"]
    assert_array_equal(outputs["panel"]["values"], [5, 6, 7])
    assert_array_equal(outputs["panel"]["listed"], [0, 2])


def test_segments_are_case_insensitive_categories_within_an_account(read_csv):
    content = f"kind,{HEADER}Fuel,a,1,5,1\nfood,a,2,5,0\nfuel,a,3,5,0\nfuel,b,4,5,0\n"
    segments = read_csv(content, time_unit="days", category="kind")["panel"]["segments"]
    assert segments[0] == segments[2] and len(np.unique(segments)) == 3


@pytest.mark.parametrize(
    ("contents", "settings", "error_type", "attributes"),
    [
        (
            f"{HEADER}a,01/02/2024,5,1\na,01/03/2024,5,0\n",
            {},
            InvalidValueError,
            {"value": "01/02/2024", "setting": "day_first"},
        ),
        (
            CANONICAL.replace(",1\n", ",maybe\n"),
            {},
            InvalidValueError,
            {"row": 2, "value": "maybe", "setting": "topics"},
        ),
        (CANONICAL.replace(",1\n", ",0\n"), {}, InsufficientDataError, {"setting": "label"}),
        (CANONICAL, {"entity": "acount"}, ColumnError, {"column": "acount"}),
        (CANONICAL, {"test_from": "2025-01-01"}, ConfigurationError, {"setting": "test_from"}),
        (CANONICAL, {"time_zone": "Mars"}, InputError, {"setting": "time_zone"}),
        (HEADER, {}, InsufficientDataError, {"setting": None}),
        (
            {
                "positive": HEADER,
                "unlabeled": CANONICAL,
                "test_positive": f"{HEADER}a,2024-02-02,1,1\n",
                "test_negative": HEADER,
            },
            {},
            InvalidValueError,
            {"row": 1, "column": None},
        ),
    ],
)
def test_invalid_input_raises_typed_error(read_csv, contents, settings, error_type, attributes):
    with pytest.raises(error_type) as caught:
        read_csv(contents, **settings)
    assert {name: getattr(caught.value, name) for name in attributes} == attributes


def test_default_settings_define_one_task_on_all_rows():
    def validate_dataset(**settings):
        cards = {"kind": "panel", "labeled": "tx.csv", **settings}
        return check_study({"datasets": {"cards": cards}}, "study").datasets["cards"]

    assert (validate_dataset().topics, validate_dataset().split.gamma) == ([["fraud"]], [0.3])
    assert validate_dataset(split={"test_share": 0.2}).split.gamma == [0.3]
    assert validate_dataset(test_from="2024-01-01").split.keep
    with pytest.raises(ConfigurationError, match="`confirmed`"):
        validate_dataset(confirmed="fraud")


@pytest.mark.parametrize("key", ["C7,2024-02-01 09:00", "c7,2024-02-01 09:00:41", "c7,2024-02-01"])
def test_positive_row_matches_unlabeled_row_despite_case_or_truncated_time(read_csv, key):
    unlabeled = "card,time,amount\nc7,2024-02-01 09:00:41,99\nc7,2024-02-02 09:00:41,99\n"
    outputs = read_csv({"positive": f"card,time,amount\n{key},99\n", "unlabeled": unlabeled})
    assert outputs["rows"]["role"].to_pylist() == ["positive", "unlabeled"]
    assert np.diff(outputs["panel"]["times"]).tolist() == [86_400]
    assert outputs["details"]["account"].to_pylist() == ["c7", "c7"]


@pytest.mark.parametrize(
    ("test_day", "expected"), [(9, ["train", "train", "test"]), (2, [None] * 3)]
)
def test_file_names_define_partitions_only_if_test_rows_are_later(tmp_path, test_day, expected):
    for name, day in {"train": 1, "validation": 3, "test": test_day}.items():
        (tmp_path / f"{name}.csv").write_text(f"{HEADER}a,{day},5,1\n")
    rows = read_dataset(labeled=str(tmp_path), time_unit="days")["rows"]
    assert rows["part"].to_pylist() == expected


def test_glob_selects_archive_members(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        for value, name in enumerate(["2024/b.csv", "2024/a.csv", "2023/a.csv"]):
            archive.writestr(name, f"{HEADER}a,1,{value},1\n")
    outputs = read_dataset(labeled="~/data.zip/2024/*.csv", time_unit="days")
    assert_array_equal(outputs["panel"]["values"], [1, 0])
    assert outputs["rows"]["id"][0].as_py().endswith("data.zip/2024/a.csv:1")


def format_transactions(times):
    return "card,time,amount\n" + "".join(f"+7,{time},99\n" for time in times)


@pytest.mark.parametrize("offset", ["", "-05:00"])
def test_cases_of_mixed_precision_match_their_transactions(read_csv, offset):
    times = [f"2024-02-{day:02} 23:59:41.6{offset}" for day in range(1, 20, 2)]
    cases = ["2024-02-01", "2024-02-03 23:59", "2024-02-06 00:00", "2024-02-07 23:59:41"]
    cases += ["2024-02-09 23:59:42", "2024-02-11 23:00", times[6]]
    contents = {"positive": format_transactions(cases), "unlabeled": format_transactions(times)}
    with collect_inferences() as inferences:
        outputs = read_csv(contents)
    assert outputs["rows"]["role"].to_pylist() == ["positive"] * 7 + ["unlabeled"] * 3
    assert_array_equal(np.diff(outputs["panel"]["times"]), 2 * 86_400)
    assert set(outputs["details"]["account"].to_pylist()) == {"+7"}
    assert "time_precision" in {inference.setting for inference in inferences}
    assert len(read_csv(contents, time_precision="exact")["rows"]) == 16


def test_precise_case_matches_before_coarse_case(read_csv):
    cases = format_transactions(["2024-02-01", "2024-02-01 09:00"])
    times = format_transactions(["2024-02-01 09:00:10", "2024-02-01 15:00:10", "2024-02-02"])
    rows = read_csv({"positive": cases, "unlabeled": times})["rows"]
    assert rows["role"].to_pylist() == ["positive", "positive", "unlabeled"]


def test_precise_case_matches_transaction_with_date_only(read_csv):
    cases = format_transactions(["2024-02-01 19:00:10"])
    times = format_transactions(["2024-02-01", "2024-02-02"])
    rows = read_csv({"positive": cases, "unlabeled": times})["rows"]
    assert rows["role"].to_pylist() == ["positive", "unlabeled"]


def test_row_order_resolves_repeated_hour(read_csv):
    rows = ["a,2023-10-29 02:40,1,1", "b,2023-10-29 02:10,3,0", "a,2023-10-29 02:20,2,0"]
    panel = read_csv(HEADER + "\n".join(rows), time_zone="Europe/Paris")["panel"]
    assert_array_equal(panel["values"], [1, 2, 3])
    assert_array_equal(np.diff(panel["times"]) / 60, [40, -10])


def test_settings_disable_merging(read_csv):
    content = f"id,{HEADER}1,c7,1,5,1\n1,c7,1,5,1\n2,C7,2,5,0\n"
    assert read_csv(content, time_unit="days")["details"]["account"].to_pylist() == ["c7", "c7"]
    outputs = read_csv(content, time_unit="days", merge_ids=False, duplicates="keep")
    assert outputs["details"]["account"].to_pylist() == ["C7", "c7", "c7"]
