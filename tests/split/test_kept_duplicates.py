import pyarrow as pa
import pytest

from pusift.files.inferences import collect_inferences
from pusift.ingest.documents import digest_text
from pusift.ingest.duplicates import resolve_duplicates
from pusift.split.examples import Examples
from pusift.split.rows import ROW_SCHEMA
from pusift.split.sampling import get_given_task, sample_holdout_task, sample_topic_task


def build_rows(texts, roles, parts=None, labels=None):
    count = len(texts)
    columns = {
        "id": list(map(str, range(count))),
        "role": roles,
        "labels": labels or [[]] * count,
        "part": parts or [None] * count,
        "group": [None] * count,
        "time": [None] * count,
        "digest": list(map(digest_text, texts)),
    }
    return pa.table(columns, schema=ROW_SCHEMA).append_column("file", pa.repeat("a.csv", count))


def test_merge_is_recorded():
    rows = build_rows("aab", ["unlabeled"] * 3)
    for duplicates, expected_count, expected in ("merge", 2, ["duplicates"]), ("keep", 3, []):
        with collect_inferences() as inferences:
            assert len(Examples(resolve_duplicates(rows, duplicates))) == expected_count
        assert [inference.setting for inference in inferences] == expected


def test_keep_drops_test_copies_of_training_documents():
    roles = ["positive", *["unlabeled"] * 4, *["test_positive"] * 6]
    texts = "a" + "aabb" + "aaabcc"
    task = get_given_task(Examples(resolve_duplicates(build_rows(texts, roles), "keep"))).indices
    assert sorted(texts[row] for row in task.train) == list("aabb")
    assert [texts[row] for row in task.test] == list("cc")


@pytest.mark.parametrize("keep_partitions", [False, True])
def test_kept_copies_do_not_cross_a_split(keep_partitions):
    texts = [str(number % 40) for number in range(160)] + [str(n) for n in range(40, 60)]
    parts = ["train"] * 120 + ["test"] * 60
    labels = [["ab"[int(text) % 2]] for text in texts]
    rows = resolve_duplicates(build_rows(texts, ["labeled"] * 180, parts, labels), "keep")
    examples, split = Examples(rows), {"gamma": 0.5, "test_share": 0.3, "keep": keep_partitions}
    assert len(examples) == 140
    task = sample_topic_task(examples, ["a"], split, 0).indices
    for fold in task, sample_holdout_task(examples, task, 0).indices:
        assert {texts[row] for row in fold.train}.isdisjoint(texts[row] for row in fold.test)
