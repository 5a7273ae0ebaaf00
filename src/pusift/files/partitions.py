"""The columns of a Hive-partitioned data set, which directory names such as year=2024 hold."""

import re
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from pusift.files.inferences import record_inference

_PARTITION = re.compile(r"([^=]+)=(.*)")
_NULL_VALUE = "__HIVE_DEFAULT_PARTITION__"


def find_partitions(name: str, root: str | None, enabled: bool | None) -> dict[str, str | None]:
    """Return the partition values of the file `name`, by column.

    Unless `enabled` is true, a directory that `root` names is not a partition: if P is `fraud=1/`
    and U is `fraud=0/`, its column would leak the label.
    """
    if "=" not in name or enabled is False:
        return {}
    selected = () if enabled else Path(root or name).expanduser().absolute().parts
    partitions, directories = {}, Path(name).parent.parts
    for match in filter(None, map(_PARTITION.fullmatch, directories)):
        column, evidence = unquote(match[1]), f"the file is in the directory {match[0]}"
        if match[0] not in selected:
            partitions[column] = None if match[2] == _NULL_VALUE else unquote(match[2])
            record_inference(name, "partition_columns", f"column '{column}' added", evidence)
        elif not root:
            record_inference(name, "partition_columns", f"column '{column}' not added", evidence)
    return partitions


def append_partition_columns(table: pa.Table, partitions: dict[str, str | None]) -> pa.Table:
    """Append a constant column for each of `partitions` that `table` does not store itself."""
    for column, value in partitions.items():
        if column not in table.column_names:
            table = table.append_column(
                column, pa.repeat(pa.scalar(value, pa.string()), len(table))
            )
    return table
