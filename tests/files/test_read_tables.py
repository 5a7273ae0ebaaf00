import csv
import gzip
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sources import get_attributes, make_zip, serialize_with, to_bytes

from pusift.errors import (
    ConfigurationError,
    CorruptFileError,
    InsufficientDataError,
    InvalidValueError,
    LimitExceededError,
    RowLengthError,
)
from pusift.files import streams
from pusift.files.tables import concatenate_tables, read_batches, read_table, stream_table

ROWS = [["id", "text", "label"]] + [
    [f"d{n}", text, "ab"[n % 2]]
    for n, text in enumerate(['Köln; "so", then', "two\nlines", "a|b\tc", "plain words", "€5"] * 3)
]
EXPECTED = {name: values for name, *values in zip(*ROWS, strict=True)}


def format_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def read_columns(content, name="file.csv", **options):
    return read_table(io.BytesIO(to_bytes(content)), name, **options).to_pydict()


def make_workbook(**sheets):
    workbook = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return serialize_with(workbook.save)


FRAME = pd.DataFrame(EXPECTED)
CONTENT_BY_FORMAT = {
    **{f"separator {delimiter!r}": format_csv(delimiter=delimiter) for delimiter in ",;\t|"},
    **{f"newline {end!r}": format_csv(lineterminator=end, quoting=csv.QUOTE_ALL) for end in "\n\r"},
    **{codec: format_csv().encode(codec) for codec in ("utf-8-sig", "utf-16", "cp1252")},
    "declared separator": "sep=;\r\n" + format_csv(delimiter=";"),
    "title": "My corpus\n\n" + format_csv(),
    "padded title": "My corpus;;\n;;\n" + format_csv(delimiter=";"),
    "title with commas": "Posts, letters, and more\n" + format_csv(),
    "blank rows": format_csv([ROWS[0], [], *ROWS[1:5], ["", "", ""], [" "], *ROWS[5:], [], []]),
    "spaces after commas": "\n".join(
        ", ".join(format_csv([[c]], quoting=csv.QUOTE_ALL).strip() for c in r) for r in ROWS
    ),
    "gzip": gzip.compress(format_csv().encode()),
    "zip": make_zip({"data/file.csv": format_csv(), "__MACOSX/data/._file.csv": "ignored"}),
    "parquet": serialize_with(FRAME.to_parquet),
    "compressed parquet": gzip.compress(serialize_with(FRAME.to_parquet)),
    "workbook": make_workbook(notes=[["Read me"], ["first"]], data=[["Title"], [], *ROWS]),
    "json": FRAME.to_json(orient="records", indent=2),
    "utf-16 json": FRAME.to_json(orient="records").encode("utf-16"),
    "json lines": FRAME.to_json(orient="records", lines=True),
}


@pytest.mark.parametrize("content", CONTENT_BY_FORMAT.values(), ids=CONTENT_BY_FORMAT)
def test_all_formats_yield_the_same_table(content):
    assert read_columns(content, "file") == EXPECTED


@pytest.mark.parametrize("orient", ["columns", "split", "table"])
def test_pandas_json_orients_are_read(orient):
    assert read_columns(FRAME.to_json(orient=orient), "file.json").items() >= EXPECTED.items()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.5,2\n3,4\n", {"column_1": ["1.5", "3"], "column_2": ["2", "4"]}),
        ("p,x\ne,x\np,y\n", {"column_1": ["p", "e", "p"], "column_2": ["x", "x", "y"]}),
        (" 1  2 \n 3  4 \n", {"column_1": ["1", "3"], "column_2": ["2", "4"]}),
        ("1,5;2,5\n3,5;4,5\n", {"column_1": ["1,5", "3,5"], "column_2": ["2,5", "4,5"]}),
        ("5,\n6,7\n8,9\n", {"column_1": ["5", "6", "8"], "column_2": ["", "7", "9"]}),
        ("-1\n1\n", {"column_1": ["-1", "1"]}),
        ("width\n74,03\n74,1\n", {"width": ["74,03", "74,1"]}),
        ("text\nwell, yes\noh, no\n", {"text": ["well, yes", "oh, no"]}),
        ("text,label\n", {"text": [], "label": []}),
        (",words\n0,a b\n1,c\n", {"column_1": ["0", "1"], "words": ["a b", "c"]}),
        ("0,1,2\n.5,7,9\n", {"0": [".5"], "1": ["7"], "2": ["9"]}),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n', {"column_1": ["1", "2"], "a": ["5", "7"], "b": ["6", "8"]}),
        ("a,a\n1,2\n", {"a": ["1"], "a (column 2)": ["2"]}),
        ('text\tn\n"oh\t1\nsay "x" y\t2\n', {"text": ['"oh', 'say "x" y'], "n": ["1", "2"]}),
        ('text,n\n5" disk,1\n"a\nb",2\n', {"text": ['5" disk', "a\nb"], "n": ["1", "2"]}),
        ("who,n\na,1\nb,2\nTotal,3\n", {"who": ["a", "b"], "n": ["1", "2"]}),
        ("who,n\na,1\nb,2\nSum,3\nStd dev,0.71\n", {"who": ["a", "b"], "n": ["1", "2"]}),
        ("who,n\na,1\nMax,2\nTotal,3\n", {"who": ["a", "Max"], "n": ["1", "2"]}),
        ("a,n\nmean,1\nb,3\nmean,2\n", {"a": ["mean", "b", "mean"], "n": ["1", "3", "2"]}),
        ("id,n\na,1\n\ufeffid,n\nb,2\nid,n\n", {"id": ["a", "b"], "n": ["1", "2"]}),
        ('n\tt\n1\t"a\n2\tb\n3\tc\n4\t5"\n', {"n": [*"1234"], "t": ['"a', "b", "c", '5"']}),
        ('n\tt\n1\t"a\nTo:\tb"\n2\tc\n', {"n": ["1", "2"], "t": ["a\nTo:\tb", "c"]}),
        ("who,n\na,0\nb,0\nSD,0\n", {"who": ["a", "b", "SD"], "n": ["0", "0", "0"]}),
        ("who,n\na,1\nb,3\nMax,2\n", {"who": ["a", "b", "Max"], "n": ["1", "3", "2"]}),
        ("a,2024-06-01\nb,1.5\nc,2\n", {"a": ["b", "c"], "2024-06-01": ["1.5", "2"]}),
        ("who,n\na,1\nb,2\nTotal,7\n", {"who": ["a", "b", "Total"], "n": ["1", "2", "7"]}),
    ],
)
def test_header_dialect_and_footer_are_detected(text, expected, tmp_path):
    assert read_columns(text) == expected
    (tmp_path / "table").write_text(text)
    assert concatenate_tables(stream_table(str(tmp_path / "table"))).to_pydict() == expected


@pytest.mark.parametrize(
    ("content", "error_type", "attributes"),
    [
        ("Title\n\na,b\n1,2\n3,4\n5,6\n7\n", RowLengthError, {"line": 7}),
        ("note,kind\nfine,a\nso,b\nwell, no, not, at, all,b\n", RowLengthError, {"line": 4}),
        ('text,label\nfine,a\n"open,b\nmore,c\n', InvalidValueError, {"line": 3}),
        ('text,label\n"open,b\nand "this" too,c\n', InvalidValueError, {"line": 2}),
        ("\n \n", InsufficientDataError, {}),
        (bytes(range(256)), CorruptFileError, {}),
        ('{"a":' + "[" * 100_000, LimitExceededError, {}),
        (serialize_with(FRAME.to_parquet)[:-20], CorruptFileError, {}),
        (make_zip({"a.csv": "a", "b.csv": "b"}), CorruptFileError, {}),
        (
            make_workbook(one=[["text"], *[["a b"]] * 9], two=ROWS),
            ConfigurationError,
            {"setting": "sheet"},
        ),
        (make_workbook(one=ROWS, two=ROWS), ConfigurationError, {"expected": "one of: one, two"}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_invalid_file_raises_typed_error(content, error_type, attributes):
    with pytest.raises(error_type) as caught:
        read_columns(content, "file")
    assert (type(caught.value), caught.value.path) == (error_type, "file")
    assert get_attributes(caught.value, attributes) == attributes


def test_json_syntax_error_has_line_and_character():
    with pytest.raises(InvalidValueError, match="character 6") as caught:
        read_columns('{"a": 1}\n{"a": 2}\n{"a" 3}\n', "file")
    assert caught.value.line == 3


def test_sheet_size_is_limited():
    with pytest.raises(LimitExceededError, match="XFD100"):
        read_columns(make_workbook(one=[*ROWS, *[[]] * 9999, {"XFD": "outlier"}]), "file")


def test_quoted_field_may_span_blocks():
    field = 'line, "one"\n' * 800_000
    assert read_columns(format_csv([ROWS[0], ["d", field, "a"], ROWS[1]]))["text"] == [
        field,
        ROWS[1][1],
    ]


def test_json_lines_column_with_changing_type_becomes_text(monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 16)
    records = [{"a": 1}] * 6 + [{"a": "x", "b": {"c": 2}}]
    table = read_columns("\n".join(map(json.dumps, records)), "file.jsonl")
    assert table == {"a": ["1"] * 6 + ["x"], "b.c": [None] * 6 + [2]}


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text('ab,;" \n\té', max_size=12), min_size=1, max_size=20), st.sampled_from(",;\t")
)
def test_csv_round_trips_across_block_boundaries(texts, separator):
    rows = [["id", "text"], *([f"d{n}", text] for n, text in enumerate(texts))]
    content = io.BytesIO(format_csv(rows, delimiter=separator).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "BLOCK_BYTES", 32)
        batches = list(read_batches(content, "file.csv"))
    assert [text for batch in batches for text in batch["text"].to_pylist()] == texts


@pytest.mark.parametrize(("last_row", "row_count"), [(",66", 12), ("12,66", 13), (",67", 13)])
def test_unnamed_row_of_sums_is_dropped(last_row, row_count):
    text = "sample,n\n" + "".join(f"{n},{n}\n" for n in range(12)) + last_row
    assert len(read_columns(text)["n"]) == row_count
