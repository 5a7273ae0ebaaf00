"""The settings of a data set that determine its tasks."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from pusift.core.settings import OneOrMore, Settings

ROLES = ("positive", "unlabeled", "test_positive", "test_negative", "labeled")
"""The keys of a data set that name its input. Of duplicate rows, the earliest role is kept."""
SIZE_KEYS = {"positive", "unlabeled", "test_positive", "test_negative", "hidden"}


class Split(Settings):
    """How a labelled corpus is split into P, U and a test set. The defaults are the paper's sizes.

    If the corpus is too small for the four sizes, all of them are scaled down in proportion.
    """

    gamma: OneOrMore[Annotated[float, Field(gt=0, le=1)]] | None = Field(
        None, description="Label frequency: the fraction of training positives in P, under SCAR."
    )
    test_share: float = Field(0.3, gt=0, lt=1, description="With `gamma`: the test fraction.")
    positive: int = Field(539, ge=1, description="Size of P.")
    unlabeled: int = Field(5700, ge=1, description="Size of U.")
    test_positive: int = Field(600, ge=1, description="Positives in the test set.")
    test_negative: int = Field(2500, ge=1, description="Negatives in the test set.")
    hidden: OneOrMore[Annotated[float, Field(ge=0, lt=1)]] | None = Field(
        None, description="Class prior of U. By default, that of the rows it is sampled from."
    )
    keep: bool = Field(
        False, description="Sample the test set from the data's own test partition, and only that."
    )

    @model_validator(mode="after")
    def _check_protocol(self) -> Self:
        if self.gamma and (conflicts := SIZE_KEYS & self.model_fields_set):
            raise ValueError(f"`gamma` and `{min(conflicts)}` are mutually exclusive. Remove one")
        if not self.gamma and "test_share" in self.model_fields_set:
            raise ValueError("`test_share` requires `gamma`. Set `gamma`, or use `test_positive`")
        return self

    def get_variants(self) -> dict[str, dict[str, Any]]:
        """Return the arguments of each requested split, by split name."""
        if self.gamma:
            shared = self.model_dump(include={"test_share", "keep"})
            return {f"gamma={gamma:g}": {"gamma": gamma, **shared} for gamma in self.gamma}
        shared = self.model_dump(exclude={"gamma", "test_share", "hidden"})
        if self.hidden:
            return {f"hidden={prior:g}": {"hidden": prior, **shared} for prior in self.hidden}
        return {"paper": {"hidden": None, **shared}}


class PuDataset(Settings):
    """A data set that yields tasks. Each kind narrows the types of the five roles."""

    positive: Any = Field(None, description="The labelled positives, P.")
    unlabeled: Any = Field(None, description="The unlabeled set, U.")
    test_positive: Any = Field(None, description="Positives of the test set (optional).")
    test_negative: Any = Field(None, description="Negatives of the test set (optional).")
    labeled: Any = Field(None, description="Instead of those four: labelled data to split.")
    topics: Literal["all"] | OneOrMore[OneOrMore[str]] = Field(
        "all", description="With `labeled`: a task for each label. A nested list is their union."
    )
    split: Split = Field(default_factory=Split, description="With `labeled`: how to split it.")

    @model_validator(mode="after")
    def _check_roles(self) -> Self:
        roles = set(self.get_sources())
        if "labeled" in roles:
            if others := roles - {"labeled"}:
                raise ValueError(f"set either `labeled` or `{min(others)}`, not both")
        elif not {"positive", "unlabeled"} <= roles:
            raise ValueError("set `positive` and `unlabeled`, or `labeled`")
        elif len(roles) == 3:
            raise ValueError("set both `test_positive` and `test_negative`, or neither")
        elif unused := {"topics", "split"} & self.model_fields_set:
            raise ValueError(f"`{min(unused)}` is only valid together with `labeled`. Remove it")
        return self

    def get_sources(self) -> dict[str, Any]:
        """Return the sources of each role that is set."""
        return {role: getattr(self, role) for role in ROLES if getattr(self, role) is not None}

    def get_featurizer_settings(self, analyzer_arguments: dict[str, Any]) -> dict[str, Any]:
        """Return the `settings` of `Featurizer.fit_task`, given the study's text settings."""
        return {}
