"""The study file settings of a table data set."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from pusift.core.settings import OneOrMore, Settings
from pusift.files.settings import ReadOptions
from pusift.split.settings import PuDataset

Columns = OneOrMore[str]
DecimalSeparator = Annotated[
    Literal[".", ","] | None, Field(description="The decimal separator. Detected by default.")
]


class TableFile(ReadOptions):
    path: str = Field(description="A table file, a directory, an archive or a glob like `*.csv`.")
    archive: str | None = Field(None, description="A zip or tar file with `path` and `labels`.")
    labels: str | None = Field(None, description="A separate file with the labels of these rows.")
    part: Literal["train", "test"] | None = Field(
        None, description="The partition of these rows in the data's predefined split."
    )

    def prepend_archive(self, path: str) -> str:
        """Return `path` as a path into `archive`, if that is set."""
        return f"{self.archive}/{path}" if self.archive else path


def _expand_path_shorthand(entry: Any) -> Any:
    return entry if isinstance(entry, dict | TableFile) else {"path": entry}


TableFiles = OneOrMore[Annotated[TableFile, BeforeValidator(_expand_path_shorthand)]]


class Encoding(Settings):
    """The encoding of columns as features. All its parameters are fitted to P ∪ U."""

    box_cox: Literal["all"] | Columns | None = Field(
        None, description="Numeric columns to apply the Box-Cox transform to."
    )
    discretise: Literal["all"] | Columns | None = Field(
        None, description="Numeric columns to discretize, with one indicator feature per bin."
    )
    bins: int = Field(5, ge=2, le=1000, description="The number of bins per discretized column.")
    binning: Literal["quantile", "width"] = Field(
        "quantile", description="Equal-frequency or equal-width bins."
    )
    scale: Literal["none", "standard", "range"] = Field(
        "none", description="Scaling of numeric columns: none, to mean 0 and σ 1, or to [0, 1]."
    )
    merge_spellings: bool = Field(
        True, description="Whether Paris and PARIS, or Y, yes, TRUE and 1, are one category."
    )
    rare_below: int = Field(5, ge=1, description="Categories with fewer rows are merged.")
    most_categories: int = Field(
        50, ge=1, description="The maximum per column. Less frequent categories are merged."
    )


class TableDataset(PuDataset):
    kind: Literal["table"]
    positive: TableFiles | None = None
    unlabeled: TableFiles | None = None
    test_positive: TableFiles | None = None
    test_negative: TableFiles | None = None
    labeled: TableFiles | None = None
    label: str | None = Field(
        None, description="The label column, by name or position (1 is first, -1 last)."
    )
    id: str | None = Field(None, description="The column of row identifiers.")
    group: str | None = Field(
        None, description="A column of group keys. A split never divides a group."
    )
    part: str | None = Field(None, description="The column of partitions, `train` or `test`.")
    ignore: Columns | None = Field(None, description="Columns to exclude from the features.")
    numeric: Columns | None = Field(None, description="Columns to force to be numeric features.")
    categorical: Columns | None = Field(
        None, description="Columns to force to be categorical features, such as numeric codes."
    )
    decimal: DecimalSeparator = None
    duplicates: Literal["auto", "merge", "keep"] = Field(
        "auto", description="Whether to merge equal rows. `auto`: unless chance can explain them."
    )
    encoding: Encoding = Field(default_factory=Encoding, description="Transforms of the columns.")

    def get_featurizer_settings(self, analyzer_arguments: dict[str, Any]) -> dict[str, Any]:
        return self.encoding.model_dump()
