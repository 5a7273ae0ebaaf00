"""Stacked channels: a column that names the variable which each row measures."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array
from pusift.files.columns import find_column, get_source_name, normalize_name
from pusift.files.identifiers import canonicalize_identifiers, to_identifiers
from pusift.files.inferences import record_inference
from pusift.files.numbers import parse_numbers
from pusift.serial.series.settings import SeriesDataset

_CHANNEL_NAMES = {"channel", "variable", "metric", "parameter", "measure", "dimension", "axis"}
_DEVICE_NAMES = {"sensor", "signal", "tag", "measurement", "feature", "field", "dim", "var"}
"""These may also name a series, if the table has no id column."""
_MIN_REPEATED_FRACTION = 0.05


def detect_channel_column(
    table: pa.Table, keys: Sequence[str | None], candidates: Sequence[str], dataset: SeriesDataset
) -> str | None:
    """Return the one of `candidates` that names the channels. `keys` are id, time and date."""
    if dataset.channel is not None:
        return find_column(table, dataset.channel, setting="channel") if dataset.channel else None
    id_column, time, _ = keys
    if len(candidates) < (1 if dataset.value else 2):
        return None
    known = _CHANNEL_NAMES | _DEVICE_NAMES if id_column else _CHANNEL_NAMES
    named = [name for name in candidates if _strip_suffix(normalize_name(name)) in known]
    texts = [x for x in (candidates if id_column and time else named) if _is_text(table, x)]
    if not named and not texts:
        return None
    repeat_count = len(table) - count_distinct_rows(table, keys) if time else 0
    has_repeats = repeat_count > max(1, _MIN_REPEATED_FRACTION * len(table))
    series_count = count_distinct_rows(table, [id_column])
    for name in dict.fromkeys(named + texts):
        channel_count = count_distinct_rows(table, [name])
        if channel_count > len(table) / 2 and time:
            continue
        is_numbered = not time and _strip_suffix(normalize_name(name)) in ("channel", "dimension")
        if (
            has_repeats
            and len(table) - count_distinct_rows(table, [*keys, name]) < repeat_count / 4
        ):
            evidence = f"its {channel_count:,} values distinguish {repeat_count:,} repeated times"
        elif (
            name in named
            and (name in texts or (is_numbered and id_column and channel_count <= len(table) / 2))
            and count_distinct_rows(table, [id_column, name]) > series_count
        ):
            evidence = f"its name, and its {channel_count:,} values vary within a series"
        else:
            continue
        record_inference(get_source_name(table), "channel", f"channel column '{name}'", evidence)
        return name
    return None


def list_channel_attributes(table: pa.Table, channel: str, columns: Sequence[str]) -> list[str]:
    """Return the text `columns` that have one value per channel, such as a unit."""
    channel_count = count_distinct_rows(table, [channel])
    return [
        name
        for name in columns
        if _is_text(table, name) and count_distinct_rows(table, [channel, name]) == channel_count
    ]


def read_channels(table: pa.Table, column: str | None) -> tuple[Array, list[str]]:
    """Return the channel index of each row, -1 where missing, and the channel names."""
    if not column:
        return np.zeros(len(table), np.int32), [""]
    coded = canonicalize_identifiers(to_identifiers(table, column)).dictionary_encode()
    return coded.indices.fill_null(-1).to_numpy(), name_channels(coded.dictionary.to_pylist())


def name_channels(names: list[str]) -> list[str]:
    """Normalize `names`, unless that makes two equal. A single channel has the name ""."""
    normalized = list(map(normalize_name, names)) if len(names) > 1 else [""] * len(names)
    return normalized if len(set(normalized)) == len(names) else names


def count_distinct_rows(table: pa.Table, columns: Sequence[str | None]) -> int:
    """Count the distinct combinations of `columns`, of which None is ignored."""
    names = list(dict.fromkeys(filter(None, columns)))
    if len(names) < 2:
        return len(pc.unique(table[names[0]])) if names else 1
    keys = table.select(names).unify_dictionaries()
    return len(keys.group_by(names, use_threads=False).aggregate([]))


def _strip_suffix(name: str) -> str:
    return name.removesuffix("name").removesuffix("id").removesuffix("type")


def _is_text(table: pa.Table, column: str) -> bool:
    """Return whether a quarter or more of the first values of `column` are not numbers."""
    is_invalid = parse_numbers(table.select([column])[:200], column, ".")[1]
    if not is_invalid.any():
        return False
    return bool((is_invalid & parse_numbers(table[:200], column, ",")[1]).mean() >= 0.25)
