import json
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pusift.core.storage import write_file
from pusift.errors import ConfigurationError, InvalidValueError
from pusift.process.capability import capability
from pusift.process.settings import Specification
from pusift.serial.panel.assemble import read_panel_dataset
from pusift.serial.panel.features import (
    HISTORY_ROWS,
    LONG_HISTORY_ROWS,
    compute_rarity,
    iter_account_features,
)
from pusift.serial.panel.featurizer import PanelFeaturizer
from pusift.serial.panel.history import SECONDS_PER_DAY, Panel
from pusift.serial.panel.pci import RollingPci, tune_pci
from pusift.serial.panel.settings import PanelDataset, PciSettings
from pusift.serial.panel.windows import group_rows
from pusift.split.task import TaskIndices
from pusift.tables.settings import TableFile

SEEDS = range(20)


def generate_transactions(seed, row_count=400):
    """Return time-ordered rows with ties and unbalanced accounts, and a random `RollingPci`."""
    rng = np.random.default_rng(seed)
    columns = {
        "account": np.minimum(rng.geometric(0.5, row_count), 6),
        "time": np.sort(rng.integers(0, 600, row_count)) * SECONDS_PER_DAY / 8,
        "value": rng.lognormal(3, 1, row_count).round(2),
    }
    pci = RollingPci(int(rng.integers(2, 25)), int(rng.integers(2, 6)), rng.uniform(1, 6))
    return pd.DataFrame(columns), pci


def compute_features(rows, pci):
    order, bounds = group_rows(rows.account.to_numpy())
    times, values = rows.time.to_numpy()[order], rows.value.to_numpy()[order]
    features = dict(iter_account_features(Panel(bounds, times, times, values, order), 0.01))
    frame = pd.DataFrame(features, rows.index[order]).sort_index()
    return frame.assign(cpmk=pci(rows.value, rows.account))


@pytest.mark.parametrize(("window", "expected"), [([9, 11], 1.414214), ([11, 29], -0.082374)])
def test_cpmk_matches_worked_examples(window, expected):
    cpmk = RollingPci(history=3, window=2, width=3)([8, 10, 12, *window], ["a"] * 5)
    assert_allclose(cpmk, [np.nan] * 4 + [expected], atol=1e-6)


def test_resolution_replaces_zero_sd():
    cpmk = RollingPci(history=3, window=2, width=3)([9.99] * 5, ["a"] * 5)
    assert cpmk[-1] == pytest.approx(1)


@pytest.mark.parametrize("seed", SEEDS[:5])
def test_rolling_features_match_per_window_computation_and_scalar_cpmk(seed):
    rows, pci = generate_transactions(seed, 200)
    actual = compute_features(rows, pci)
    for _, account_rows in rows.groupby("account"):
        values, times = account_rows.value.to_numpy(), account_rows.time.to_numpy()
        for n, row in enumerate(actual.loc[account_rows.index].itertuples()):
            preceding = values[max(n - HISTORY_ROWS, 0) : n]
            assert row.count_week == (times[n] - times[:n] < 7 * SECONDS_PER_DAY).sum()
            if n >= 2:
                assert row.ratio == pytest.approx(values[n] / np.median(preceding))
                assert row.z_score == pytest.approx(
                    (values[n] - preceding.mean()) / preceding.std(ddof=1)
                )
                assert (
                    row.hours_since_previous
                    == min(times[n] - times[n - 1], 30 * SECONDS_PER_DAY) / 3600
                )
            if (start := n + 1 - pci.window - pci.history) < 0:
                assert np.isnan(row.cpmk)
                continue
            history, window = np.split(values[start : n + 1], [pci.history])
            target, tolerance = history.mean(), pci.width * history.std(ddof=1)
            limits = Specification(
                lower=target - tolerance, upper=target + tolerance, target=target
            )
            indices = capability(window.mean(), window.std(ddof=1), len(window), limits)
            assert row.cpmk == pytest.approx(indices["cpmk"].value)


@pytest.mark.parametrize("seed", SEEDS)
def test_features_are_independent_of_later_rows(seed):
    rows, pci = generate_transactions(seed)
    row_count = 1 + 19 * seed
    assert_array_equal(
        compute_features(rows[:row_count], pci), compute_features(rows, pci)[:row_count]
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_features_are_independent_of_other_accounts(seed):
    rows, pci = generate_transactions(seed)
    mask = rows.account == 1 + seed % 3
    assert_array_equal(compute_features(rows[mask], pci), compute_features(rows, pci)[mask])


@pytest.mark.parametrize("seed", SEEDS)
def test_outlier_causes_no_rounding_error_after_leaving_window(seed):
    rows, pci = generate_transactions(seed, 800)
    rows = rows.assign(account=0)
    outlier_row = 7 * seed
    with_outlier = rows.assign(value=rows.value.mask(rows.index == outlier_row, 1e15))
    expected, actual = compute_features(rows, pci), compute_features(with_outlier, pci)
    affected_rows = {
        "cpmk": pci.history + pci.window,
        "z_score": HISTORY_ROWS + 1,
        "ratio": HISTORY_ROWS + 1,
    }
    affected_rows["calm_z_score"] = HISTORY_ROWS + LONG_HISTORY_ROWS + 1
    for name, row_count in affected_rows.items():
        assert_array_equal(
            actual[name][outlier_row + row_count :], expected[name][outlier_row + row_count :]
        )
    assert_array_equal(actual[-100:], expected[-100:])
    last_affected = outlier_row + affected_rows["cpmk"] - 1
    assert actual.cpmk[last_affected] != expected.cpmk[last_affected]


def test_rarity_is_clipped_negative_log2_of_tail_probability():
    assert_array_equal(
        compute_rarity(np.array([1, 961, -1017, 5000]), np.arange(1, 1024)), [5, 5, 7, 10]
    )


def test_cpmk_is_numerically_stable_under_large_offset():
    rows, pci = generate_transactions(0)
    cents = (rows.value * 100).round()
    assert_allclose(pci(cents + 1e9, rows.account), pci(cents, rows.account), atol=1e-6)


def test_peak_memory_is_independent_of_window_length():
    values, bounds = np.random.default_rng(0).random(200_000), np.array([0, 200_000])

    def measure_peak_memory(length):
        tracemalloc.start()
        RollingPci(length, length).compute_cpmk(values, bounds)
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak_bytes

    RollingPci().compute_cpmk(values, bounds)
    assert measure_peak_memory(50_000) < 1.01 * measure_peak_memory(2)


def test_tune_pci_selects_window_equal_to_anomaly_length():
    rng = np.random.default_rng(0)
    values, is_labeled = rng.normal(50, 5, 6000), np.arange(6000) % 100 == 99
    values[np.arange(6000) % 100 >= 92] += 8
    settings = PciSettings(history=40, window=[2, 8, 40], width=1)
    pci, trials = tune_pci(values, np.array([0, 6000]), np.arange(6000), is_labeled, settings)
    assert (pci.window, len(trials)) == (8, 3)


def test_rolling_pci_rejects_invalid_arguments():
    with pytest.raises(ConfigurationError, match="history=1"):
        RollingPci(history=1)
    with pytest.raises(InvalidValueError):
        RollingPci()([1, np.nan], ["a", "a"])


def test_training_features_and_tuning_are_independent_of_test_period(tmp_path):
    def fit_featurizer(transactions):
        path = str(tmp_path / "rows.csv")
        transactions.to_csv(path, index=False)
        dataset = PanelDataset(kind="panel", labeled=path, category="category", test_from=test_from)
        outputs = read_panel_dataset(dataset, {"labeled": [TableFile(path=path)]})
        write_file(tmp_path / "panel.npz", outputs["panel.npz"])
        rows = outputs["rows.parquet"].to_pandas()
        train, test = (np.flatnonzero(rows.part == part) for part in ("train", "test"))
        task = TaskIndices(train, rows.labels.str[0].eq("fraud").to_numpy()[train], test)
        return PanelFeaturizer.fit_task(tmp_path / "panel.npz", task, {})

    original = pd.read_csv(Path(__file__).parents[2] / "examples/panel/transactions.csv")
    test_from, modified = "2024-03-01", original.copy()
    modified.loc[original.when >= test_from, ["amount", "fraud"]] = 1e6, 1
    expected, actual = fit_featurizer(original), fit_featurizer(modified)
    assert_array_equal(actual.train, expected.train)
    assert json.dumps(actual.details) == json.dumps(expected.details)
    assert {"cpmk", "category_cpmk", "ratio", "count_day"} <= set(actual.featurizer.feature_names)
