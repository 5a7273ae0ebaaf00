"""Blank rows and recurring names must not move measurements between subgroups."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pusift.errors import InvalidValueError
from pusift.files.inferences import collect_inferences
from pusift.process.read import read_process_dataset
from pusift.process.settings import ProcessDataset

VALUES = np.random.default_rng(0).normal(10, 0.5, (20, 5)).round(3).tolist()
SAMPLES = np.repeat(np.arange(20), 5)
FRAME = pd.DataFrame({"sample": SAMPLES + 1, "value": np.ravel(VALUES)})


@pytest.fixture
def read_groups(tmp_path):
    def read(*contents, **settings):
        for index, content in enumerate(contents):
            text = content if isinstance(content, str) else content.to_csv(index=False)
            (tmp_path / f"{index}.csv").write_text(text)
        dataset = ProcessDataset(kind="process", measurements=str(tmp_path), **settings)
        outputs = read_process_dataset(dataset, {"measurements": dataset.measurements})
        arrays = outputs["subgroups.npz"]
        return [x.tolist() for x in np.split(arrays["values"], arrays["sizes"].cumsum()[:-1])]

    return read


def format_column(missing, newline="\n", separator="", prefix="value\n", suffix="\n"):
    groups = (
        newline.join("" if 5 * i + j in missing else str(x) for j, x in enumerate(group))
        for i, group in enumerate(VALUES)
    )
    return prefix + (newline + separator).join(groups) + suffix


def remove_values(missing):
    return [[x for j, x in enumerate(g) if 5 * i + j not in missing] for i, g in enumerate(VALUES)]


@pytest.mark.parametrize("missing", [(), (7, 12), (0,), (5,), (9, 10), (99,), (1, 7, 13, 44, 80)])
@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"newline": "\r\n"},
        {"suffix": "\n\n \n\n"},
        {"prefix": "Line 3\n\nvalue,\n", "newline": ",\n", "suffix": ",\n"},
    ],
)
def test_blank_line_is_a_missing_measurement(read_groups, missing, layout):
    text = format_column(missing, **layout)
    assert read_groups(text, subgroup_size=5) == remove_values(missing)


@pytest.mark.parametrize("missing", [(), (7, 12)])
@pytest.mark.parametrize(
    "layout",
    [{"newline": "\n\n"}, {"newline": "\r\r\n"}, {"separator": "\n"}, {"prefix": "value\n\n"}],
)
def test_spacing_is_not_a_missing_measurement(read_groups, missing, layout):
    with collect_inferences() as inferences:
        groups = read_groups(format_column(missing, **layout), subgroup_size=5)
    assert groups == remove_values(missing)
    assert [x.setting for x in inferences] == ["blank_rows"] * (1 + bool(missing))


def test_empty_cell_of_a_sheet_is_a_missing_measurement(read_groups, tmp_path):
    workbook = openpyxl.Workbook()
    for index, value in enumerate(["value", *FRAME["value"]]):
        workbook.active.append([] if index == 8 else [value])
    workbook.save(tmp_path / "values.xlsx")
    assert read_groups(subgroup_size=5) == remove_values([7])


def test_ambiguous_blank_row_requires_the_setting(read_groups):
    text = "value\n1\n2\n3\n\n5\n"
    with pytest.raises(InvalidValueError) as caught:
        read_groups(text, subgroup_size=3)
    assert (caught.value.setting, caught.value.row) == ("blank_rows", 4)
    text += "7\n9\n"
    assert read_groups(text, subgroup_size=3, blank_rows="skip") == [[1, 2, 3], [5, 7, 9]]
    assert read_groups(text, subgroup_size=3, blank_rows="missing") == [[1, 2, 3], [5, 7], [9]]


@pytest.mark.parametrize("missing", [(), (3, 17, 18, 61, 77, 90)])
@pytest.mark.parametrize(
    "names",
    [
        SAMPLES % 10,
        SAMPLES % 15,
        SAMPLES % 19,
        np.array(["night", "day"])[SAMPLES % 2],
        SAMPLES % 3,
    ],
)
def test_recurring_names_are_separate_subgroups(read_groups, names, missing):
    with collect_inferences() as inferences:
        groups = read_groups(FRAME.assign(sample=names).drop(index=list(missing)))
    assert groups == remove_values(missing)
    assert [x[1:3] for x in inferences] == [("repeated_names", "each run is a subgroup")]


def test_names_may_restart_each_day_or_in_each_file(read_groups):
    frame = FRAME.assign(sample=SAMPLES % 10, day=SAMPLES // 10)
    shuffled = read_groups(frame.sample(frac=1, random_state=0), time="day")
    assert sorted(map(sorted, shuffled)) == sorted(map(sorted, VALUES))
    assert read_groups(frame[:50], frame[50:]) == VALUES


@pytest.mark.parametrize(
    "order",
    [
        np.random.default_rng(0).permutation(100),
        np.arange(100).reshape(20, 5).T.ravel(),
        np.r_[0:12, 13:100, 12],
        np.r_[52:100, 0:52],
        np.argsort(np.arange(100) % 5 > 2, kind="stable"),
    ],
    ids=["shuffled", "melted", "late row", "rotated", "two passes"],
)
def test_scattered_rows_of_unique_names_belong_together(read_groups, order):
    assert list(map(sorted, read_groups(FRAME.iloc[order]))) == list(map(sorted, VALUES))


def test_repeated_names_overrides_the_inference(read_groups):
    assert len(read_groups(FRAME.assign(sample=SAMPLES % 2), repeated_names="merge")) == 2
    assert len(read_groups(FRAME.iloc[np.r_[0:12, 13:100, 12]], repeated_names="split")) == 21


def test_read_options_of_the_data_set_apply_to_its_files(read_groups):
    text = "1:2\n" + FRAME.to_csv(index=False, sep=":") + "end of log\n"
    assert read_groups(text, separator=":", skip_rows=1, footer=1) == VALUES
