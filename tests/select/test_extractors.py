import runpy
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, make_blobs, make_circles
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, normalize, scale

from pusift.core.paths import ROOT
from pusift.estimators.selectors import FeatureExtractor
from pusift.select.extract import lda, pca


def fit_extractor(method, size, X, y=None, **settings):
    return FeatureExtractor(method, size, settings=settings).fit(X, y)


def assert_close_up_to_sign(actual, expected, atol=1e-6):
    assert_allclose(actual * np.sign((actual * expected).sum(axis=0)), expected, atol=atol)


def assert_close_up_to_scale(actual, expected):
    assert_close_up_to_sign(scale(actual), scale(expected), atol=1e-5)


def compute_tf_idf(X):
    return normalize(X.toarray() * np.log(X.shape[0] / np.maximum((X > 0).sum(axis=0), 1)))


def test_pca_matches_scikit_learn(count_data, numeric_data):
    for X, vectors in (
        (count_data[0], compute_tf_idf(count_data[0])),
        (numeric_data[0], scale(numeric_data[0])),
    ):
        actual, expected = fit_extractor("pca", 5, X), PCA(5).fit(vectors)
        assert_close_up_to_sign(actual.transform(X), expected.transform(vectors), atol=1e-5)
        assert_allclose(actual.explained_variance_ratio_, expected.explained_variance_ratio_, 1e-5)


def test_pca_matches_scikit_learn_with_fewer_rows_than_columns():
    X = sparse.random_array((40, 300), density=0.1, format="csr", rng=0)
    actual, expected = fit_extractor("pca", "all", X[:30]), PCA(29).fit(X[:30].toarray())
    assert actual.n_components_ == 29
    assert_close_up_to_sign(actual.transform(X), expected.transform(X.toarray()))


def test_randomized_pca_approximates_exact_pca(monkeypatch):
    monkeypatch.setattr(pca, "_MAX_EXACT_DIMENSION", 10)
    X = sparse.random_array((300, 200), density=0.2, format="csr", rng=0) * 0.95 ** np.arange(200)
    actual, expected = fit_extractor("pca", 5, X), PCA(5, svd_solver="full").fit(X.toarray())
    assert_close_up_to_sign(actual.transform(X), expected.transform(X.toarray()), atol=1e-3)
    assert_allclose(actual.explained_variance_ratio_, expected.explained_variance_ratio_, 1e-6)


@pytest.mark.parametrize("method", ["pca", "lda", "kernel_pca", "poly_lda", "clusters"])
def test_extractor_does_not_densify_sparse_input(method):
    X = sparse.random_array((2100, 30_000), density=3e-4, format="csr", rng=0)
    settings = {"landmarks": 100} if "_" in method else {}
    tracemalloc.start()
    fit_extractor(method, 3, X, np.arange(2100) % 2, **settings).transform(X)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 2100 * 30_000 * 8 / 10


def test_lda_on_iris_matches_mass_lda():
    X, y = load_iris(return_X_y=True)
    mass_weights = [
        [0.8293776, 1.5344731, -2.2012117, -2.8104603],
        [-0.0241021, -2.1645212, 0.9319212, -2.8391879],
    ]
    actual = fit_extractor("lda", 4, X, y, scale=False)
    assert_close_up_to_sign(actual.components_.T, np.transpose(mass_weights))
    assert_allclose(actual.explained_variance_ratio_, [0.991213, 0.008787], atol=1e-6)
    assert_close_up_to_sign(fit_extractor("lda", 4, X, y).transform(X), actual.transform(X))
    classifier = make_pipeline(actual, NearestCentroid()).fit(X, y)
    assert (classifier.predict(X) == y).sum() == 147


def test_iris_example_prints_explained_variance_ratios(capsys):
    runpy.run_path(str(ROOT / "examples" / "iris_lda.py"))
    assert "Proportion of trace: [0.9912 0.0088]" in capsys.readouterr().out


def test_lda_ignores_collinear_and_constant_columns(numeric_data, class_count):
    X, y = numeric_data
    expected = LinearDiscriminantAnalysis().fit_transform(X, y)
    X = np.c_[X, X[:, 0] + X[:, 1], np.ones(len(X))]
    actual = fit_extractor("lda", "all", X, y).transform(X)
    assert actual.shape[1] == class_count - 1
    assert_close_up_to_scale(actual, expected)


@pytest.mark.parametrize("max_exact_columns", [10, 2000])
@pytest.mark.parametrize("class_count", [2])
def test_two_class_lda_matches_ridge_regression(count_data, max_exact_columns, monkeypatch):
    monkeypatch.setattr(lda, "_MAX_EXACT_COLUMNS", max_exact_columns)
    X, y = count_data
    vectors = compute_tf_idf(X)
    expected = Ridge(10 * vectors.var(axis=0).sum()).fit(vectors, y).predict(vectors)
    assert_close_up_to_scale(fit_extractor("lda", 1, X, y).transform(X), expected[:, None])


@pytest.mark.parametrize(("method", "kernel"), [("kernel_pca", "rbf"), ("poly_pca", "poly")])
def test_kernel_pca_is_exact_when_all_rows_are_landmarks(method, kernel, count_data, numeric_data):
    for X in count_data[0] / 2, scale(numeric_data[0]):
        actual = fit_extractor(method, 4, X[:150], scale=False, gamma=0.05)
        expected = KernelPCA(4, kernel=kernel, gamma=0.05, degree=2).fit(X[:150].astype(float))
        assert_close_up_to_sign(actual.transform(X), expected.transform(X.astype(float)))


def test_nystrom_kernel_pca_approximates_exact_kernel_pca():
    X, _ = make_blobs(400, 3, centers=4, random_state=0)
    actual = fit_extractor("kernel_pca", 2, X, landmarks=100).transform(X)
    assert_close_up_to_sign(actual, KernelPCA(2, kernel="rbf").fit_transform(scale(X)), atol=1e-3)


def test_polynomial_lda_matches_lda_on_polynomial_features(numeric_data):
    X, y = numeric_data[0][:, :4], numeric_data[1]
    expected = LinearDiscriminantAnalysis().fit_transform(PolynomialFeatures().fit_transform(X), y)
    assert_close_up_to_scale(fit_extractor("poly_lda", 2, X, y, ridge=0).transform(X), expected)


def test_kernel_lda_solves_generalized_eigenproblem(numeric_data, class_count):
    X, y = numeric_data
    centering = np.eye(200) - 1 / 200
    K = centering @ np.exp(-cdist(scale(X), scale(X), "sqeuclidean") / 8) @ centering
    class_averaging = (y[:, None] == y) / np.bincount(y)[y]
    values, vectors = linalg.eig(class_averaging @ K, K + 10 * K.trace() / 200 * np.eye(200))
    expected = K @ vectors[:, np.argsort(-values.real)[: class_count - 1]].real
    assert_close_up_to_scale(fit_extractor("kernel_lda", 5, X, y).transform(X), expected)


def test_only_kernel_lda_separates_concentric_circles():
    X, y = make_circles(200, noise=0.08, factor=0.4, random_state=0)
    for method, min_auc, max_auc in (
        ("lda", 0.3, 0.7),
        ("kernel_lda", 0.99, 1),
        ("poly_lda", 0.99, 1),
    ):
        classifier = make_pipeline(FeatureExtractor(method), NearestCentroid())
        assert min_auc <= roc_auc_score(y, cross_val_predict(classifier, X, y, cv=2)) <= max_auc


def test_clusters_encode_centroids_in_descending_order_of_size():
    X, labels = make_blobs([30, 60, 45], centers=[[0, 0], [20, 0], [0, 20]], random_state=0)
    membership = labels[:, None] == [1, 2, 0]
    centroids = [scale(X)[is_member].mean(axis=0) for is_member in membership.T]
    assert_allclose(fit_extractor("clusters", 3, X).transform(X), cdist(scale(X), centroids))
    assert (fit_extractor("clusters", 3, X, encoding="membership").transform(X) == membership).all()
    assert fit_extractor("clusters", 10, np.tile(X[:4], (5, 1))).n_components_ == 4
