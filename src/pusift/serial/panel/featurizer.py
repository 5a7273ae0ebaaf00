"""The featurizer of panels."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from pusift.core.matrix import Array
from pusift.serial.panel.features import (
    compute_deviation_features,
    compute_rarity,
    iter_account_features,
)
from pusift.serial.panel.history import Panel
from pusift.serial.panel.pci import tune_pci
from pusift.serial.panel.settings import PciSettings
from pusift.serial.panel.windows import group_rows
from pusift.split.featurizer import TaskFeatures
from pusift.split.task import TaskIndices
from pusift.tables.featurizer import TableFeaturizer
from pusift.tables.settings import Encoding


class PanelFeaturizer(TableFeaturizer):
    @classmethod
    def fit_task(cls, records_file: Path, task: TaskIndices, settings: Any) -> TaskFeatures:
        """Compute the features, tuning the rolling PCI on the training rows of `task` only."""
        panel, settings = Panel.from_file(records_file), PciSettings(**settings)
        train, test = panel.listed[task.train], panel.listed[task.test]
        features = dict(iter_account_features(panel, settings.resolution))
        features["rarity"] = compute_rarity(panel.values, panel.values[train])
        details: dict[str, Any] = {}

        def compute_tuned_cpmk(name: str, values: Array, bounds: Array, rows: Array) -> Array:
            pci, trials = tune_pci(values, bounds, rows, task.is_labeled, settings)
            details.update({f"{name}_search": trials, name: vars(pci)})
            return pci.compute_cpmk(values, bounds)

        features["cpmk"] = compute_tuned_cpmk("cpmk", panel.values, panel.bounds, train)
        if panel.segments is not None:
            order, bounds = group_rows(panel.segments)
            values, inverse = panel.values[order], np.argsort(order)
            grouped = compute_deviation_features(values, bounds, settings.resolution)
            grouped["cpmk"] = compute_tuned_cpmk("category_cpmk", values, bounds, inverse[train])
            features |= {f"category_{name}": x[inverse] for name, x in grouped.items()}

        # Arcsinh is monotonic, and compresses the heavy tails that harm linear learners.
        columns = pa.table({name: np.arcsinh(features.pop(name)) for name in list(features)})
        fitted = cls.fit_columns(columns.take(train), columns.take(test), Encoding())
        return fitted._replace(details=details)
