"""Detection of the columns of a table that hold the text of its documents."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

import pyarrow as pa

from pusift.errors import ColumnError
from pusift.files.columns import (
    find_column,
    get_source_name,
    is_prose,
    is_text,
    normalize_name,
    to_label,
)
from pusift.files.header import SAMPLE_ROWS
from pusift.files.inferences import record_inference
from pusift.files.roles import find_role_column, get_default_names, is_identifier_name
from pusift.files.streams import decode_text
from pusift.ingest.settings import Source

_MAX_LENGTH_RATIO = 3
"""The most text that another column may have, relative to those that are chosen by their names."""
_PREFIXES = "article document paper item primary post review news email mail message ticket issue"
_PREFIXES += " question job product"


def _expand_names(names: str) -> list[str]:
    """Return the normalized `names`, and then their compounds such as "Article Title"."""
    return [prefix + name for prefix in ["", *_PREFIXES.split()] for name in names.split()]


_TITLES = _expand_names("title headline titel titre título titulo titolo")
_SUBJECTS = _expand_names("subject betreff objet asunto")
_ABSTRACTS = _expand_names("abstract abstractnote zusammenfassung résumé resumen resumo")
_BODIES = _expand_names("body content contents message text fulltext bodytext selftext")
_DESCRIPTIONS = _expand_names("description summary article document review comment post html")
"""These are the body only if there is no other, because they may also be remarks on it."""
_BIBLIOGRAPHIC_TERMS = ("author", "affiliation", "citation", "references", "keywords")


def find_text_columns(table: pa.Table, source: Source) -> list[str]:
    """Return the columns of `source.text`, or else a title and a body, or else one column."""
    if source.text:
        return [find_column(table, key, setting="text") for key in source.text]
    candidates = _drop_metadata_columns(table, source)
    if table.num_columns == 1:
        return table.column_names
    columns, evidence = (
        _match_title_and_body(candidates.column_names),
        "they are named as a title and a body",
    )
    if len(columns) < 2 or not source.join_title:
        column, evidence = _detect_text_column(candidates, columns)
        columns = [column]
    elif normalize_name(columns[-1]) in _DESCRIPTIONS:
        _check_no_longer_column(candidates, columns)
    if list(map(normalize_name, columns)) != ["text"]:
        decision = "text from " + " and ".join(f"'{column}'" for column in columns)
        record_inference(get_source_name(table), "text", decision, evidence)
    return columns


def has_document_columns(column_names: Sequence[str]) -> bool:
    """Return whether these are the columns of documents, unlike a title and a description."""
    names = list(map(normalize_name, _match_title_and_body(column_names)))
    is_pubmed_export = bool(names) and "pmid" in map(normalize_name, column_names)
    return is_pubmed_export or (len(names) > 1 and names[-1] not in _DESCRIPTIONS)


def to_strings(table: pa.Table, column: str) -> list[str]:
    """Return `column` as strings, with "" for null."""
    return [x if isinstance(x, str) else _to_string(x) for x in table[column].to_pylist()]


def _drop_metadata_columns(table: pa.Table, source: Source) -> pa.Table:
    """Drop the identifiers, and the columns to which `source` gives another role."""
    id_names = set(map(normalize_name, get_default_names("text", "id"))) - {"name"}
    dropped = {
        name
        for name in table.column_names
        if normalize_name(name) in id_names or is_identifier_name(name)
    }
    for role in "id", "label", "part", "group":
        with suppress(ColumnError):  # raised later, if the role is read
            if (key := getattr(source, role)) is not None:
                dropped.add(find_column(table, key, setting=role))
    if len(dropped) == table.num_columns:
        problem = f"has no text, only identifiers or labels ({', '.join(table.column_names[:40])})"
        _reject_text_column(table, problem, "a column, to use it as the text")
    return table.drop_columns(list(dropped))


def _match_title_and_body(column_names: Sequence[str]) -> list[str]:
    """Return the columns that are named as a title, an abstract and a body, in that order."""
    columns = {normalize_name(name): name for name in reversed(column_names)}

    def match_first(names: Sequence[str]) -> list[str]:
        return [columns[name] for name in names if name in columns][:1]

    if {"ti", "ab"} <= columns.keys():  # the field tags of Web of Science, Ovid and MEDLINE
        return [columns["ti"], columns["ab"]]
    title, abstract, body = map(match_first, (_TITLES, _ABSTRACTS, _BODIES))
    if "text" in columns and (abstract or body != [columns["text"]]):
        return [columns["text"]]  # it was probably derived from the others
    if not (title or abstract or "text" in columns):  # otherwise a subject is a category
        title = match_first(_SUBJECTS)
    if not title:
        return (abstract + body)[:1]
    return title + (abstract + body or match_first(_DESCRIPTIONS))


def _detect_text_column(table: pa.Table, fallback: list[str]) -> tuple[str, str]:
    """Return the column with a default name, the only prose or `fallback`, and the evidence."""
    evidence = "it is named as text"
    if named := find_role_column(table, "text", "text"):
        if normalize_name(named) != "text":
            _check_no_longer_column(table, [named])
        return named, evidence
    samples = _sample_strings(table)
    if _is_prose_split_at_commas(samples):
        problem = "has no header, and its commas may be part of the text"
        _reject_text_column(table, f"{problem} (if so, use `format: lines`)", "a column position")
    if len(prose := [column for column in samples if is_prose(samples[column])]) == 1:
        return prose[0], f"no other column is prose in the first {SAMPLE_ROWS} rows"
    if not fallback:
        find_column(table, None, setting="text")  # raises, and lists the columns
    _check_no_longer_column(table, fallback[:1])
    return fallback[0], evidence


def _check_no_longer_column(table: pa.Table, chosen: list[str]) -> None:
    length = sum(len(text) for name in chosen for text in to_strings(table[:SAMPLE_ROWS], name))
    for column, texts in _sample_strings(table).items():
        is_longer = sum(map(len, texts)) > _MAX_LENGTH_RATIO * length and is_prose(texts)
        if is_longer and not any(term in column.lower() for term in _BIBLIOGRAPHIC_TERMS):
            problem = f"has far more text in column '{column}' than in '{chosen[-1]}'"
            _reject_text_column(table, problem, "the columns to use")


def _sample_strings(table: pa.Table) -> dict[str, list[str]]:
    head = table[:SAMPLE_ROWS]
    return {
        field.name: to_strings(head, field.name) for field in head.schema if is_text(field.type)
    }


def _reject_text_column(table: pa.Table, problem: str, expected: str) -> NoReturn:
    path = get_source_name(table)
    raise ColumnError(f"{path} {problem}.", path=path, setting="text", expected=expected)


def _is_prose_split_at_commas(samples: dict[str, list[str]]) -> bool:
    """Return whether each first delimiter follows a phrase and is followed by a space."""
    if list(samples)[:2] != ["column_1", "column_2"]:
        return False
    are_phrases = 2 * sum(" " in value for value in samples["column_1"]) > len(samples["column_1"])
    return are_phrases and all(value.startswith(" ") for value in samples["column_2"])


def _to_string(value: Any) -> str:
    """Convert `value`. The items of a list, such as paragraphs, are joined with newlines."""
    if isinstance(value, list):
        return "\n".join(map(_to_string, value))
    if value is None or isinstance(value, float):
        return to_label(value) or ""
    return decode_text(value) if isinstance(value, bytes) else str(value)
