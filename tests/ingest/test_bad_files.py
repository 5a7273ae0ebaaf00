"""Unusable, corrupt and ambiguous input files."""

import gzip
import subprocess
import sys
import tarfile

import pytest
from sources import FILES, count_reasons, get_attributes, make_tar, make_warc, make_zip

from pusift.errors import (
    ColumnError,
    CorruptFileError,
    FileAccessError,
    InvalidValueError,
    LimitExceededError,
)

WARC = gzip.decompress(make_warc({"http://x/": "word " * 9}))


def make_zip_with_corrupt_member():
    content = bytearray(make_zip({"a/1": "word " * 99}))
    data_offset = 30 + len("a/1")  # after the local file header and the member name
    content[data_offset + 1] ^= 1
    return bytes(content)


def test_skipped_records_have_reasons(read_source):
    files = {
        "a/1": "kept",
        "b/2": " \n",
        "b/3": "<html><script>x</script>",
        "b/4": bytes(range(256)),
        "b/5": "x" * 2000,
        "b/6.docx": make_zip({"[Content_Types].xml": ""}),
        "b/7.csv": "",
        "README": "outside every class directory",
    }
    reasons = count_reasons(read_source(files, labeled=True, max_megabytes=0.001))
    assert reasons == {"empty": 3, "binary": 2, "too large": 1, "no label": 1}


@pytest.mark.parametrize(
    ("name", "content", "member"),
    [
        pytest.param("c.zip", make_zip(FILES)[:-40], "", id="truncated zip"),
        pytest.param("c.zip", make_zip_with_corrupt_member(), "/a/1", id="corrupt zip member"),
        pytest.param("c.tar", make_tar(FILES)[:1024], "", id="tar truncated after a member"),
        pytest.param("c.tar", make_tar(FILES)[:520], "/food/0", id="truncated tar member"),
        pytest.param("c.tgz", gzip.compress(make_tar(FILES))[:-60], "", id="truncated gzip"),
        pytest.param("c.warc", WARC[:-20], "", id="truncated WARC body"),
        pytest.param("c.warc", WARC[:40], "", id="truncated WARC header"),
    ],
)
def test_corrupt_file_error_has_path(read_source, name, content, member):
    with pytest.raises(CorruptFileError) as caught:
        read_source({name: content}, labeled=True)
    assert caught.value.path in (f"data/{name}", f"data/{name}{member}")


@pytest.mark.parametrize(
    ("content", "setting", "names"),
    [
        ("question,answer\nwhere is my parcel,it left us last week\n", "text", "question, answer"),
        ("text,kind\na,b\n", "label", "text, kind"),
        ("title,notes\nMs,it came a week late\n", "text", "'notes'"),
        ("".join(f"Refund please, parcel {x} came late\n" for x in "abcdef"), "text", "lines"),
    ],
    ids=["ambiguous text", "no label", "longer text elsewhere", "prose with one comma per line"],
)
def test_undetectable_column_raises_column_error(read_source, content, setting, names):
    with pytest.raises(ColumnError, match=names) as caught:
        read_source({"c.csv": content}, labeled=True)
    assert (caught.value.path, caught.value.setting) == ("data/c.csv", setting)
    assert f"Set `{setting}` to" in str(caught.value)


def test_mistyped_column_of_single_file_raises_column_error(read_source):
    with pytest.raises(ColumnError) as caught:
        read_source({"c.txt": "n\tremark\n1\ta\n2\tb"}, "data/c.txt", text="remrk")
    assert caught.value.column == "remrk"


@pytest.mark.parametrize(
    ("name", "content", "settings", "expected"),
    [
        ("c.svm", "1 1:2\n1 1:-2\n", {}, {"line": 2}),
        ("c.csv", "text,class,fold\na,x,test\nb,y,7\n", {"part": "fold"}, {"row": 2, "value": "7"}),
    ],
    ids=["negative count", "unknown partition"],
)
def test_invalid_value_error_has_location(read_source, name, content, settings, expected):
    with pytest.raises(InvalidValueError) as caught:
        read_source({name: content}, labeled=True, **settings)
    assert get_attributes(caught.value, expected) == expected


def test_missing_path_raises_file_access_error(read_source):
    with pytest.raises(FileAccessError, match="'food'") as caught:
        read_source(FILES, "data/fod")
    assert caught.value.path == "data/fod"
    with pytest.raises(FileAccessError) as caught:
        read_source({}, "data/*.csv")
    assert caught.value.path == "data/*.csv"


def test_archive_nesting_is_limited(read_source):
    content = make_zip({"b.zip": make_zip({"c.zip": make_zip({"d.zip": make_zip(FILES)})})})
    with pytest.raises(LimitExceededError) as caught:
        read_source({"a.zip": content}, labeled=True)
    assert caught.value.path == "data/a.zip/b.zip/c.zip/d.zip"


@pytest.mark.slow
def test_decompression_bombs_are_rejected_within_memory_limit(tmp_path):
    newlines = gzip.compress(b"\n" * (1 << 24))
    header = tarfile.TarInfo("a/1")
    header.size = 1 << 34
    (tmp_path / "a.tar.gz").write_bytes(gzip.compress(header.tobuf()) + newlines * 1024)
    (tmp_path / "b.zip").write_bytes(make_zip({f"{i}.gz": newlines * 3 for i in range(400)}))
    script = """
import resource, sys
from pusift.errors import LimitExceededError
from pusift.ingest.read import read_documents
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
for path in sys.argv[1:]:
    try:
        list(read_documents(path))
    except LimitExceededError as error:
        print(error.path)
"""
    paths = list(map(str, tmp_path.iterdir()))
    output = subprocess.check_output([sys.executable, "-c", script, *paths], text=True)
    assert output.splitlines() == paths


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("metadata.json", '{"created": 2024, "count": 1}'),
        ("dataset_info.json", '{"title": "Notes", "description": "The notes of our help desk"}'),
        ("a.txt.meta.json", '{"files": [{"size": 1}], "users": [{"size": 2}]}'),
        ("metadata.csv", "filename,title\na.txt,The first of the notes\nb.txt,The second one\n"),
        ("sizes.csv", "width,height\n1,2\n3,4\n"),
    ],
)
def test_sidecar_among_documents_is_skipped(read_source, name, content):
    files = {"a.txt": "kept", name: content}
    for path in "data/set", "data/set.zip":
        contents = {f"set/{key}": value for key, value in files.items()}
        records = read_source(contents | {"set.zip": make_zip(files)}, path)
        assert {record.id: record[2] for record in records} == {
            "a.txt": "kept",
            name: "metadata file",
        }


def test_table_of_documents_is_not_a_sidecar(read_source):
    records = read_source({"a.txt": "kept", "metadata.csv": "file,text\nx,also kept\n"})
    assert [record.text for record in records] == ["kept", "also kept"]
    with pytest.raises(ColumnError) as caught:
        read_source({"b.csv": "n,remark\n1,it came a week late\n"}, text="text")
    assert caught.value.path == "data/b.csv"


def test_lone_table_without_text_column_raises_column_error(read_source):
    with pytest.raises(ColumnError) as caught:
        read_source({"sizes.csv": "width,height\n1,2\n3,4\n"})
    assert (caught.value.path, caught.value.setting) == ("data/sizes.csv", "text")
