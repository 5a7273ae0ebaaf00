"""The transaction histories of a panel, as stored in panel.npz."""

from dataclasses import dataclass
from pathlib import Path

from pusift.core.matrix import Array
from pusift.core.storage import read_arrays

SECONDS_PER_DAY = 86_400.0


@dataclass(frozen=True)
class Panel:
    """Transactions sorted by account and time, without labels. Field names are the stored keys."""

    bounds: Array
    """Account a has the rows `bounds[a]:bounds[a + 1]`."""
    times: Array
    """Unix time in seconds."""
    clock: Array
    """`times` plus the UTC offset of the data set's time zone."""
    values: Array
    listed: Array
    """The index into this panel of each row of rows.parquet. Other rows are only history."""
    segments: Array | None = None
    """The integer code of each row's (account, category) pair."""

    @classmethod
    def from_file(cls, path: Path) -> "Panel":
        return cls(**read_arrays(path))
