import io
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
import yaml
from numpy.testing import assert_allclose
from studies import run_study

from pusift.core.paths import ROOT
from pusift.errors import ConfigurationError, InsufficientDataError, InvalidValueError
from pusift.files.tables import read_table
from pusift.process.analysis import analyze_process
from pusift.process.read import read_process_dataset, read_subgroups
from pusift.process.settings import ProcessDataset

VALUES = np.random.default_rng(0).normal(10, 0.5, (30, 5)).round(3)
LONG_FRAME = pd.DataFrame({"sample": np.repeat(np.arange(1, 31), 5), "value": VALUES.ravel()})
SAMPLES = LONG_FRAME["sample"]
DATES = pd.Timestamp("2024-01-01") + pd.to_timedelta(SAMPLES - 1, "D")


def analyze_frame(frame, **settings):
    dataset = ProcessDataset(
        kind="process", measurements="file", specification={"lower": 8, "upper": 12}, **settings
    )
    table = read_table(io.BytesIO(frame.to_csv(index=False, sep=";", decimal=",").encode()))
    return analyze_process(read_subgroups([table], dataset)[0], dataset)


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (LONG_FRAME.sample(frac=1, random_state=0), {"baseline": 20}),
        (LONG_FRAME.assign(trial=SAMPLES <= 20), {"baseline": "Trial"}),
        (LONG_FRAME[["value"]], {"subgroup_size": 5, "baseline": {"start": 1, "end": 20}}),
        (pd.DataFrame(VALUES, columns=list("abcde")), {"value": list("abcde"), "baseline": 20}),
        (
            LONG_FRAME.assign(sample=DATES.dt.strftime("%d/%m/%Y"))[::-1],
            {"baseline": {"end": "20/01/2024"}},
        ),
        (
            LONG_FRAME.assign(sample="lot " + SAMPLES.astype(str), at=DATES)[::-1],
            {"time": "at", "baseline": {"first": 21, "without": "lot 21"}},
        ),
    ],
)
def test_analysis_is_independent_of_table_layout(frame, settings):
    analysis = analyze_frame(frame, **settings)
    assert analysis.sigma_within.value == pytest.approx(np.ptp(VALUES[:20], axis=1).mean() / 2.326)
    assert analysis.sigma_overall == pytest.approx(VALUES[:20].std(ddof=1))
    assert_allclose(analysis.charts["xbar"].values, VALUES.mean(axis=1))


@pytest.mark.parametrize(
    "names", [[f"1.{i}" for i in SAMPLES], [f"{'sS'[i % 2]}{i // 5}" for i in range(150)]]
)
def test_dotted_or_mixed_case_subgroup_names_preserve_order_and_grouping(names):
    renamed = analyze_frame(LONG_FRAME.assign(sample=names), baseline=20)
    assert renamed.sigma_within == analyze_frame(LONG_FRAME, baseline=20).sigma_within


def test_archive_members_are_read_in_name_order(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "days.zip", "w") as archive:
        archive.writestr("2.csv", "value\n7\n4\n")
        archive.writestr("1.csv", "value\n1\n2\n")
    dataset = ProcessDataset(kind="process", measurements=str(path))
    outputs = read_process_dataset(dataset, {"measurements": dataset.measurements})
    assert outputs["subgroups.npz"]["values"].tolist() == [1, 2, 7, 4]


def test_constant_measurements_are_rejected():
    with pytest.raises(InsufficientDataError, match="σ"):
        analyze_frame(LONG_FRAME.assign(value=1.5))


@pytest.mark.parametrize(("baseline", "value"), [(31, 31), ({"end": "last"}, "last")])
def test_baseline_outside_the_subgroups_is_rejected(baseline, value):
    with pytest.raises(ConfigurationError) as caught:
        analyze_frame(LONG_FRAME, baseline=baseline)
    assert (caught.value.setting, caught.value.value) == ("baseline", value)


def test_non_boolean_baseline_column_is_rejected():
    with pytest.raises(InvalidValueError) as caught:
        analyze_frame(LONG_FRAME, baseline="sample")
    assert (caught.value.column, caught.value.value) == ("sample", "3")


def test_missing_subgroup_name_is_rejected():
    with pytest.raises(InvalidValueError) as caught:
        analyze_frame(LONG_FRAME.assign(sample=SAMPLES.where(SAMPLES.index != 7)))
    assert (caught.value.column, caught.value.row) == ("sample", 8)


def test_headerless_column_with_decimal_commas_is_rejected_as_ambiguous():
    dataset = ProcessDataset(kind="process", measurements="file", value="1")
    with pytest.raises(InvalidValueError) as caught:
        read_subgroups([read_table(io.BytesIO(b"500,7\n499,2\n501,0\n"))], dataset)
    assert caught.value.setting == "decimal"


@pytest.mark.slow
def test_example_study_writes_indices_charts_and_report(tmp_path):
    shutil.copytree(ROOT / "examples/process", tmp_path, dirs_exist_ok=True)
    run_study(tmp_path, yaml.safe_load((tmp_path / "study.yaml").read_text()))
    baseline = pd.read_csv(tmp_path / "bottles.csv").query("sample <= 20").groupby("sample")["ml"]
    sigma = (baseline.max() - baseline.min()).mean() / 2.326
    indices = pd.read_csv(tmp_path / "results/datasets/bottles/capability.csv", index_col="index")
    assert list(indices.index) == ["cp", "cpl", "cpu", "cpk", "cpm", "cpmk"]
    assert indices.loc["cp", "value"] == pytest.approx(10 / (6 * sigma))
    points = pd.read_csv(tmp_path / "results/datasets/bottles/charts.csv")
    signaling = points.query("chart == 'xbar' and signal == 'beyond limits'")["subgroup"]
    assert signaling.min() > 25 and 30 in set(signaling)
    assert "Process: bottles" in (tmp_path / "results/report/index.html").read_text()
