"""Compare a pipeline of pusift's estimators with scikit-learn's, from strings to predictions."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from generate import generate_documents
from harness import Comparison, measure_function
from plain_study import find_rocchio_negatives, fit_iterative_svm
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.pipeline import make_pipeline
from speed_predict import build_vectorizer

import pusift

_TERM_COUNT = 2000


def run_comparisons(data_directory: Path | None) -> Iterator[Comparison]:
    yield from map(_compare_pipelines, [500, 50_000])


def _compare_pipelines(size: int) -> Comparison:
    """Fit on `size` texts, with half of one topic labeled, and predict `size` more."""
    batches = generate_documents(2 * size, topic_count=4, seed=1)
    rows = [row for batch in batches for row in batch.to_pylist()]
    train_texts, test_texts = ([row["text"] for row in half] for half in (rows[:size], rows[size:]))
    is_positive = np.array([row["label"] == "topic0" for row in rows[:size]])
    is_labeled = is_positive & (np.arange(size) % 2 == 0)

    def run_pusift() -> np.ndarray:
        selector = pusift.FeatureSelector("chi2", _TERM_COUNT)
        vectorizer = pusift.TextVectorizer(tokens="letters")
        pipeline = make_pipeline(vectorizer, selector, pusift.TwoStep())
        return pipeline.fit(train_texts, is_labeled).predict(test_texts)

    def run_baseline() -> np.ndarray:
        selector = SelectKBest(chi2, k=_TERM_COUNT)
        featurizer = make_pipeline(build_vectorizer(), selector, TfidfTransformer())
        V = featurizer.fit_transform(train_texts, is_labeled)
        is_negative = find_rocchio_negatives(V, is_labeled, ~is_labeled) & ~is_labeled
        _, svmis = fit_iterative_svm(V, is_labeled, is_negative)
        return svmis.predict(featurizer.transform(test_texts))

    run_pusift()  # Load the compiled kernels before the fork.
    workload = f"Estimators: stems, chi-squared and Roc-SVM on {size:,} + {size:,} texts"
    costs = measure_function(run_pusift, 2), measure_function(run_baseline, 2)
    return Comparison(workload, "scikit-learn", *costs, goal=2)
