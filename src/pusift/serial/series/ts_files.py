"""The .ts format of the UCR and UEA archives: one series per line, with `:` between channels."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from pusift.core.matrix import Array
from pusift.errors import InputError, InvalidValueError
from pusift.files.columns import to_label
from pusift.files.inferences import collect_inferences, record_inference
from pusift.files.streams import iter_text_blocks
from pusift.serial.series.series import Series, align_to_steps
from pusift.serial.series.settings import SeriesDataset
from pusift.serial.series.time_axis import read_time_axis
from pusift.serial.series.time_grid import TimeGrid

_PAIR = r"\(([^(),]*),([^(),]*)\)"


def read_ts(stream: io.BufferedReader, file: str, dataset: SeriesDataset) -> Iterator[Series]:
    blocks = iter_text_blocks(stream, file, dataset.encoding)
    raw_lines = (line for block in blocks for line in io.StringIO(block, newline=None))
    numbered_lines = enumerate(map(str.strip, raw_lines), 1)
    lines = ((n, line) for n, line in numbered_lines if line and not line.startswith(("#", "%")))
    flags: dict[str, bool] = {}
    for line_number, line in lines:
        tag, *arguments = line.lower().split()
        if tag == "@data":
            break
        if not tag.startswith("@"):
            message = f"{file}, line {line_number}: expected `@data` before the first series."
            raise InvalidValueError(message, path=file, line=line_number)
        flags[tag] = arguments[:1] == ["true"]
    if dataset.footer:
        lines = (line for line in list(lines)[: -dataset.footer])
    evidence_by_decision: dict[tuple[str, str], str] = {}
    for series_number, (line_number, line) in enumerate(lines, 1):
        try:
            with collect_inferences() as inferences:
                channels, labels = _parse_line(line, flags, f"{file}, line {line_number}", dataset)
        except InputError as error:
            error.path, error.line = file, line_number
            raise
        for _, setting, decision, evidence in inferences:
            evidence_by_decision.setdefault((setting, decision), f"line {line_number}: {evidence}")
        yield Series(f"{Path(file).name}:{series_number}", channels, labels)
    for (setting, decision), evidence in evidence_by_decision.items():
        record_inference(file, setting, decision, evidence)


def _parse_line(
    line: str, flags: dict[str, bool], location: str, dataset: SeriesDataset
) -> tuple[dict[str, Array], list[str]]:
    """Return the channels and labels in `line`, given the Boolean tags of the header."""
    label = ""
    if flags.get("@classlabel") or flags.get("@targetlabel"):
        if ":" not in line:
            raise InvalidValueError(f"{location}: expected `:` and a label after the values.")
        line, label = line.rsplit(":", 1)
    if flags.get("@timestamps"):
        # A colon within parentheses is part of a time.
        parts = re.findall(r"((?:\([^()]*\)|[^:])*+):", line + ":")
        channels = [_parse_pairs(part, location, dataset) for part in parts]
    else:
        separator = dataset.separator if dataset.separator and "," not in line else ","
        channels = [_parse_values(x.split(separator), location) for x in line.split(":")]
    names = [f"channel_{i + 1}" for i in range(len(channels))] if len(channels) > 1 else [""]
    return dict(zip(names, channels, strict=True)), list(filter(None, [to_label(label)]))


def _parse_values(fields: list[str], location: str) -> Array:
    try:
        return np.array([np.nan if x.strip() in ("?", "") else float(x) for x in fields])
    except ValueError as error:
        raise InvalidValueError(f"{location}: {error!s:.100}. A missing value is `?`.") from None


def _parse_pairs(channel: str, location: str, dataset: SeriesDataset) -> Array:
    """Parse a `channel` of (time,value) pairs, and align the values to their time grid."""
    if channel.strip() in ("", "?"):
        return np.empty(0)
    pairs = re.findall(_PAIR, channel)
    if not pairs or re.sub(_PAIR, "", channel).strip(f", \t{dataset.separator or ''}"):
        raise InvalidValueError(f"{location}: `@timeStamps true` requires (time,value) pairs.")
    time_fields, fields = map(list, zip(*pairs, strict=True))
    table = pa.table({"time": time_fields}, metadata={"source": location})
    axis = read_time_axis(table, "time", dataset, np.zeros(len(pairs), np.intp))
    if not np.isfinite(axis.times).all():
        message = f"{location}: a (timestamp, value) tuple has no timestamp. Add it."
        raise InvalidValueError(message)
    order, grid = axis.times.argsort(kind="stable"), TimeGrid(axis, location, dataset)
    steps = grid.compute_steps(order, location)
    grid.record_inferences()
    return align_to_steps(_parse_values(fields, location)[order], steps)
