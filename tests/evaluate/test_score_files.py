"""The files in which scores are stored."""

import csv

import pytest

from pusift.core.spreadsheet import write_csv
from pusift.core.storage import FORMAT_VERSION, read_table, write_table
from pusift.errors import FormatVersionError
from pusift.evaluate.store import CellStore


def test_cell_store_ignores_only_truncated_line(tmp_path):
    path = tmp_path / "cells.jsonl"
    CellStore(path).add_cell("first", {"f1": 0.5})
    CellStore(path).add_cell("second", {"f1": 0.6})
    path.write_bytes(path.read_bytes()[:-4])
    CellStore(path).add_cell("third", {"f1": 0.7})
    assert CellStore(path).cells == {"first": {"f1": 0.5}, "third": {"f1": 0.7}}


def test_write_csv_escapes_spreadsheet_formulas(tmp_path):
    write_csv(tmp_path / "a.csv", ["task"], [["=1+1"], ["@x"], ["-2+3"], ["-1"], [-1.5]])
    rows = list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))
    assert rows[1:] == [["'=1+1"], ["'@x"], ["'-2+3"], ["-1"], ["-1.5"]]


def test_read_table_rejects_newer_format_version(tmp_path, monkeypatch):
    path = tmp_path / "scores.parquet"
    with monkeypatch.context() as patch:
        patch.setattr("pusift.core.storage.FORMAT_VERSION", FORMAT_VERSION + 1)
        write_table(path, {"f1": [0.5]})
    with pytest.raises(FormatVersionError) as error:
        read_table(path)
    assert error.value.path == str(path)
