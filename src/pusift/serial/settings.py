"""The settings that series and panel data sets share."""

from typing import Any, Literal

from pydantic import Field, field_validator

from pusift.core.settings import OneOrMore
from pusift.files.settings import TimedReadOptions
from pusift.split.settings import SIZE_KEYS, PuDataset, Split

_DEFAULT_GAMMA = 0.3


class SerialDataset(TimedReadOptions, PuDataset):
    """A series or panel data set. A column is specified by name, or by position from 1."""

    positive: OneOrMore[str] | None = Field(None, description="Files, directories or globs of P.")
    unlabeled: OneOrMore[str] | None = Field(None, description="Files, directories or globs of U.")
    test_positive: OneOrMore[str] | None = Field(None, description="Positives of the test set.")
    test_negative: OneOrMore[str] | None = Field(None, description="Negatives of the test set.")
    labeled: OneOrMore[str] | None = Field(
        None, description="Instead of those four: labelled files to split into tasks."
    )
    split: Split = Field(
        default_factory=lambda: Split.model_validate({"gamma": _DEFAULT_GAMMA}),
        description=f"With `labeled`: how to split it. By default all rows, γ = {_DEFAULT_GAMMA}.",
    )
    time: str | None = Field(None, description="The time column.")
    label: str | None = Field(None, description="With `labeled`: the label column.")
    duplicates: Literal["merge", "keep"] = Field(
        "merge", description="`keep` retains every row that repeats an id and a time."
    )

    @field_validator("split", mode="before")
    @classmethod
    def _set_default_gamma(cls, split: Any) -> Any:
        if isinstance(split, dict) and not SIZE_KEYS & split.keys():
            return {"gamma": _DEFAULT_GAMMA} | split
        return split
