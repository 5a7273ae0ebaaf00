"""Titles, headers, footers, stray quotes, sheets and partitions, and their overrides."""

import csv
import io
import json
import re
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sources import make_zip, serialize_with, to_bytes

from pusift.errors import ConfigurationError, InvalidValueError, LimitExceededError
from pusift.files import streams
from pusift.files.inferences import collect_inferences
from pusift.files.tables import concatenate_tables, read_batches, read_table, stream_table
from pusift.tables.settings import TableFile
from pusift.tables.sources import read_table_files, stream_table_files

HEADER = ["key", "size", "mass", "remark"]
DATA = [[f"r{n}", str(n * 7), f"{n}.5", f"remark {word} here"] for n, word in enumerate("abcdefgh")]


def format_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def format_workbook(rows, **hidden_sheets):
    workbook = openpyxl.Workbook()
    for title, sheet_rows in {"Sheet": rows, **hidden_sheets}.items():
        sheet = workbook.create_sheet(title, 0) if title in hidden_sheets else workbook["Sheet"]
        sheet.sheet_state = "hidden" if title in hidden_sheets else "visible"
        for row in sheet_rows:
            sheet.append([value or None for value in row])
    workbook.active = len(hidden_sheets)
    return serialize_with(workbook.save)


def read_rows(content, name="file.csv", **options):
    """Return the header and the rows as strings, and the settings of the recorded inferences."""
    with collect_inferences() as inferences:
        table = read_table(io.BytesIO(to_bytes(content)), name, **options)
    rows = [["" if x is None else str(x) for x in row.values()] for row in table.to_pylist()]
    return [table.column_names, *rows], [inference.setting for inference in inferences]


both_formats = pytest.mark.parametrize("serialize", [format_csv, format_workbook])


@both_formats
def test_plain_table_records_no_inference(serialize):
    assert read_rows(serialize([HEADER, *DATA])) == ([HEADER, *DATA], [])


@both_formats
@pytest.mark.parametrize(
    "extra_rows",
    [
        [["", "mm", "kg", ""]],
        [["", "[px]", "", ""]],
        [["", "-", "-", ""]],
        [["-", "-", "-", ""]],
        [["unit", "furlong", "", ""]],
        [["---"] * 4],
        [["Response ID", "Size (total)", "How heavy", "Tell us more"]],
        [["A", "B", "C", "D"], [json.dumps({"ImportId": name}) for name in HEADER]],
        [["", "Response", "Response", "Open-Ended Response"]],
        [["Part", "Outer diameter", "Net mass", "Notes"], ["", "mm", "g/cm³", ""]],
    ],
)
def test_extra_header_rows_are_not_data(serialize, extra_rows):
    content = serialize([HEADER, *extra_rows, *DATA])
    assert read_rows(content) == ([HEADER, *DATA], ["header_rows"])
    assert read_rows(content, header_rows=1) == ([HEADER, *extra_rows, *DATA], [])
    concatenated = serialize([HEADER, *extra_rows, *DATA] * 2)
    assert read_rows(concatenated)[0] == [HEADER, *DATA, *DATA]


@pytest.mark.parametrize(
    "row",
    [
        ["r9", "refused", "unknown", "a remark"],
        ["Alice", "absent", "absent", "a remark"],
        ["r9", "-", "-", ""],
        ["", "", "", "only a remark"],
        ["r9", "", "", ""],
    ],
)
def test_incomplete_first_row_is_data(row):
    assert read_rows(format_csv([HEADER, row, *DATA])) == ([HEADER, row, *DATA], [])


@pytest.mark.parametrize("method", ["to_csv", "to_excel"])
@pytest.mark.parametrize("index_name", [None, "part"])
def test_pandas_multiindex_is_one_header(method, index_name):
    columns = pd.MultiIndex.from_product([["left", "right"], ["min", "max"]])
    frame = pd.DataFrame([[n, n + 2, 9, 7] for n in range(6)], columns=columns)
    rows, _ = read_rows(serialize_with(getattr(frame.rename_axis(index_name), method)))
    assert rows[0] == [index_name or "column_1", "left min", "left max", "right min", "right max"]
    assert [row[1] for row in rows[1:]] == [*"012345"]


@both_formats
def test_surveymonkey_choices_name_their_columns(serialize):
    header = [["Respondent", "Pets", *[""] * 4], ["", *"ABCDE"]]
    data = [[f"{n}0", *"ABCDE"] for n in range(1, 5)]
    assert read_rows(serialize(header + data))[0] == [
        ["Respondent", *(f"Pets {x}" for x in "ABCDE")],
        *data,
    ]


@both_formats
@pytest.mark.parametrize("index", [0, 2])
def test_data_row_with_common_column_names_is_not_the_header(serialize, index):
    rows = [[f"T{n}", "mail", "request", f"comment {word}"] for n, word in enumerate("abcde")]
    rows[index][1:3] = "text", "message"
    header = ["ticket", "channel", "kind", "comment"]
    assert read_rows(serialize([header, *rows]))[0] == [header, *rows]
    assert read_rows(serialize(rows)) == ([[f"column_{n}" for n in "1234"], *rows], ["header"])


@both_formats
def test_title_rows_are_dropped_or_set(serialize):
    titles = [["SEARCH QUERY", "heart:ti"], ["-----"], []]
    assert read_rows(serialize([*titles, HEADER, *DATA])) == ([HEADER, *DATA], ["skip_rows"])
    content = serialize([[], [*"abcd"], [*"1234"], HEADER, *DATA])
    assert read_rows(content, skip_rows=3) == ([HEADER, *DATA], [])


@both_formats
@pytest.mark.parametrize(
    "rows", [[HEADER, *DATA], [["remark"], *(row[:1] for row in DATA)], [["x"], ["1"], ["2"]]]
)
def test_repeated_header_is_dropped_unless_kept(serialize, rows):
    repeated = [*rows[:2], rows[0], *rows[2:]]
    assert read_rows(serialize(repeated)) == (rows, ["keep_repeated_headers"])
    assert read_rows(serialize(repeated), keep_repeated_headers=True)[0] == repeated


def test_lone_surrogate_in_a_json_key_is_replaced():
    assert read_rows('[{"a\\ud800": 1}]', "file.json")[0] == [["a?"], ["1"]]


def test_column_of_categories_loses_no_row():
    assert len(read_rows("spam\nham\nham\nspam\nham\n")[0]) == 1 + 5


@both_formats
def test_repeated_header_in_another_order_is_rejected(serialize):
    with pytest.raises(InvalidValueError) as caught:
        read_rows(serialize([HEADER, *DATA, HEADER[::-1], DATA[0][::-1]]))
    assert caught.value.setting == "keep_repeated_headers"


def insert_quotes(separator, first, last, closing='5"', column=3):
    rows = [list(row) for row in [HEADER, *DATA]]
    rows[first][3] = f'"{rows[first][3]}'
    rows[last][column] += closing
    return rows, "".join(separator.join(row) + "\n" for row in rows)


STRAY_QUOTES = [(2, 3), (2, 4), (1, 8), (2, 4, '5" disk'), (2, 4, ""), (2, 4, '"', 0), (8, 8, "")]


@pytest.mark.parametrize("arguments", STRAY_QUOTES)
def test_stray_quotes_in_tsv_are_plain_text(arguments):
    rows, text = insert_quotes("\t", *arguments)
    assert read_rows(text, "file.tsv") == (rows, ["quoting"])


@pytest.mark.parametrize("arguments", STRAY_QUOTES)
def test_stray_quote_in_csv_is_rejected_with_its_line(arguments):
    rows, text = insert_quotes(",", *arguments)
    with pytest.raises(InvalidValueError) as caught:
        read_rows(text)
    assert caught.value.line == arguments[0] + 1
    assert read_rows(text, quoting=False) == (rows, [])


def test_quoting_setting_accepts_a_field_that_looks_like_rows():
    assert len(read_rows(insert_quotes(",", 2, 4)[1], quoting=True)[0]) == 1 + 6


@pytest.mark.parametrize("text", ["Hello\nwell, yes", "a list\n2, and more", "one\ntwo,three"])
def test_quoted_prose_with_one_comma_a_line_is_one_field(text):
    rows = [["id", "text"], ["1", text], ["2", "plain"], ["3", "more"]]
    assert read_rows(format_csv(rows)) == (rows, [])


@both_formats
def test_footer_setting_overrides_detection(serialize, tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 64)
    rows = [HEADER, *DATA, ["Total", "196", "", ""]]
    assert read_rows(serialize(rows)) == (rows[:-1], ["footer"])
    assert read_rows(serialize(rows), footer=0) == (rows, [])
    (path := tmp_path / "file").write_bytes(to_bytes(serialize([*rows, [], ["Source: log"], []])))
    assert read_rows(path.read_bytes(), footer=2) == (rows[:-1], [])
    for read in (read_batches, stream_table):
        assert [sum(map(len, read(str(path), footer=n))) for n in (2, 7, 99)] == [8, 3, 0]


def test_delimiter_is_recorded_with_evidence():
    with collect_inferences() as inferences:
        read_table(io.BytesIO(b"a;b\n1;2\n"), "x.csv")
    assert list(inferences) == [
        ("x.csv", "separator", "delimiter ';'", "2 of 2 rows have 2 fields")
    ]


def test_hidden_sheet_is_read_only_on_request():
    lookup = [["code", "n"], ["a", "1"]]
    content = format_workbook([HEADER, *DATA], lookup=lookup)
    assert read_rows(content) == ([HEADER, *DATA], ["sheet"])
    assert read_rows(content, sheet="lookup") == (lookup, [])
    with pytest.raises(ConfigurationError) as caught:
        read_rows(format_workbook([["Cover"]], data=[HEADER, *DATA]))
    assert caught.value.setting == "sheet"


def replace_dimension(workbook, reference):
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        pattern = rb'(?<=<dimension ref=")[^"]*'
        return make_zip(
            {x: re.sub(pattern, reference, archive.read(x)) for x in archive.namelist()}
        )


@pytest.mark.parametrize("reference", [b"1:9", b"A:D", b"A1", b"", b"$A$1:$D$9", b"A1:B2"])
def test_sheet_is_read_and_limited_whatever_its_dimension(reference):
    content = replace_dimension(format_workbook([HEADER, *DATA]), reference)
    assert read_rows(content)[0] == [HEADER, *DATA]
    distant = format_workbook([[""] * 16_000 + ["x"], *[[]] * 9999, ["y"]])
    with pytest.raises(LimitExceededError):
        read_rows(replace_dimension(distant, reference))


def test_partitioned_parquet_directory_keeps_its_columns(tmp_path):
    frame = pd.DataFrame({"n": [1, 2, 3], "label": ["0", "1", "1"], "site": ["a/b", "c", None]})
    frame.to_parquet(root := tmp_path / "run=1", partition_cols=["label", "site"])
    for name in ["_metadata", "_common_metadata", "_SUCCESS", "_started_17", "part.parquet.crc"]:
        (root / name).write_bytes(b"PAR1")
    file = TableFile(path=str(root))
    for tables in (read_table_files([file]), [batch for _, batch in stream_table_files(file)]):
        rows = concatenate_tables(tables).sort_by("n").to_pydict()
        assert rows == {"n": [1, 2, 3], "label": ["0", "1", "1"], "site": ["a/b", "c", None]}
    assert read_table_files([TableFile(path=f"{root}/label=0")])[0].column_names == ["n", "site"]
    assert read_table_files([TableFile(path=str(root), partition_columns=False)])[0].shape == (1, 1)


FIELDS = st.text("ab1,;|\"' \n\té-", max_size=10).map(lambda text: text if text.strip() else "")


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(FIELDS, st.integers(0, 999).map(str), FIELDS), min_size=1, max_size=12),
    st.sampled_from([*",;\t|", "jsonl", "xlsx"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([64, streams.BLOCK_BYTES]),
)
def test_generated_table_round_trips(records, file_format, quoting, newline, block_bytes):
    header = ["id", "title", "count", "text"]
    rows = [header, *([f"d{n}", *record] for n, record in enumerate(records))]
    if file_format == "jsonl":
        content = newline.join(json.dumps(dict(zip(header, x, strict=True))) for x in rows[1:])
    elif file_format == "xlsx":
        content = format_workbook(rows)
    else:
        content = format_csv(rows, delimiter=file_format, quoting=quoting, lineterminator=newline)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "BLOCK_BYTES", block_bytes)
        assert read_rows(content, "file")[0] == rows
