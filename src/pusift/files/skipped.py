"""Records of the input that was read but not used. The report counts them by reason."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from pusift.files.frames import build_table


class Skipped(NamedTuple):
    """A document, row or series that was excluded from a data set.

    Attributes
    ----------
    file : str
        The path of the file that contains the record.
    id : str
        The id that the record would have had.
    reason : str
        Why it was excluded, for example "empty" or "no label".
    """

    file: str
    id: str
    reason: str


SKIPPED_SCHEMA = pa.schema(dict.fromkeys(Skipped._fields, pa.string()))


def to_skipped_table(records: Sequence[Skipped]) -> pa.Table:
    return build_table(records, SKIPPED_SCHEMA)
