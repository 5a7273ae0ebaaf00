"""The control chart of one account: values with rolling limits, and the PCI with its alarms."""

import matplotlib.figure
import numpy as np
import pyarrow as pa
from matplotlib.dates import ConciseDateFormatter

from pusift.errors import ConfigurationError, suggest_name
from pusift.files.identifiers import canonicalize_identifiers
from pusift.report.blocks import Figure
from pusift.report.figures import COLORS
from pusift.serial.panel.alarms import compute_alarm_threshold
from pusift.serial.panel.results import PanelResults

_MAX_ROWS = 2000


def build_account_chart(
    name: str, results: PanelResults, budget: int, account: str | None
) -> Figure:
    """Chart `account`, or by default the account with the most rows in P."""
    panel, pci, train, truth = results.panel, results.pci, results.train, results.truth
    accounts = results.details["account"].take(panel.bounds[:-1]).to_pylist()
    if account and account not in accounts:
        canonical_ids = canonicalize_identifiers(pa.array([*accounts, account])).to_pylist()
        account = [*accounts, account][canonical_ids.index(canonical_ids[-1])]
    if account and account not in accounts:
        message = f"`chart`: account '{account}' not found. {suggest_name(account, accounts, 10)}"
        raise ConfigurationError(message, setting="chart", value=account)
    index = accounts.index(account) if account else _choose_default_account(results)
    rows = np.arange(*panel.bounds[index : index + 2])
    limits = pci.compute_limits(panel.values[rows], np.array([0, len(rows)]))
    rows, lower, target, upper = (x[-_MAX_ROWS:] for x in (rows, *limits))
    times = panel.clock[rows].astype("datetime64[s]")
    values, cpmk = panel.values[rows], results.cpmk[rows]
    threshold = compute_alarm_threshold(results.cpmk[train], results.days[train], budget)
    train_frauds = results.positive if truth.train is None else train[truth.train]
    is_fraud = np.isin(rows, np.concatenate([train_frauds, results.test[truth.test]]))
    is_alarm = cpmk < threshold

    def draw_chart(figure: matplotlib.figure.Figure) -> None:
        top, bottom = figure.subplots(2, sharex=True, height_ratios=[3, 2])
        # A negative limit would needlessly extend the axis if no value is negative.
        clipped_lower = np.maximum(lower, 0) if values.min() >= 0 else lower
        top.fill_between(times, clipped_lower, upper, step="mid", color="0.9", label="Limits")
        top.step(times, target, where="mid", color="0.4", linestyle="-", label="Target")
        top.plot(times, values, ".", color=COLORS[0], label="Value")
        top.plot(times[is_fraud], values[is_fraud], "ko", mfc="none", ms=7, label="Known fraud")
        bottom.plot(times, cpmk, color=COLORS[0], linewidth=0.8)
        bottom.axhline(threshold, color=COLORS[1], linewidth=0.8, linestyle="--", label="Threshold")
        top.plot(times[is_alarm], values[is_alarm], "x", color=COLORS[1])
        bottom.plot(times[is_alarm], cpmk[is_alarm], "x", color=COLORS[1], label="Alarm")
        top.set(ylabel="Value")
        bottom.set(ylabel="Rolling Cpmk", yscale="symlog")
        bottom.yaxis.set_major_formatter("{x:g}")
        bottom.xaxis.set_major_formatter(ConciseDateFormatter(bottom.xaxis.get_major_locator()))
        figure.legend(loc="outside lower center", ncols=6)

    caption = (
        f"Account {accounts[index]}{', latest rows only' * (len(rows) == _MAX_ROWS)}. The limits "
        f"are {pci.width:g} SDs from the mean of {pci.history} earlier rows, and the index "
        f"evaluates the last {pci.window} rows. Over all accounts, the threshold gives {budget:,} "
        "alarms per day in the training period."
    )
    return Figure(f"panel-{name}-account", caption, draw_chart, (7.0, 4.4))


def _choose_default_account(results: PanelResults) -> int:
    """Return the index of the account with the most rows in P that have a defined PCI."""
    rows = results.positive[~np.isnan(results.cpmk[results.positive])]
    account_indices = np.searchsorted(results.panel.bounds, rows, side="right") - 1
    return int(np.bincount(account_indices, minlength=1).argmax())
