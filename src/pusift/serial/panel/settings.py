"""The settings of a panel data set."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from pusift.core.settings import OneOrMore, Settings
from pusift.serial.settings import SerialDataset

FRAUD, GENUINE = "fraud", "genuine"
"""The two classes of a binary label column."""

WindowLengths = OneOrMore[Annotated[int, Field(ge=2, le=100_000)]]


class PciSettings(Settings):
    """The grid search of the rolling PCI. `history`, `window` and `width` accept lists."""

    history: WindowLengths = Field([10, 20, 40], description="N, the rows that set the limits.")
    window: WindowLengths = Field([2, 3, 5], description="M, the rows that the index evaluates.")
    width: OneOrMore[Annotated[float, Field(gt=0)]] = Field(
        [2, 3, 6, 12], description="k, the distance from the target to each limit, in SDs."
    )
    resolution: float = Field(
        0.01, gt=0, description="The resolution of the values, used as a lower bound on SDs."
    )


class PanelDataset(SerialDataset):
    entity: str | None = Field(None, description="The column of account identifiers.")
    value: str | None = Field(None, description="The column of amounts.")
    category: str | None = Field(None, description="The column of spending categories (optional).")
    id: str | None = Field(None, description="The column of transaction identifiers (optional).")
    confirmed: str | None = Field(
        None, description="With `unlabeled`: a binary column that selects the confirmed frauds, P."
    )
    fraud_type: str | None = Field(
        None, description="A column by which the report groups its results. It is not a feature."
    )
    time_unit: Literal["seconds", "minutes", "hours", "days"] | None = Field(
        None, description="The unit of times that are numeric offsets from an arbitrary origin."
    )
    time_precision: Literal["exact", "second", "minute", "hour", "day"] = Field(
        "day", description="The coarsest rounding of a time with which a row of P matches one of U."
    )
    test_from: Annotated[str, BeforeValidator(str)] | None = Field(
        None, description="With `labeled`: the start of the test period."
    )
    kind: Literal["panel"]
    topics: Literal["all"] | OneOrMore[OneOrMore[str]] = Field(
        [[FRAUD]], description="Required only if the label is not binary: a task for each label."
    )
    pci: PciSettings = Field(default_factory=PciSettings, description="The rolling PCI.")
    alarms_per_day: int | None = Field(
        None, ge=1, description="The daily alarm budget. By default, one per 200 daily rows."
    )
    chart: str | None = Field(
        None, description="The account to chart. By default, the one with most confirmed frauds."
    )

    @model_validator(mode="before")
    @classmethod
    def _enable_test_partition(cls, entry: Any) -> Any:
        """Make `test_from` imply `split: {keep: true}`."""
        if isinstance(entry, dict) and entry.get("test_from") and entry.get("labeled"):
            split = entry.get("split", {})
            return entry | {"split": split | {"keep": True} if isinstance(split, dict) else split}
        return entry

    @model_validator(mode="after")
    def _check_dependent_keys(self) -> Self:
        if self.test_from and not self.labeled:
            raise ValueError("`test_from` is only valid together with `labeled`. Remove it")
        if self.label and not self.labeled:
            raise ValueError("`label` is only valid together with `labeled`. Use `confirmed`")
        if self.confirmed and self.labeled:
            raise ValueError("`confirmed` is not valid together with `labeled`. Use `unlabeled`")
        return self

    def get_sources(self) -> dict[str, Any]:
        implied = {"positive": self.unlabeled} if self.confirmed and self.unlabeled else {}
        return implied | super().get_sources()

    def get_featurizer_settings(self, analyzer_arguments: dict[str, Any]) -> dict[str, Any]:
        return self.pci.model_dump(mode="json")

    @property
    def has_binary_label(self) -> bool:
        return "topics" not in self.model_fields_set
