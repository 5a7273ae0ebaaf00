"""The settings of a series data set."""

from typing import Literal

from pydantic import Field

from pusift.core.settings import OneOrMore, Settings
from pusift.serial.settings import SerialDataset


class SeriesFeatures(Settings):
    """The parameters of the lag features and the forecasting models."""

    lags: int = Field(3, ge=0, le=1000, description="Number of lagged values before the last one.")
    moving_average: int = Field(5, ge=1, description="Window length of the moving average.")
    smoothing: float = Field(0.3, gt=0, le=1, description="α of the exponential smoothing.")
    autoregression: int = Field(3, ge=1, le=100, description="Order of the autoregression.")


class Window(Settings):
    length: int = Field(ge=2, description="Window length, in time steps.")
    step: int | None = Field(None, ge=1, description="Stride, in time steps. By default, `length`.")


class SeriesDataset(SerialDataset):
    layout: Literal["long", "wide"] | None = Field(
        None, description="One row per observation, or one row per series. Detected by default."
    )
    id: str | None = Field(None, description="The column of series identifiers.")
    value: OneOrMore[str] | None = Field(
        None, description="The value columns. By default, all columns that have no other role."
    )
    channel: str | Literal[False] | None = Field(
        None, description="The column that names each row's channel, or false. Detected by default."
    )
    calendar: Literal["continuous", "weekdays", "business", "rows"] | None = Field(
        None,
        description="The times that count as steps: all, Monday to Friday, those without holidays "
        "and closed hours, or only the rows. Detected by default.",
    )
    time_step: float | None = Field(
        None,
        gt=0,
        description="One step, in seconds, or in the unit of a numeric time column. "
        "By default, the median interval of each series.",
    )
    kind: Literal["series"]
    window: Window | None = Field(None, description="Make each sliding window an example.")
    features: SeriesFeatures = Field(
        default_factory=SeriesFeatures, description="Settings of the lags and forecasting models."
    )
