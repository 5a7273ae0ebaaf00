"""The content blocks of a report. All strings are plain text, which the HTML template escapes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import matplotlib.figure


@dataclass(frozen=True)
class Figure:
    name: str
    """The stem of the PDF and PNG files."""
    caption: str
    draw: Callable[["matplotlib.figure.Figure"], None]
    """A callback that draws on an empty figure with the report's style. The layout is constrained,
    unless the callback calls `set_layout_engine(None)` and positions its axes, which is faster."""
    size: tuple[float, float] = (7.0, 3.6)
    """The width and height in inches."""


class PValue(float):
    """A p-value, which is formatted as "< 0.001" instead of being rounded to 0."""


@dataclass(frozen=True)
class Table:
    name: str
    """The stem of the CSV and LaTeX files."""
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    """The values. Floats are formatted with three decimals, and None and NaN as a dash."""
    max_page_rows: int | None = None
    """The maximum number of rows on the HTML page. The exported files contain all rows."""


class Finding(NamedTuple):
    """A headline result: its label, its value and the supporting statistics."""

    label: str
    value: str
    detail: str


@dataclass(frozen=True)
class Findings:
    """Headline results, rendered as a row of cards."""

    items: Sequence[Finding]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Listing:
    """Preformatted `text`, collapsed under `title`."""

    title: str
    text: str


Block: TypeAlias = str | Figure | Table | Findings | Heading | Listing
"""An element of a section. A string is rendered as a paragraph."""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
