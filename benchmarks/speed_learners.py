"""Compare the direct learners with pulearn's, from term counts to predictions on a test set.

pulearn's Elkan-Noto and nnPU require dense input, so those two are compared on 2,000 terms.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import Comparison, measure_function
from pulearn import BaggingPuClassifier, ElkanotoPuClassifier, NNPUClassifier
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from pusift.core.matrix import Array, to_count_matrix
from pusift.learn.build import build_learner
from pusift.learn.sample import Rows, Sample

_P_SIZE, _U_SIZE, _UNLABELED_POSITIVE_COUNT, _DOCUMENT_LENGTH = 500, 10_000, 500, 150
_IS_LABELED = np.arange(_P_SIZE + _U_SIZE) < _P_SIZE


def run_comparisons(data_directory: Path | None) -> Iterator[Comparison]:
    class_prior = _UNLABELED_POSITIVE_COUNT / _U_SIZE
    svm = LinearSVC(C=0.3, class_weight="balanced")
    bagging = partial(BaggingPuClassifier, svm, 20, max_samples=5 * _P_SIZE, oob_score=False)
    yield _compare_learner("bagging", {}, bagging, term_count=30_000, needs_dense=False)
    elkan_noto = partial(ElkanotoPuClassifier, LogisticRegression(C=10), hold_out_ratio=0.2)
    yield _compare_learner("elkan_noto", {}, elkan_noto, term_count=2000, needs_dense=True)
    nnpu = partial(NNPUClassifier, prior=class_prior, max_iter=100)
    settings = {"share": class_prior, "steps": 100}
    yield _compare_learner("nnpu", settings, nnpu, term_count=2000, needs_dense=True)


def _compare_learner(
    name: str,
    settings: dict[str, Any],
    build_baseline: Callable[[], Any],
    term_count: int,
    needs_dense: bool,
) -> Comparison:
    X_train, X_test = _generate_counts(term_count, seed=0), _generate_counts(term_count, seed=1)

    def run_pusift() -> Array:
        model = build_learner(name, {name: settings})(Sample(X_train, _IS_LABELED), 0)
        return model.decision(Rows(X_test))

    def run_baseline() -> Array:
        tf_idf = TfidfTransformer().fit(X_train)
        V_train, V_test = tf_idf.transform(X_train), tf_idf.transform(X_test)
        if needs_dense:
            V_train, V_test = V_train.toarray(), V_test.toarray()
        return build_baseline().fit(V_train, _IS_LABELED.astype(int)).predict(V_test)

    run_pusift()  # Load the compiled kernels before the fork.
    workload = f"{name}: {_P_SIZE} + {_U_SIZE:,} documents, {term_count:,} terms"
    return Comparison(
        workload, "pulearn", measure_function(run_pusift), measure_function(run_baseline), goal=2
    )


def _generate_counts(term_count: int, seed: int) -> sparse.csr_array:
    """Return Zipf-distributed counts. A positive draws a tenth of its tokens from 300 terms."""
    rng, frequencies = np.random.default_rng(seed), 1 / np.arange(10, term_count + 10)
    row_count, positive_count = _P_SIZE + _U_SIZE, _P_SIZE + _UNLABELED_POSITIVE_COUNT
    tokens = rng.choice(
        term_count, (row_count, _DOCUMENT_LENGTH), p=frequencies / frequencies.sum()
    )
    topic_tokens = tokens[:positive_count, : _DOCUMENT_LENGTH // 10]
    topic_tokens[:] = rng.integers(1000, 1300, topic_tokens.shape)
    coordinates = np.repeat(np.arange(row_count), _DOCUMENT_LENGTH), tokens.ravel()
    counts = sparse.coo_array((np.ones(tokens.size), coordinates), (row_count, term_count))
    return to_count_matrix(counts)
