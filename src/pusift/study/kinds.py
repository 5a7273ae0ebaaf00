"""The registry of data set kinds. Entries name their code as strings, so importing it is fast."""

from dataclasses import dataclass

from pusift.core.settings import Settings
from pusift.ingest.settings import TextDataset
from pusift.process.settings import ProcessDataset
from pusift.serial.panel.settings import PanelDataset
from pusift.serial.series.settings import SeriesDataset
from pusift.split.settings import ROLES
from pusift.study.layout import DATASET, FOLD
from pusift.tables.settings import TableDataset


@dataclass(frozen=True)
class DatasetKind:
    """Everything that the workflow and `find` need to know about one kind of data set."""

    settings: type[Settings]
    """Its entry in the study file. A `PuDataset` yields tasks."""
    outputs: tuple[str, ...]
    """The files that the reader writes to the data set's directory. A `PuDataset` has
    rows.parquet and skipped.parquet, followed by the records that the featurizer reads."""
    reader: str | None = None
    """`read(dataset, files)`, which returns the content of each output by name. `files` maps each
    of `input_keys` to its `TableFile`s. None for text, which sharded rules read."""
    input_keys: tuple[str, ...] = ROLES
    """The settings that name input files."""
    downstream_keys: tuple[str, ...] = ("topics", "split")
    """The settings that the reader does not use, so that changing one does not rerun it."""
    featurizer: str | None = None
    """The `Featurizer` subclass."""
    supports_find: bool = False
    """Whether the featurizer reads new records itself, so that a saved model can predict."""
    report: str | None = None
    """`build_section(results: DatasetResults)`, which returns its section of the report."""
    report_inputs: tuple[str, ...] = ()
    """Further files to build first, as patterns with the wildcards of the first task's fold."""

    @property
    def records_file(self) -> str:
        return self.outputs[2]


_ROW_FILES = ("rows.parquet", "skipped.parquet")

KINDS = {
    "text": DatasetKind(
        TextDataset,
        (*_ROW_FILES, "counts.npz"),
        featurizer="pusift.ingest.featurizer:TextFeaturizer",
        supports_find=True,
    ),
    "table": DatasetKind(
        TableDataset,
        (*_ROW_FILES, "columns.parquet", "excluded_columns.json"),
        reader="pusift.tables.read:read_table_dataset",
        downstream_keys=("topics", "split", "encoding"),
        featurizer="pusift.tables.featurizer:TableFeaturizer",
        supports_find=True,
        report="pusift.tables.report:build_table_section",
    ),
    "series": DatasetKind(
        SeriesDataset,
        (*_ROW_FILES, "features.parquet", "overview.json"),
        reader="pusift.serial.series.assemble:read_series_dataset",
        featurizer="pusift.tables.featurizer:TableFeaturizer",
        report="pusift.serial.series.report:build_series_section",
    ),
    "process": DatasetKind(
        ProcessDataset,
        ("capability.csv", "charts.csv", "subgroups.npz"),
        reader="pusift.process.read:read_process_dataset",
        input_keys=("measurements",),
        report="pusift.process.report:build_process_section",
    ),
    "panel": DatasetKind(
        PanelDataset,
        (*_ROW_FILES, "panel.npz", "details.parquet"),
        reader="pusift.serial.panel.assemble:read_panel_dataset",
        downstream_keys=("split", "pci", "alarms_per_day", "chart"),
        featurizer="pusift.serial.panel.featurizer:PanelFeaturizer",
        report="pusift.serial.panel.report:build_panel_section",
        report_inputs=(f"{DATASET}/alarms.csv", f"{FOLD}/row_scores.parquet"),
    ),
}
