import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pusift.core.hashing import hash_name
from pusift.errors import ConfigurationError, InsufficientDataError, InvalidValueError
from pusift.split.examples import Examples, list_topics
from pusift.split.rows import ROW_SCHEMA
from pusift.split.sampling import get_given_task, sample_holdout_task, sample_topic_task
from pusift.split.settings import Split


def make_rows(rows):
    return pa.Table.from_pylist([{"digest": hash_name(r["id"])} | r for r in rows], ROW_SCHEMA)


def make_corpus(positives, negatives, **columns):
    return make_rows(
        {"id": str(i), "role": "labeled", "labels": ["yes" if i < positives else "no"]}
        | {name: value(i) for name, value in columns.items()}
        for i in range(positives + negatives)
    )


def sample_task(rows, seed=0, topic="yes", **split):
    (variant,) = Split(**split).get_variants().values()
    return sample_topic_task(Examples(rows), [topic], variant, seed)


def count_sizes(task):
    p, test = task.indices.is_labeled, task.truth.test
    return p.sum(), (~p).sum(), task.truth.train[~p].sum(), test.sum(), (~test).sum()


def test_default_sizes_use_corpus_class_prior():
    assert count_sizes(sample_task(make_corpus(2000, 18000))) == (539, 5700, 570, 600, 2500)
    assert count_sizes(sample_task(make_corpus(2000, 18000), hidden=0)) == (539, 5700, 0, 600, 2500)


def test_gamma_is_label_frequency():
    assert count_sizes(sample_task(make_corpus(1000, 2000), gamma=0.3)) == (
        210,
        1890,
        490,
        300,
        600,
    )


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(20, 900), st.integers(50, 900), st.integers(0, 9))
def test_small_corpus_scales_sizes_proportionally(positives, negatives, seed):
    task = sample_task(make_corpus(positives, negatives), seed)
    p, u, _, test_positive, test_negative = count_sizes(task)
    expected = task.scale * np.array([539, 5700, 600, 2500])
    np.testing.assert_allclose([p, u, test_positive, test_negative], expected, atol=2)
    assert task.truth.train[task.indices.is_labeled].all()
    indices = np.concatenate([task.indices.train, task.indices.test])
    assert len(set(indices)) == len(indices)


def test_sample_depends_on_seed_and_not_on_row_order():
    def sample_ids(rows, seed):
        return rows["id"].take(sample_task(rows, seed).indices.train).to_pylist()

    rows = make_corpus(100, 400)
    assert sample_ids(rows, 0) == sample_ids(
        rows.take(np.random.default_rng(0).permutation(500)), 0
    )
    assert sample_ids(rows, 0) != sample_ids(rows, 1)


def test_split_respects_groups_times_and_partitions():
    task = sample_task(make_corpus(300, 700, group=lambda i: str(i % 10)), gamma=0.5).indices
    assert not set(task.train % 10) & set(task.test % 10)

    rows = make_corpus(300, 700, time=lambda i: i % 100)
    task = sample_task(rows, gamma=0.5).indices
    holdout = sample_holdout_task(Examples(rows), task, 0).indices
    assert max(holdout.train % 100) < min(holdout.test % 100) <= max(task.train % 100)
    assert max(task.train % 100) < min(task.test % 100)

    rows = make_corpus(300, 700, part=lambda i: "train" if i % 4 else "test")
    assert set(sample_task(rows, gamma=0.5, keep=True).indices.test) == set(range(0, 1000, 4))


def test_duplicate_is_kept_in_p_before_u_and_test_set():
    roles = {"unlabeled": "abc", "positive": "a", "test_positive": "ad", "test_negative": "be"}
    rows = make_rows({"id": name, "role": role} for role, names in roles.items() for name in names)
    task = get_given_task(Examples(rows)).indices
    names = np.array(rows["id"].to_pylist())
    assert names[task.train[task.is_labeled]].tolist() == ["a"]
    assert sorted(names[task.train[~task.is_labeled]]) == ["b", "c"]
    assert sorted(names[task.test]) == ["d", "e"]
    assert sum(Examples(rows).count_duplicates().values()) == 3


def test_duplicates_share_their_labels():
    duplicates = make_rows({"id": str(i), "role": "labeled", "labels": ["no"]} for i in range(50))
    assert count_sizes(
        sample_task(pa.concat_tables([duplicates, make_corpus(50, 50)]), gamma=1)
    ) == (35, 35, 0, 15, 15)


def test_topic_ignores_case_and_unknown_topic_is_rejected():
    assert count_sizes(sample_task(make_corpus(50, 50), topic="YES")) == count_sizes(
        sample_task(make_corpus(50, 50))
    )
    with pytest.raises(ConfigurationError, match="'yes'"):
        sample_task(make_corpus(50, 50), topic="yess")


def make_partitioned_corpus(test_rows):
    train = make_corpus(200, 400, part=lambda i: "train").to_pylist()
    return make_rows([*train, *({"role": "labeled", "part": "test"} | row for row in test_rows)])


@pytest.mark.parametrize("split", [{}, {"gamma": 0.3}])
def test_test_partition_does_not_influence_p_and_u(split):
    balanced = [{"id": f"t{i}", "labels": ["no" if i % 2 else "yes"]} for i in range(100)]
    imbalanced = [{"id": f"u{i}", "labels": ["no" if i % 9 else "yes"]} for i in range(70)]
    relabelled_copies = [{"id": str(i), "labels": ["yes"]} for i in range(300, 400)]
    first, *others = (
        sample_task(make_partitioned_corpus(rows), keep=True, **split)
        for rows in (balanced, imbalanced, balanced + relabelled_copies)
    )
    for task in others:
        assert task.indices.train.tolist() == first.indices.train.tolist()
        assert task.indices.is_labeled.tolist() == first.indices.is_labeled.tolist()
        assert task.truth.train.tolist() == first.truth.train.tolist()


def test_groups_are_case_insensitive():
    rows = make_corpus(300, 700, group=lambda i: "abcdeABCDE"[i % 10])
    for seed in range(5):
        task = sample_task(rows, seed, gamma=0.5).indices
        assert not set(task.train % 5) & set(task.test % 5)


@pytest.mark.parametrize(
    ("rows", "keep", "error_type"),
    [
        (make_corpus(50, 0), False, InsufficientDataError),
        (make_partitioned_corpus([{"id": "t", "labels": ["yes"]}]), True, InsufficientDataError),
        (
            make_partitioned_corpus([{"id": "t", "labels": ["no"], "part": "holdout"}]),
            True,
            InvalidValueError,
        ),
    ],
)
def test_degenerate_split_is_rejected(rows, keep, error_type):
    with pytest.raises(error_type):
        sample_task(rows, keep=keep)


def test_single_unlabeled_example_is_rejected():
    rows = make_rows({"id": role, "role": role} for role in ("positive", "unlabeled"))
    with pytest.raises(InsufficientDataError) as raised:
        get_given_task(Examples(rows))
    assert raised.value.setting == "format"


def test_list_topics_omits_label_of_every_row():
    rows = make_rows({"id": name, "labels": ["World", name]} for name in ("Sport", "sport", "Arts"))
    assert list_topics(rows) == ["Arts", "sport"]
