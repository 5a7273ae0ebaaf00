"""Storage, validation and merging of document shards."""

import pytest

from pusift.core.storage import read_table
from pusift.errors import ConfigurationError, InsufficientDataError
from pusift.files.skipped import Skipped
from pusift.ingest.documents import Document, digest_text, write_documents
from pusift.ingest.merge import check_classes, check_sources, merge_rows


def write_shard(path, *records):
    write_documents(records, "labeled", path, path.with_suffix(".skipped"))
    return path


def test_document_table_round_trips(tmp_path):
    documents = [Document("f", "1", "café", ("a", "b"), "test", "g"), Document("f", "2", "x")]
    table = read_table(write_shard(tmp_path / "shard", *documents), Document._fields)
    table.validate(full=True)
    assert table.to_pylist() == [d._asdict() | {"labels": list(d.labels)} for d in documents]


def test_digest_ignores_case_and_punctuation():
    assert digest_text("Où, là") == digest_text("«OÙ – LÀ.»") != digest_text("ou la")


def test_merge_rows_deduplicates_ids_and_aligns_groups(tmp_path):
    shards = [write_shard(tmp_path / x, Document(f"{x}.csv", "1", "x", group=x)) for x in "ba"]
    rows = merge_rows(shards).select(["id", "group"])
    assert rows.to_pydict() == {"id": ["b.csv#1", "1"], "group": ["a", "a"]}


def test_merge_rows_rejects_counts_mixed_with_text(tmp_path):
    text = write_shard(tmp_path / "text", Document("a.csv", "1", "x"))
    counts = write_shard(tmp_path / "counts", Document("v.svm", "1", "1:1", counted=True))
    with pytest.raises(ConfigurationError, match=r"a\.csv") as caught:
        merge_rows([text, counts])
    assert caught.value.path == "v.svm"


def test_check_sources_rejects_source_without_documents(tmp_path):
    shard = write_shard(tmp_path / "shard", Skipped("flat/1", "1", "no label"))
    with pytest.raises(InsufficientDataError, match="no label: 1") as caught:
        check_sources(["flat"], [shard], [shard.with_suffix(".skipped")])
    assert (caught.value.path, caught.value.setting) == ("flat", "label")


def test_check_classes_requires_each_class_in_some_shard(tmp_path):
    shards = [write_shard(tmp_path / x, Document("f", "1", "x", (x,))) for x in ("Health", "space")]
    check_classes(["news"] * 2, [["health", "space"]] * 2, shards)
    with pytest.raises(ConfigurationError) as caught:
        check_classes(["news"] * 2, [["health", "spcae"]] * 2, shards)
    assert (caught.value.path, caught.value.value) == ("news", "spcae")
