"""The study file settings of a process data set."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from pusift.core.settings import OneOrMore, Settings
from pusift.files.settings import TimedReadOptions
from pusift.tables.settings import Columns, TableFiles

SubgroupName = Annotated[str, BeforeValidator(str)]
"""Coerced to a string, because YAML parses 2024-01-31 as a date."""


class Specification(Settings):
    """The specification limits and the target of a measured quantity.

    Parameters
    ----------
    lower, upper : float, optional
        The lower and upper specification limits, LSL and USL. At least one is required.
    target : float, optional
        The target value, within the limits. By default, their midpoint if both are set.
    """

    lower: float | None = Field(None, description="The lower specification limit, LSL.")
    upper: float | None = Field(None, description="The upper specification limit, USL.")
    target: float | None = Field(None, description="By default, the midpoint of the two limits.")

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if self.lower is None and self.upper is None:
            raise ValueError("at least one of `lower` and `upper` is required")
        values = [value for value in (self.lower, self.target, self.upper) if value is not None]
        if values != sorted(values) or self.lower == self.upper:
            raise ValueError(f"`lower` must be below `upper`, with `target` between, got {self}")
        return self

    @property
    def effective_target(self) -> float | None:
        """`target` if it is set, else the midpoint of two limits, else None."""
        if self.target is None and self.lower is not None and self.upper is not None:
            return (self.lower + self.upper) / 2
        return self.target


class Baseline(Settings):
    first: int | None = Field(None, ge=1, description="The number of leading subgroups.")
    column: str | None = Field(None, description="A Boolean column that marks the baseline rows.")
    start: SubgroupName | None = Field(None, description="The name of the first subgroup.")
    end: SubgroupName | None = Field(None, description="The name of the last subgroup.")
    without: OneOrMore[SubgroupName] | None = Field(
        None, description="Subgroups to exclude, such as those with an assignable cause."
    )


def _expand_baseline_shorthand(entry: Any) -> Any:
    if isinstance(entry, int | str):
        return {"first" if isinstance(entry, int) else "column": entry}
    return entry


class ProcessDataset(TimedReadOptions):
    kind: Literal["process"]
    measurements: TableFiles = Field(description="The table of measurements.")
    value: Columns | None = Field(
        None, description="The column of measurements. With several, each row is a subgroup."
    )
    subgroup: str | None = Field(None, description="The column of subgroup names.")
    subgroup_size: int | None = Field(
        None, ge=1, description="The number of consecutive rows per subgroup. Excludes `subgroup`."
    )
    repeated_names: Literal["merge", "split"] | None = Field(
        None,
        description="Whether all rows with one subgroup name, or only consecutive ones, form a "
        "subgroup. Detected by default.",
    )
    blank_rows: Literal["missing", "skip"] | None = Field(
        None,
        description="Whether blank rows in a file with one column are missing measurements. "
        "Detected by default.",
    )
    time: str | None = Field(None, description="A column of timestamps to sort the rows by.")
    specification: Specification | None = Field(
        None, description="Required for capability indices, but not for control charts."
    )
    baseline: Annotated[Baseline, BeforeValidator(_expand_baseline_shorthand)] = Field(
        default_factory=Baseline,
        description="The subgroups from which limits and indices are estimated. A number is short "
        "for `first`, and a string for `column`. By default, all subgroups.",
    )
    sigma: Literal["auto", "range", "deviation", "pooled"] = Field(
        "auto",
        description="The estimator of the within-subgroup σ. `auto` is `range`, or `deviation` if "
        "a subgroup has over 25 values.",
    )
    confidence: float = Field(0.95, gt=0, lt=1, description="The intervals' confidence level.")
    freedom: Literal["sample", "effective"] = Field(
        "sample",
        description="The degrees of freedom of the within-subgroup σ: n − 1, or the estimator's.",
    )
    width: float = Field(3.0, gt=0, description="The control limits' distance, in standard errors.")
    run: int = Field(7, ge=2, description="The run length on one side of the center that signals.")

    @model_validator(mode="after")
    def _check_grouping(self) -> Self:
        if self.subgroup and self.subgroup_size:
            raise ValueError("`subgroup` and `subgroup_size` are mutually exclusive. Remove one")
        return self
