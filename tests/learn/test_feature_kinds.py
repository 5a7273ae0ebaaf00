"""Learners follow the declared `column_kinds`, not the storage format."""

import numpy as np
import pytest
from samples import make_scar_sample
from scipy import sparse
from sklearn.metrics import f1_score

from pusift.core.features import FeatureKind
from pusift.core.matrix import to_count_matrix
from pusift.errors import CannotFit
from pusift.learn.build import build_learner
from pusift.learn.direct.methods import DIRECT_LEARNERS
from pusift.learn.folds import subsample_per_class
from pusift.learn.preprocessing import Standardizer, TfIdf
from pusift.learn.sample import Rows, Sample


@pytest.fixture
def mixed():
    """A sample with interleaved counts, numeric and embedding columns, and its true labels."""
    rng = np.random.default_rng(1)
    sample, y_true = make_scar_sample("counts")
    numeric = (rng.normal(size=(len(y_true), 8)) + 1.5 * y_true[:, None]) * np.geomspace(1, 1e4, 8)
    kinds = np.repeat([FeatureKind.COUNTS, FeatureKind.NUMERIC, FeatureKind.EMBEDDING], [200, 4, 4])
    order = rng.permutation(len(kinds))
    X = to_count_matrix(np.hstack([sample.X.toarray(), numeric])[:, order])
    return Sample(X, sample.labelled, kinds[order]), y_true


def test_mixed_matrix_is_preprocessed_by_kind_in_column_order(mixed):
    sample, _ = mixed
    is_count = sample.column_kinds == FeatureKind.COUNTS
    counts, numeric = sample.X[:, is_count], sample.X[:, ~is_count].toarray().astype(float)
    assert isinstance(sample.vectors, sparse.csr_array) and sample.vectors.dtype == np.float32
    actual, tf_idf = sample.vectors.toarray(), TfIdf.fit(counts).transform(counts)
    np.testing.assert_array_equal(actual[:, is_count], tf_idf.toarray())
    expected = Standardizer.fit(numeric).transform(numeric)
    np.testing.assert_allclose(actual[:, ~is_count], expected, rtol=1e-6)


@pytest.mark.parametrize(
    "name", ["rocchio+svmis", "cosine_rocchio+isvm", *(n for n in DIRECT_LEARNERS if n != "auto")]
)
def test_linear_learner_fits_a_mixed_matrix(mixed, name):
    sample, y_true = mixed
    assert f1_score(y_true, build_learner(name)(sample, 0).decision(Rows(sample.X)) > 0) > 0.8


@pytest.mark.parametrize(
    "name", ["nb+isvm", "spy+isvm", "1dnf+isvm", "rocchio+em", "auto", "bagging"]
)
def test_single_kind_method_raises_cannot_fit_on_a_mixed_matrix(mixed, name):
    with pytest.raises(CannotFit, match="mixed"):
        build_learner(name, {"bagging": {"base": "trees"}})(mixed[0], 0)


@pytest.mark.parametrize("kind", [FeatureKind.NUMERIC, FeatureKind.EMBEDDING])
@pytest.mark.parametrize("name", ["nb+em", "1dnf+isvm", "cosine_rocchio+svmis", "nnpu", "auto"])
def test_csr_declared_as_non_counts_gives_the_scores_of_the_dense_matrix(name, kind):
    dense, _ = make_scar_sample("numeric", row_count=400)
    X = sparse.csr_array(dense.X)
    actual = build_learner(name)(Sample(X, dense.labelled, np.full(8, kind)), 0).decision(Rows(X))
    np.testing.assert_array_equal(actual, build_learner(name)(dense, 0).decision(dense))


def test_row_subset_keeps_column_kinds(mixed):
    sample, _ = mixed
    subset, is_kept = subsample_per_class(sample, 50, np.random.default_rng(0))
    assert subset.X.shape[0] == is_kept.sum() == 100
    np.testing.assert_array_equal(subset.column_kinds, sample.column_kinds)


def test_sample_rejects_dense_counts():
    with pytest.raises(ValueError, match="column_kinds"):
        Sample(np.eye(2), [True, False], np.full(2, FeatureKind.COUNTS))
