"""The stored outputs of one panel task, loaded for the report and the alarm list."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from pusift.core.matrix import Array
from pusift.core.storage import read_table
from pusift.serial.panel.alarms import compute_daily_ranks
from pusift.serial.panel.history import SECONDS_PER_DAY, Panel
from pusift.serial.panel.pci import RollingPci, to_anomaly_scores
from pusift.split.task import GroundTruth


class PanelResults:
    """The outputs of a panel's reader, and of one fold of one of its tasks.

    Attributes
    ----------
    positive, train, test : ndarray
        The indices into `panel` of P, of P ∪ U and of the test set.
    details, days, cpmk
        For each row of `panel`: its account and fraud type, its local day, and its rolling PCI.
    cell : dict or None
        The selector, size and learner that were fitted. None if no cell could be fitted.
    rankings : dict of str to ndarray
        By ranking name, the score of each test row.
    """

    def __init__(self, dataset_directory: Path, fold_directory: Path) -> None:
        self.panel = panel = Panel.from_file(dataset_directory / "panel.npz")
        self.details = read_table(dataset_directory / "details.parquet")
        self.days = panel.clock // SECONDS_PER_DAY
        self.truth = GroundTruth.from_file(fold_directory / "truth.npz")

        members = read_table(fold_directory / "members.parquet")
        rows, sets = panel.listed[members["row"].to_numpy()], members["set"].to_numpy().astype(str)
        self.positive, self.train = rows[sets == "P"], rows[np.isin(sets, ["P", "U"])]
        self.test = rows[sets == "test"]

        tuning = json.loads((fold_directory / "summary.json").read_text())["learned"]
        self.pci, self.pci_trials = RollingPci(**tuning["cpmk"]), tuning["cpmk_search"]
        self.cpmk = self.pci.compute_cpmk(panel.values, panel.bounds)

        scores = read_table(fold_directory / "row_scores.parquet")
        self.test_ids = scores["id"]
        self.cell: dict[str, Any] | None = json.loads(scores.schema.metadata[b"cell"])
        self.rankings: dict[str, Array] = {n: scores[n].to_numpy() for n in scores.column_names[1:]}
        self.rankings["value"] = np.abs(panel.values[self.test])
        self.rankings["cpmk"] = to_anomaly_scores(self.cpmk[self.test])

    def list_alarms(self, budget: int) -> pa.Table:
        """Return the top `budget` rows of each test day, by the learner, or else by the PCI."""
        scores = self.rankings.get("learner", self.rankings["cpmk"])
        ranks = compute_daily_ranks(scores, self.days[self.test])
        order = np.lexsort((ranks, self.days[self.test]))
        alarms = order[ranks[order] < budget]
        rows = self.test[alarms]
        return pa.table(
            {
                "id": self.test_ids.take(alarms),
                "account": self.details["account"].take(rows),
                "time": self.panel.clock[rows].astype("datetime64[s]"),
                "value": self.panel.values[rows],
                "rank": ranks[alarms] + 1,
                "score": scores[alarms],
                "cpmk": self.cpmk[rows],
                "known_fraud": self.truth.test[alarms].astype(int),
            }
        )
