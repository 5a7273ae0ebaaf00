import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pusift.errors import (
    ColumnError,
    InsufficientDataError,
    InvalidValueError,
    LimitExceededError,
    RowLengthError,
)
from pusift.files.inferences import collect_inferences
from pusift.serial.series.assemble import read_examples, read_series_dataset
from pusift.serial.series.settings import SeriesDataset
from pusift.tables.plan import list_table_files

EXPECTED_SERIES = [([1.5, 2.5, np.nan, 4.5, 3.5], ["1"]), ([0.5, 7.25, 6.5], ["-1"])]
LAYOUTS = {
    "a.ts": "# note\n@ClassLabel true 1 -1\n@data\n1.5,2.5,?,4.5,3.5:1\n\n0.5,7.25,6.5:-1\n",
    "timed.ts": "@timeStamps true\n@classLabel true 1 -1\n@data\n"
    "(0,1.5),(2,2.5),(6,4.5),(8,3.5):1\n"
    "(2024-01-01 10:00,0.5),(2024-01-01 11:00,7.25),(2024-01-01 12:00,6.5):-1\n",
    "a_TRAIN.tsv": "1\t1.5\t2.5\tNaN\t4.5\t3.5\n-1\t0.5\t7.25\t6.5\tNaN\tNaN\n",
    "a.txt": "   1.0000000e+00  1.5  2.5 NaN  4.5 3.5\n  -1.0000000e+00 .5 7.25 6.5 NaN NaN\n",
    "ragged.csv": "1,1.5,2.5,,4.5,3.5\r\n-1,0.5,7.25,6.5\r\n",
    "label_last.csv": "1.5,2.5,,4.5,3.5,1\n0.5,7.25,6.5,,,-1\n",
    "wide.csv": "Runs\n\nID;t1;t2;t3;t4;t5;Class\na;1,5;2,5;;4,5;3,5;1\nb;0,5;7,25;6,5;;;-1\n",
    "indexed.csv": ",label,a,b,c,d,e\n0,1,1.5,2.5,,4.5,3.5\n1,-1,0.5,7.25,6.5,,\n",
    "long.csv": "id,date,value,label\na,1 May 2024,3.5,1\nb,3 Jan 2024,6.5,-1\na,1 Jan 2024,1.5,1\n"
    "b,1 Jan 2024,0.5,-1\na,1 Apr 2024,4.5,1\nb,2 Jan 2024,7.25,-1\na,1 Feb 2024,2.5,1\n",
    "trailing.csv": "id,t,x,label,\na,1,1.5,1,\na,2,2.5,1,\na,4,4.5,1,\na,5,3.5,1,\n"
    "b,1,0.5,-1,\nb,2,7.25,-1,\nb,3,6.5,-1,\n",
    "months.csv": "id,time,x,label\na,201011,1.5,1\nA,201012,2.5,1\na,201102,4.5,1\n"
    "a,201103,3.5,1\nb,201012,0.5,-1\nb,201101,7.25,-1\nb,201102,6.5,-1\n",
    "merged.csv": "id,t,x,label\na,1,1.5,1\n,2,2.5,\n,4,4.5,\n,5,3.5,\n"
    "b,1,0.5,-1\n,2,7.25,\n,3,6.5,\n",
    "untimed.csv": "id,x,label\na,1.5,1\na,2.5,\na,,\na,4.5,\na,3.5,\nb,0.5,-1\nb,7.25,\nb,6.5,\n",
}


def plan_dataset(path, roles=("labeled",), **settings):
    """Return the reader's arguments for a data set in which each of `roles` is `path`."""
    dataset = SeriesDataset(kind="series", **dict.fromkeys(roles, str(path)), **settings)
    return dataset, {role: list_table_files([str(path)]) for role in roles}


@pytest.fixture
def write_dataset(tmp_path):
    def write_file(content, name="series.csv", **settings):
        (tmp_path / name).write_text(content)
        return plan_dataset(tmp_path / name, **settings)

    return write_file


def generate_long_csv(row_count):
    """Return one series with missing values, whose label is 1 at time 13 only."""
    rng = np.random.default_rng(0)
    rows = [f"{t},{'' if t % 7 == 2 else rng.normal()},{int(t == 13)}\n" for t in range(row_count)]
    return "".join(["time,value,label\n", *rows])


@pytest.mark.parametrize("name", LAYOUTS)
def test_all_layouts_give_the_same_series(write_dataset, name):
    arguments = write_dataset(LAYOUTS[name], name)
    examples, skipped = read_examples(*arguments)
    assert not skipped
    for example, (values, labels) in zip(examples, EXPECTED_SERIES, strict=True):
        assert_array_equal(example.series.channels[""][: len(values)], values)
        assert example.series.labels == labels
    rows = read_series_dataset(*arguments)["rows.parquet"]
    expected = read_series_dataset(*write_dataset(LAYOUTS["a.ts"], "a.ts"))["rows.parquet"]
    assert rows["digest"] == expected["digest"]
    assert rows["part"].to_pylist() == ["train" if "TRAIN" in name else None] * 2


def test_unnamed_label_column_in_positive_file_is_not_a_value(write_dataset):
    content, roles = "1\t1.5\t2.5\t0.1\n1\t0.5\t7.25\t0.2\n", ["positive", "unlabeled"]
    examples, _ = read_examples(*write_dataset(content, "p.tsv", roles=roles))
    assert_array_equal(examples[0].series.channels[""], [1.5, 2.5, 0.1])


def test_features_are_computed_per_channel(write_dataset):
    content = "@classLabel true a b\n@data\n1,2,3:4,4:a\n0,1:5,9:b\n"
    features = read_series_dataset(*write_dataset(content, "a.ts"))["features.parquet"].to_pydict()
    assert (features["channel_1:mean"], features["channel_2:mean"]) == ([2, 0.5], [4, 7])


def test_incomplete_rows_and_series_are_reported_as_skipped(write_dataset):
    content = "id,t,x,label\na,1,5,p\nb,1,6,q\n,2,7,q\nb,,8,q\nc,1,,q\nd,1,9,\n"
    skipped = read_series_dataset(*write_dataset(content))["skipped.parquet"]
    assert skipped["reason"].to_pylist() == ["no id", "no time", "no values", "no label"]


def test_step_labels_give_per_window_labels_and_a_temporal_split(write_dataset):
    outputs = read_series_dataset(*write_dataset(generate_long_csv(32), window={"length": 10}))
    rows = outputs["rows.parquet"].to_pydict()
    assert rows["labels"] == [["0"], ["0", "1"], ["0"]]
    assert rows["time"] == sorted(set(rows["time"]))
    assert outputs["skipped.parquet"]["id"].to_pylist() == ["series.csv[30:32]"]


def test_windows_are_grouped_by_series(write_dataset):
    arguments = write_dataset(LAYOUTS["wide.csv"], window={"length": 3, "step": 1})
    rows = read_series_dataset(*arguments)["rows.parquet"]
    assert rows["group"].to_pylist() == ["a", "a", "a", "b"]


@pytest.mark.parametrize("row_count", [17, 24, 31])
def test_window_features_are_independent_of_later_rows(write_dataset, row_count):
    def compute_features(length):
        arguments = write_dataset(generate_long_csv(length), window={"length": 8, "step": 1})
        return read_series_dataset(*arguments)["features.parquet"].to_pandas()

    prefix_features = compute_features(row_count)
    assert len(prefix_features) >= row_count - 8
    assert_array_equal(prefix_features, compute_features(40)[: len(prefix_features)])


@pytest.mark.parametrize(
    ("content", "error_type", "attributes"),
    [
        ("1,2,3:a\n", InvalidValueError, {"line": 1}),
        ("@classLabel true a\n@data\n1,x:a\n", InvalidValueError, {"line": 3}),
        ("@classLabel true a\n@data\n1,2:a\n1:2:a\n", ColumnError, {"setting": "value"}),
        ("@data\n1,2\n3,4\n", InsufficientDataError, {"setting": "labeled"}),
    ],
)
def test_invalid_ts_file_raises_typed_error(write_dataset, content, error_type, attributes):
    with pytest.raises(error_type) as caught:
        read_examples(*write_dataset(content, "a.ts"))
    assert caught.value.path.endswith("a.ts")
    assert {name: getattr(caught.value, name) for name in attributes} == attributes


def test_invalid_ts_value_is_named_in_message(write_dataset):
    with pytest.raises(InvalidValueError, match="'x'"):
        read_examples(*write_dataset("@data\n1,x\n", "a.ts"))


@pytest.mark.parametrize(
    ("content", "error_type", "attributes"),
    [
        ("id,a,b\nx,1,2\ny,3,4\n", ColumnError, {"setting": "label"}),
        ("t,x,label\n1,5,a\n1,6,b\n2,7,a\n2,8,b\n", ColumnError, {"setting": "id"}),
        ("t,x,label\n1,5,a\n2,6,b\n", InsufficientDataError, {"setting": None}),
        ("id,t,x,label\na,1,5,p\na,2,6,p\na,9999999999,7,p\n", LimitExceededError, {}),
        ("id,t,x,label\na,1,5,p\na,2\nb,1,7,q\n", RowLengthError, {"line": 3}),
        ("id,t,x,label\na,1,5,p\nb,1,high,q\n", InvalidValueError, {"row": 2, "setting": "value"}),
        (
            "id,date,x,label\na,01/02/2024,5,p\nb,01/03/2024,6,q\n",
            InvalidValueError,
            {"setting": "day_first"},
        ),
    ],
)
def test_invalid_table_raises_typed_error(write_dataset, content, error_type, attributes):
    with pytest.raises(error_type) as caught:
        read_examples(*write_dataset(content))
    assert caught.value.path.endswith("series.csv")
    assert {name: getattr(caught.value, name) for name in attributes} == attributes


def test_redundant_label_and_row_counter_columns_are_excluded(write_dataset):
    rows = (f"{i // 10},{i % 10},{i * i % 7},{'ab'[i > 19]},{int(i > 19)},{i}\n" for i in range(40))
    content = "id,t,x,state,label,reading\n" + "".join(rows)
    examples, skipped = read_examples(*write_dataset(content, label="state"))
    assert list(examples[0].series.channels) == [""]
    assert [record.id for record in skipped] == ["label", "reading"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("validation.ts", "train"), ("test_2.ts", "test"), ("train_speed_TEST.ts", "test")],
)
def test_file_name_defines_partition(write_dataset, name, expected):
    rows = read_series_dataset(*write_dataset(LAYOUTS["a.ts"], name))["rows.parquet"]
    assert rows["part"].to_pylist() == [expected] * 2


@pytest.mark.parametrize(
    ("pattern", "file_names"),
    [("", ["a.ts", "ragged.csv", "a.txt"]), ("/first/*", ["a.ts", "ragged.csv"])],
)
def test_archive_members_are_read_like_files(tmp_path, pattern, file_names):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        for path in "first/a.ts", "first/ragged.csv", "second/a.txt":
            archive.writestr(path, LAYOUTS[path.split("/")[1]])
        archive.writestr("second/empty.csv", "id,t,x,label\n")
    examples, _ = read_examples(*plan_dataset(f"{tmp_path}/data.zip{pattern}"))
    assert [e.series.id for e in examples] == [f"{name}:{i}" for name in file_names for i in (1, 2)]


def test_directory_expands_home_and_excludes_ignored_files(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "data/.ipynb_checkpoints").mkdir(parents=True)
    for name in "a.ts", "Thumbs.db", ".ipynb_checkpoints/b.ts":
        (tmp_path / "data" / name).write_text(LAYOUTS["a.ts"])
    examples, _ = read_examples(*plan_dataset("~/data"))
    assert [example.series.id for example in examples] == ["a.ts:1", "a.ts:2"]


@pytest.fixture
def read_series(write_dataset):
    def read_content(content, name="series.csv", **settings):
        """Return the channels of each series in `content`, as lists with None for gaps."""
        arguments = write_dataset(content, name, roles=["positive", "unlabeled"], **settings)
        return {
            example.series.id: {
                channel: [None if np.isnan(x) else x for x in values]
                for channel, values in example.series.channels.items()
            }
            for example in read_examples(*arguments)[0]
        }

    return read_content


def format_times(**times_by_id):
    rows = (f"{key},{t},{i}\n" for key, times in times_by_id.items() for i, t in enumerate(times))
    return "id,time,value\n" + "".join(rows)


WEEKDAYS = pd.bdate_range("2024-01-01", periods=30)
HOURS = pd.date_range("2024-01-01", periods=24 * 30, freq="h")
WORKING_HOURS = HOURS[(HOURS.day_of_week < 5) & HOURS.hour.isin([9, 10, 11, 14, 15])]
REGULAR_TIMES = {
    "weekdays": WEEKDAYS,
    "one weekend": WEEKDAYS[:8],
    "weekdays with an offset": WEEKDAYS.tz_localize("Asia/Tokyo"),
    "serial weekdays": (WEEKDAYS - pd.Timestamp("1899-12-30")).days,
    "unix weekdays": WEEKDAYS.as_unit("s").asi8,
    "holidays": WEEKDAYS.delete([10, 17, 18]),
    "sunday to thursday": WEEKDAYS - pd.Timedelta(days=1),
    "three days a week": WEEKDAYS[WEEKDAYS.day_of_week % 2 == 0],
    "working hours": WORKING_HOURS,
    "two working days": WORKING_HOURS[:10],
    "friday evening closure": HOURS[(np.arange(len(HOURS)) + 2) % 168 < 120],
    "business month ends": pd.date_range("2020-01-01", periods=30, freq="BME"),
    "quarters": pd.period_range("2020Q1", periods=12, freq="Q"),
    "years": pd.date_range("2000-01-01", periods=12, freq="YS"),
    "days across a clock change": pd.date_range("2024-03-25", periods=14, tz="Europe/Paris"),
    "two hours across it": pd.date_range("2024-10-26 01:00", periods=30, freq="2h").tz_localize(
        "Europe/Paris"
    ),
}


@pytest.mark.parametrize("name", REGULAR_TIMES)
def test_calendar_has_no_gaps(read_series, name):
    times = REGULAR_TIMES[name]
    assert read_series(format_times(a=times))["a"][""] == list(range(len(times)))


@pytest.mark.parametrize(
    ("times", "missing"),
    [
        (pd.date_range("2024-01-01", periods=30), [12, 13]),
        (pd.date_range("2024-01-01", periods=30, freq="W"), [7]),
        (pd.date_range("2020-01-01", periods=60, freq="MS"), range(10, 45)),
        (WEEKDAYS, range(10, 15)),
        (WORKING_HOURS, [11]),
        (HOURS[:72], range(20, 30)),
    ],
)
def test_missing_steps_are_gaps(read_series, times, missing):
    values = read_series(format_times(a=times.delete(list(missing))))["a"][""]
    assert [index for index, value in enumerate(values) if value is None] == list(missing)


def test_weekday_that_another_series_has_is_a_gap(read_series):
    assert read_series(format_times(a=WEEKDAYS.delete(10), b=WEEKDAYS))["a"][""][10] is None


@pytest.mark.parametrize(
    ("settings", "length"),
    [
        ({"calendar": "continuous"}, 40),
        ({"calendar": "weekdays"}, 30),
        ({"calendar": "business"}, 29),
        ({"calendar": "rows"}, 29),
        ({"calendar": "continuous", "time_step": 43_200}, 79),
    ],
)
def test_settings_override_calendar_and_step(read_series, settings, length):
    assert len(read_series(format_times(a=WEEKDAYS.delete(10)), **settings)["a"][""]) == length


def format_stacked(header, row):
    rows = (
        row.format(t=t, c=c, i=i, x=10 * i + t, offset=60 * t + i)
        for t in range(4)
        for i, c in enumerate(["flow", "heat"])
    )
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    ("content", "settings"),
    [
        (format_stacked("id,time,kind,value", "a,{t},{c},{x}"), {}),
        (format_stacked("id,time,kind,value", "a,{t},{c},{x}"), {"value": "value"}),
        (format_stacked("id,time,unit,variable,value", "a,{t},u{i},{c},{x}"), {}),
        (format_stacked("id,time,channel,value", "a,{t},{i},{x}"), {}),
        (format_stacked("id,time,code,value", "a,{t},{i},{x}"), {"channel": "code"}),
        (format_stacked("id,time,sensor,value", "a,{offset},{c},{x}"), {}),
        (format_stacked("id,variable,value", "a,{c},{x}"), {}),
        ("id,channel,t1,t2,t3,t4\na,flow,0,1,2,3\na,heat,10,11,12,13\n", {}),
    ],
)
def test_stacked_channels_are_separated(read_series, content, settings):
    channels = read_series(content, **settings)["a"]
    assert list(channels.values()) == [[0, 1, 2, 3], [10, 11, 12, 13]]


def test_repeated_times_without_channel_column_are_rejected(read_series):
    content = format_stacked("id,time,value", "a,{t},{x}")
    with pytest.raises(ColumnError) as caught:
        read_series(content)
    assert caught.value.setting == "channel"
    assert read_series(content, duplicates="keep")["a"][""][:3] == [0, 10, 1]


def test_ids_stay_as_typed_and_inferences_are_recorded(read_series):
    content = "id,t,x\n+44,1,1\n+44,2,2\n+44,2,2\nC2,1,3\nC2,2,4\nc2,3,5\n01,1,6\n1,1,7\n"
    with collect_inferences() as inferences:
        series = read_series(content)
    expected = {"+44": [1, 2], "C2": [3, 4, 5], "01": [6], "1": [7]}
    assert {key: channels[""] for key, channels in series.items()} == expected
    assert {x.setting for x in inferences} >= {"layout", "merge_ids", "duplicates", "time_step"}
    assert "c2" in read_series(content, merge_ids=False)


def test_empty_ts_dimension_keeps_its_position(read_series):
    content = "@timeStamps true\n@classLabel true a\n@data\n:(0,1),(1,2)::(0,3)::a\n"
    assert list(read_series(content, "a.ts")["a.ts:1"].values()) == [[], [1, 2], [], [3], []]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ts", "@classLabel true\n@data\n1#2#3:正\n4#5:負\nend\n"),
        ("a.csv", "正#1#2#3\n負#4#5\n6#7\n"),
    ],
)
def test_read_options_apply_to_ts_and_padded_rows(tmp_path, name, content):
    (tmp_path / name).write_text(content, "shift_jis")
    options = {"encoding": "shift_jis", "separator": "#", "header": False, "footer": 1}
    examples, _ = read_examples(*plan_dataset(tmp_path / name, **options))
    assert [example.series.labels for example in examples] == [["正"], ["負"]]


@pytest.mark.parametrize(
    ("content", "expected"),
    [("1.5\n2.5\n\n4.5\n", [1.5, 2.5, np.nan, 4.5]), ("1.5\n\n2.5\n\n4.5\n", [1.5, 2.5, 4.5])],
)
def test_blank_line_of_one_column_is_missing_unless_double_spaced(tmp_path, content, expected):
    (tmp_path / "a.csv").write_text(f"value\n{content}")
    examples, _ = read_examples(*plan_dataset(tmp_path / "a.csv", ("positive", "unlabeled")))
    assert_array_equal(examples[0].series.channels[""], expected)
