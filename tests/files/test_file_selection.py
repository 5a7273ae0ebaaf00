"""The files and archive members that a path selects."""

import gzip
import tarfile

import pytest
from sources import FRAME, make_tar, make_zip, serialize_with, write_files

from pusift.errors import FileAccessError, LimitExceededError
from pusift.files import streams
from pusift.files.archives import iter_files
from pusift.files.discovery import find_files
from pusift.files.tables import read_table

CSV = FRAME.to_csv(index=False)
MEMBERS = dict.fromkeys(["train/a.csv", "train/b.csv", "test/c.csv", "train/._a.csv"], CSV)


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    names = ["a/b.csv", "a.csv", "a-b.csv", ".ipynb_checkpoints/a.csv", "Thumbs.db", "~$a.xlsx"]
    write_files("data", dict.fromkeys(names, CSV))
    archives = {
        "many.zip": make_zip(MEMBERS),
        "many.tgz": gzip.compress(make_tar(MEMBERS)),
        "one.zip": make_zip({"a.csv": CSV, "README": "notes"}),
        "sheet.xlsx": serialize_with(FRAME.to_excel, index=False),
    }
    write_files(".", archives)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("./data/a.csv", ["./data/a.csv"]),
        ("./data/", ["data/a-b.csv", "data/a.csv", "data/a/b.csv"]),
        ("data/*", ["data/a-b.csv", "data/a.csv"]),
        ("**/b.csv", ["data/a/b.csv"]),
        ("many.zip/train/*.csv", ["many.zip/train/*.csv"]),
        ("many.*/test", ["many.tgz/test", "many.zip/test"]),
    ],
)
def test_find_files_returns_sorted_paths_without_ignored_files(path, expected):
    assert find_files(path) == expected


def test_find_files_expands_home_directory(tmp_path):
    assert find_files("~/data/a.csv") == find_files("~/data/?.csv") == [f"{tmp_path}/data/a.csv"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("data/a", ["data/a/b.csv"]),
        ("many.zip", ["many.zip/train/a.csv", "many.zip/train/b.csv", "many.zip/test/c.csv"]),
        ("many.tgz/train/*.csv", ["many.tgz/train/a.csv", "many.tgz/train/b.csv"]),
        ("./many.tgz/test/c.csv", ["./many.tgz/test/c.csv"]),
        ("one.zip", ["one.zip"]),
        ("sheet.xlsx", ["sheet.xlsx"]),
    ],
)
def test_iter_files_yields_readable_streams(path, expected):
    tables = {name: read_table(stream, name).to_pydict() for name, stream in iter_files(path)}
    assert list(tables) == expected
    assert all(table == FRAME.to_dict("list") for table in tables.values())


def test_iter_files_suggests_closest_member():
    with pytest.raises(FileAccessError, match=r"'test/c\.csv'") as caught:
        list(iter_files("many.zip/test/c.tsv"))
    assert caught.value.path == "many.zip/test/c.tsv"


def test_iter_files_rejects_broken_link():
    write_files(".", {"links.tar": make_tar({}, [("a.csv", tarfile.SYMTYPE, "missing.csv")])})
    with pytest.raises(FileAccessError) as caught:
        list(iter_files("links.tar"))
    assert caught.value.path == "links.tar"


@pytest.mark.parametrize("path", ["large.zip", "large.zip/a.csv"])
def test_expansion_of_zip_members_is_limited(path, monkeypatch):
    monkeypatch.setattr(streams, "MAX_UNCHECKED_BYTES", streams.MIB)
    write_files(".", {"large.zip": make_zip({"a.csv": "\n" * 2 * streams.MIB})})
    with pytest.raises(LimitExceededError):
        for name, stream in iter_files(path):
            read_table(stream, name)
