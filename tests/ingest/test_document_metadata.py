"""Selection of files, and the ids, labels, partitions and groups of their documents."""

import json
import tarfile

import pytest
from sources import make_tar, make_zip

from pusift.core.paths import COMPLETION_RECORDS


def test_ids_are_unique_and_relative_to_source(read_source):
    files = {
        "a/1.txt": "x",
        "b.csv": "text\nx\ny",
        "c.csv": "ID,text\n007,x",
        "d.csv": "id,text\n007,y",
    }
    expected = ["a/1.txt", "b.csv#1", "b.csv#2", "007", "data/d.csv#007"]
    assert [d.id for d in read_source(files)] == expected
    assert [d.id for d in read_source({}, "data/b.csv")] == ["1", "2"]
    assert [d.id for d in read_source({}, "data/a/1.txt")] == ["1.txt"]


@pytest.mark.parametrize(
    ("path", "globs", "ids"),
    [
        ("data/*/*.txt", None, ["a/1.txt"]),
        ("data/**/*.txt", None, ["a/1.txt", "a/b/3.txt", "c.zip/d/4.txt"]),
        ("data", "*.htm", ["a/2.htm"]),
        ("data/c.zip/d", None, ["d/4.txt"]),
        ("data/c.zip", ["e"], ["e/5"]),
    ],
)
def test_globs_select_files_and_archive_members(read_source, path, globs, ids):
    contents = dict.fromkeys(["a/1.txt", "a/2.htm", "a/b/3.txt"], "x")
    contents["c.zip"] = make_zip({"d/4.txt": "x", "e/5": "x"})
    assert [d.id for d in read_source(contents, path, files=globs)] == ids


def test_glob_excludes_study_output(read_source, tmp_path):
    COMPLETION_RECORDS.mkdir(parents=True)
    (tmp_path / "results/scores.csv").write_text("text\noutput\n")
    documents = read_source({"results/a.csv": "text\ninput\n"}, "**/*.csv")
    assert [d.text for d in documents] == ["input"]


def test_symbolic_link_cycle_is_not_followed(read_source, tmp_path):
    read_source({"a/1": "x"})
    (tmp_path / "data/a/parent").symlink_to(tmp_path / "data")
    assert len(read_source({})) == 1


def test_directories_provide_label_partition_and_group(read_source):
    names = ["top/x-train/alt.test/u1/1", "top/x-train/sci/u2/2", "top/x-test/sci/u1/3"]
    archive = make_tar(dict.fromkeys(names, "x"))
    documents = read_source({"c.tar": archive}, "data/c.tar", labeled=True, group=-1)
    assert [(*d.labels, d.part, d.group) for d in documents] == [
        ("alt.test", "train", "u1"),
        ("sci", "train", "u2"),
        ("sci", "test", "u1"),
    ]
    documents = read_source({}, "data/c.tar", labeled=True, label=4)
    assert [d.labels for d in documents] == [("u1",), ("u2",), ("u1",)]


def test_tar_links_yield_copies_with_their_own_labels(read_source):
    links = [("b/1", tarfile.LNKTYPE, "a/1"), ("c/1", tarfile.SYMTYPE, "../a/1")]
    links += [("c/2", tarfile.SYMTYPE, "../../outside")]
    *documents, skipped = read_source({"c.tar": make_tar({"a/1": "x"}, links)}, labeled=True)
    assert [(d.text, *d.labels) for d in documents] == [("x", "a"), ("x", "b"), ("x", "c")]
    assert skipped.reason == "broken link"


def test_columns_provide_label_partition_and_group(read_source):
    table = "title,summary,tags,Split,site\nA,one,x|y,Training,s\nB,two,z,TEST,t\nC,three,,test,t\n"
    settings = {"text": ["title", 2], "label_separator": "|", "group": "site"}
    first, second, third = read_source({"c.csv": table}, labeled=True, **settings)
    assert first[2:6] == ("A\none", ("x", "y"), "train", "s")
    assert second[2:6] == ("B\ntwo", ("z",), "test", "t")
    assert third.reason == "no label"
    assert [d.text for d in read_source({}, classes=["Z"], **settings)] == ["B\ntwo"]


def test_labels_are_normalized_to_nfc(read_source):
    documents = read_source({"cafe\u0301/1": "x", "tea/2": "y"}, labeled=True, classes="Caf\u00e9")
    assert [d.labels for d in documents] == [("caf\u00e9",)]


def test_list_values_yield_multiple_labels(read_source):
    files = {"a.jsonl": json.dumps({"text": "x", "labels": ["p", "q"]})}
    files["b.csv"] = "text,labels\nx,\"['p', 'q']\"\n"
    assert [d.labels for d in read_source(files, labeled=True)] == [("p", "q")] * 2
