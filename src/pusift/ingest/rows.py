"""Documents from the rows of a table."""

from collections.abc import Iterable
from itertools import repeat

import pyarrow as pa

from pusift.files.columns import (
    MISSING_VALUES,
    find_column,
    get_source_name,
    reject_value,
    to_label,
    to_labels,
)
from pusift.files.inferences import record_inference
from pusift.files.roles import find_role_column, parse_partition
from pusift.files.skipped import Skipped
from pusift.files.tables import read_batches
from pusift.ingest.documents import Document, Records
from pusift.ingest.inputs import DocumentInput, clean_document
from pusift.ingest.settings import Source
from pusift.ingest.text_columns import find_text_columns, to_strings


def read_rows(file: DocumentInput) -> Records:
    """Yield a record for each row. Without an id column, the id is the row number."""
    source, template, row_count = file.source, file.record_template, 0
    column_names: list[str] = []
    for table in filter(len, read_batches(file.stream, template.file, **source.read_options)):
        if table.column_names != column_names:  # a later batch of JSON Lines may add a column
            column_names, text_columns = table.column_names, find_text_columns(table, source)
        id_column = _find_id_column(table, source)
        group_column = find_role_column(table, "text", "group", source.group)
        texts = [to_strings(table, column) for column in text_columns]
        rows = zip(
            texts[0] if len(texts) == 1 else zip(*texts, strict=True),
            map(str.strip, to_strings(table, id_column)) if id_column else repeat(""),
            _read_labels(table, source, template.labels) if file.labeled else repeat(()),
            _read_partitions(table, source, template.part) if file.labeled else repeat(None),
            map(to_label, to_strings(table, group_column)) if group_column else repeat(None),
            strict=False,
        )
        for number, (text, id, labels, part, group) in enumerate(rows, start=row_count + 1):
            id = id or f"{template.id}{number}"
            if isinstance(text, str):
                yield clean_document(Document(template.file, id, text, labels, part, group), source)
            else:
                yield _join_fields(
                    Document(template.file, id, "", labels, part, group), text, source
                )
        row_count += len(table)


def _join_fields(template: Document, fields: Iterable[str], source: Source) -> Document | Skipped:
    """Join the `fields` that hold text. Each has its own markup, as in a title and an HTML body."""
    texts = []
    for field in filter(str.strip, fields):
        record = clean_document(Document(template.file, template.id, field), source)
        if isinstance(record, Skipped):
            return record
        if record.text.strip():  # cleaning also empties a placeholder
            texts.append(record.text)
    return Document(template.file, template.id, "\n".join(texts), *template[3:])


def _find_id_column(table: pa.Table, source: Source) -> str | None:
    if source.id is None and {"TI", "UT"} <= set(table.column_names):
        evidence = "in Web of Science, UT is the accession number and ID holds keywords"
        record_inference(get_source_name(table), "id", "id from 'UT'", evidence)
        return "UT"
    return find_role_column(table, "text", "id", source.id)


def _read_labels(
    table: pa.Table, source: Source, default: tuple[str, ...]
) -> Iterable[tuple[str, ...]]:
    """Return the labels of each row. Without a label column, these are the non-empty `default`."""
    column = find_role_column(table, "text", "label", source.label)
    if not column and default:
        return repeat(default)

    def split_labels(value: str | list[str] | None) -> tuple[str, ...]:
        labels = [value] if isinstance(value, str) else value or []
        if source.label_separator:
            labels = [to_label(y) or "" for x in labels for y in x.split(source.label_separator)]
        elif isinstance(value, str) and value[0] + value[-1] == "[]":  # a list written by pandas
            items = value[1:-1].replace("' '", "','").split(",")
            labels = [to_label(item.strip(" '\"")) or "" for item in items]
        return tuple(dict.fromkeys(filter(None, labels)))

    column = column or find_column(table, None, setting="label")
    return map(split_labels, to_labels(table, column).to_pylist())


def _read_partitions(table: pa.Table, source: Source, default: str | None) -> Iterable[str | None]:
    if not (column := find_role_column(table, "text", "part", source.part)):
        return repeat(default)
    values, partitions = to_strings(table, column), {}
    for value in dict.fromkeys(values):
        if not (partition := parse_partition(value)) and source.part:
            problem = "is neither train nor test. Fix the value, or select another column."
            reject_value(table, column, values.index(value), problem, setting="part")
        # An unknown name is kept, and is rejected later only if the study sets `split.keep`.
        is_missing = value.strip().lower() in MISSING_VALUES
        partitions[value] = partition or default or (None if is_missing else value)
    return map(partitions.get, values)
