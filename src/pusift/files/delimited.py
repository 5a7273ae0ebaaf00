"""Delimited text such as CSV. Arrow parses each block, with the `csv` module as the fallback."""

import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from pusift.errors import InsufficientDataError, InvalidValueError, RowLengthError
from pusift.files.dialect import NO_SEPARATOR, Dialect, compute_modal_width, sniff_dialect
from pusift.files.formats import TableInput
from pusift.files.header import SAMPLE_ROWS, Row, is_blank
from pusift.files.inferences import record_inference
from pusift.files.layout import RepeatedHeaderFilter, detect_layout, mask_blank_rows
from pusift.files.stray_quotes import StrayQuoteDetector
from pusift.files.streams import MAX_LINE_BYTES, read_table_text

_QUOTING_REMEDY = 'Enclose the field in quotes, and double each quote within it ("").'


def read_delimited(file: TableInput, footer: int = 0) -> Iterator[pa.Table]:
    """Yield a table of string columns for each block of text, without the last `footer` rows."""
    name, separator, skipped_count = file.name, file.separator, file.skip_rows or 0
    head, blocks = read_table_text(file.stream, name, file.encoding)
    if declared := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', head, re.IGNORECASE):
        head, separator = head[declared.end() :], separator or declared[1]
    head = _split_after_lines(head, skipped_count)[1]
    sample = head[: head.find("\n", 1 << 20) + 1 or None]
    dialect = sniff_dialect(sample, separator)
    if file.quoting is not None:
        dialect = replace(dialect, quoted=file.quoting)
    if not (numbered_rows := list(islice(dialect.iter_rows(sample), SAMPLE_ROWS))):
        raise InsufficientDataError(f"{name} is empty.", path=name)
    offsets, rows = zip(*numbered_rows, strict=True)
    _record_dialect(file, dialect, rows, sample, is_detected=not separator)
    layout = detect_layout(file, rows, [skipped_count + offset + 1 for offset in offsets])

    offset = 0
    if layout.start:  # the data start in the line after the last line of the header or title
        line_breaks = re.findall("\r\n?|\n", " ".join(rows[layout.start - 1]))
        offset = offsets[layout.start - 1] + len(line_breaks) + 1
    metadata = {"separator": dialect.separator} | layout.metadata
    schema = pa.schema(dict.fromkeys(layout.columns, pa.string()), metadata)
    parser = _BlockParser(file, dialect, schema, layout.keeps_blank_rows)
    texts = chain([_split_after_lines(head, offset)[1]], blocks)
    aligned = parser.align_blocks_to_rows(texts, skipped_count + offset + 1)
    header_filter = RepeatedHeaderFilter(file, layout)
    for line, text in _drop_footer(aligned, dialect, footer) if footer else aligned:
        yield header_filter.filter_table(parser.parse_block(text, line))
    header_filter.record_dropped_rows()


class _BlockParser:
    """Parses the text below the header. Messages give line numbers in the file."""

    def __init__(
        self, file: TableInput, dialect: Dialect, schema: pa.Schema, keep_blank_rows: bool
    ) -> None:
        self._name, self._dialect, self._schema = file.name, dialect, schema
        self._keep_blank_rows = keep_blank_rows
        self._detects_quoting = dialect.quoted and file.quoting is None
        self._detector = StrayQuoteDetector(dialect)
        self._unclosed_line = 0

    def align_blocks_to_rows(self, blocks: Iterable[str], line: int) -> Iterator[tuple[int, str]]:
        """Yield blocks that do not end inside a quoted field, each with its first line number."""
        buffer = ""
        for block in blocks:
            buffer += block
            end = _find_last_row_end(buffer, self._dialect)
            yield line, buffer[:end]
            line += _count_lines(buffer, end)
            buffer = buffer[end:]
            if len(buffer) > MAX_LINE_BYTES:
                raise self._make_quote_error(line, "a quoted field is not closed.")
        if buffer:
            if not self._is_unquoted_tsv(buffer):
                raise self._make_quote_error(line, "a quoted field is not closed.")
            self._unclosed_line = line
            yield line, buffer

    def parse_block(self, text: str, line: int) -> pa.Table:
        if 0 < self._unclosed_line <= line:
            return self._parse_unquoted(text, line, line)
        try:
            table = self._parse_text(text, self._dialect, line)
        except RowLengthError as error:
            if not self._is_unquoted_tsv(text):
                raise
            return self._parse_unquoted(text, line, error.line or line)
        if not (self._detects_quoting and (field := self._detector.find_merged_rows(table, text))):
            return table
        first_line = line + _count_lines(text, max(text.find(f'"{field}'), 0))
        if self._is_unquoted_tsv(text):
            return self._parse_unquoted(text, line, first_line)
        last_line = first_line + _count_lines(field, len(field))
        problem = f"a quoted field extends to line {last_line}, but its lines look like rows."
        raise self._make_quote_error(first_line, problem)

    def _is_unquoted_tsv(self, text: str) -> bool:
        """Return whether each line is a complete row of TSV, a format that is rarely quoted."""
        if not self._detects_quoting or self._dialect.separator != "\t":
            return False
        counts = {line.count("\t") for line in re.split("[\r\n]", text) if line.strip()}
        return counts == {len(self._schema) - 1}

    def _parse_unquoted(self, text: str, line: int, quote_line: int) -> pa.Table:
        evidence = f"the quote in line {quote_line} does not enclose a field of one row"
        record_inference(self._name, "quoting", "quotes are plain text", evidence)
        return self._parse_text(text, replace(self._dialect, quoted=False), line)

    def _make_quote_error(self, line: int, problem: str) -> InvalidValueError:
        return InvalidValueError(
            f"{self._name}, line {line}: {problem} {_QUOTING_REMEDY}",
            path=self._name,
            line=line,
            setting="quoting",
            expected="false if quotes are plain text in this file, or true if they are correct",
        )

    def _parse_text(self, text: str, dialect: Dialect, line: int) -> pa.Table:
        schema, keep_blank_rows = self._schema, self._keep_blank_rows
        if not dialect.padded and dialect.separator.isascii():
            with suppress(pa.ArrowInvalid):
                table = _parse_with_arrow(text, dialect, schema, keep_blank_rows)
                is_blank_row = None if keep_blank_rows else mask_blank_rows(table)
                return table if is_blank_row is None else table.filter(pc.invert(is_blank_row))
        width, rows = len(schema), []
        for offset, row in dialect.iter_rows(text, keep_blank_rows=keep_blank_rows):
            if is_blank(row):
                row = [""] * width
            elif len(row) < width or not is_blank(row[width:]):
                raise RowLengthError(
                    f"{self._name}, line {line + offset}: the row has {len(row)} fields, expected "
                    f"{width}. Fix the row, or set `footer` to drop notes at the end. A field with "
                    f"{dialect.separator!r} or a line break must be quoted.",
                    path=self._name,
                    line=line + offset,
                )
            rows.append(row)
        columns = list(islice(zip(*rows, strict=False), width))
        return pa.table(columns, schema=schema) if rows else schema.empty_table()


def _record_dialect(
    file: TableInput, dialect: Dialect, rows: tuple[Row, ...], sample: str, is_detected: bool
) -> None:
    separator = dialect.separator
    if is_detected and separator == NO_SEPARATOR:
        if count := sum(bool(re.search("[,;|\t]", row[0])) for row in rows):
            evidence = f"{count} of {len(rows)} rows have a delimiter, but form no table with it"
            record_inference(file.name, "separator", "one column", evidence)
    elif is_detected and separator != ("\t" if file.extension in (".tsv", ".tab") else ","):
        width, fraction = compute_modal_width(rows)
        evidence = f"{round(fraction * len(rows))} of {len(rows)} rows have {width} fields"
        record_inference(file.name, "separator", f"delimiter {separator!r}", evidence)
    if file.quoting is None and not dialect.quoted and '"' in sample:
        evidence = f"the first {len(rows)} rows have a quote that does not enclose a field"
        record_inference(file.name, "quoting", "quotes are plain text", evidence)


def _split_after_lines(text: str, count: int) -> tuple[str, str]:
    """Return the first `count` lines of `text`, and the remainder."""
    if not count:
        return "", text
    lines = io.StringIO(text, newline="")
    return "".join(islice(lines, count)), lines.read()


def _count_lines(text: str, end: int) -> int:
    return text.count("\n", 0, end) or text.count("\r", 0, end)


def _drop_footer(
    blocks: Iterable[tuple[int, str]], dialect: Dialect, row_count: int
) -> Iterator[tuple[int, str]]:
    """Drop the last `row_count` non-blank rows, which may have any number of fields."""
    pending_line, pending = 0, ""
    for line, text in blocks:
        line, text = (pending_line, pending + text) if pending else (line, text)
        offsets = deque((offset for offset, _ in dialect.iter_rows(text)), maxlen=row_count)
        offset = offsets[0] if offsets else 0
        text, pending = _split_after_lines(text, offset)
        pending_line = line + offset
        yield line, text


def _find_last_row_end(text: str, dialect: Dialect) -> int:
    end = len(text)
    if not dialect.quoted or '"' not in text:
        return end
    boundary = re.escape(dialect.separator) + r"\r\n" + " " * dialect.padded
    balanced_quotes = re.compile(
        rf"""(?: [^"]*+ (?:
            (?<=[^{boundary}])"                            # a quote within a field
            | "[^"]*+(?:""[^"]*+)*+"(?=\ *(?![^{boundary}]))  # a quoted field
            | "[^"\r\n]*+(?:""[^"\r\n]*+)*+"               # a field that starts with a quotation
        ) )*+ [^"]*+""",
        re.VERBOSE,
    )
    while (match := balanced_quotes.match(text, 0, end)) and match.end() < end:
        end = max(text.rfind(newline, 0, match.end()) for newline in "\r\n") + 1
    return end


def _parse_with_arrow(
    text: str, dialect: Dialect, schema: pa.Schema, keep_blank_rows: bool
) -> pa.Table:
    data, delimiter, quote = text.encode(), dialect.separator, '"' if dialect.quoted else False
    return arrow_csv.read_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(
            use_threads=False, block_size=len(data) + 1, column_names=schema.names
        ),
        arrow_csv.ParseOptions(
            delimiter=delimiter,
            quote_char=quote,
            newlines_in_values=True,
            ignore_empty_lines=not keep_blank_rows,
        ),
        arrow_csv.ConvertOptions(column_types=schema, check_utf8=False),
    ).replace_schema_metadata(schema.metadata)
