"""The settings that override what a reader detects. Every kind of data set has them."""

import codecs
from typing import Any, Literal

from pydantic import Field, field_validator

from pusift.core.settings import Settings


class ReadOptions(Settings):
    encoding: str | None = Field(
        None, description="The character encoding, such as shift_jis. Detected by default."
    )
    separator: str | None = Field(
        None, min_length=1, max_length=1, description="The field delimiter. Detected by default."
    )
    quoting: bool | None = Field(
        None, description="Whether quotes enclose fields, or are plain text. Detected by default."
    )
    skip_rows: int | None = Field(
        None, ge=0, le=10_000, description="The number of lines above a table. Detected by default."
    )
    header: bool | None = Field(
        None, description="Whether a table has a header row. Detected by default."
    )
    header_rows: int | None = Field(
        None, ge=1, le=100, description="The header's rows, units included. Detected by default."
    )
    keep_repeated_headers: bool | None = Field(
        None, description="Whether a row that equals the header is data. By default it is dropped."
    )
    footer: int | None = Field(
        None,
        ge=0,
        le=10_000,
        description="The number of rows to drop at a table's end. Detected by default.",
    )
    sheet: str | None = Field(None, description="The sheet to read, if a workbook has several.")
    partition_columns: bool | None = Field(
        None,
        description="Whether directories such as `year=2024` become columns. By default, those "
        "below `path` do.",
    )

    @field_validator("separator")
    @classmethod
    def _check_separator(cls, separator: str | None) -> str | None:
        if separator in ('"', "\r", "\n"):
            raise ValueError(f"must not be a quote or a line break, got {separator!r}")
        return separator

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, name: str | None) -> str | None:
        try:
            codecs.decode(b"", name or "utf-8")
        except LookupError:
            raise ValueError(f"unknown encoding '{name}'. Use a name such as cp1252") from None
        return name

    @property
    def read_options(self) -> dict[str, Any]:
        """The keyword arguments for `read_table`."""
        options = {key: getattr(self, key) for key in ReadOptions.model_fields}
        return options | {"root": getattr(self, "path", None)}


class TimedReadOptions(ReadOptions):
    """The options for rows that have times, and belong to a series, account or subgroup."""

    day_first: bool | None = Field(None, description="Whether 01/02/2024 is 1 February.")
    time_zone: str | None = Field(
        None, description="The zone of times without an offset, such as Europe/Paris. Default: UTC."
    )
    numeric_time: (
        Literal["excel", "unix_s", "unix_ms", "unix_us", "unix_ns", "yyyymmdd", "yyyymm"] | None
    ) = Field(None, description="The format of dates that are numbers. Detected by default.")
    repeated_hour: Literal["first", "second"] | None = Field(
        None,
        description="Which occurrence a local time means when daylight saving time ends. "
        "By default, the row order decides.",
    )
    merge_ids: bool | None = Field(
        None, description="Whether c22 and C22, or 122 and 00122, are one id. Detected by default."
    )
    decimal: Literal[".", ","] | None = Field(
        None, description="The decimal separator. Detected by default."
    )

    @property
    def time_options(self) -> dict[str, Any]:
        """The fields of `pusift.files.times.TimeOptions`."""
        keys = "day_first", "time_zone", "numeric_time", "repeated_hour"
        return {key: getattr(self, key) for key in keys}
