"""The base class and shared field types of the study file."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

T = TypeVar("T")


def _wrap_in_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


OneOrMore = Annotated[list[T], BeforeValidator(_wrap_in_list), Field(min_length=1)]
"""A non-empty list. A single value is accepted as a list of one."""


class Settings(BaseModel):
    """A section of the study file. Field descriptions become the configuration reference."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
    )

    def get_wrapped_learner(self) -> str | None:
        """Return the name of a learner that the method builds, whose code it depends on."""
        return None
