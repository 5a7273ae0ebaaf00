"""Measure `auto`'s F1 and estimated positive count, against pulearn and a supervised oracle."""

import argparse
import json
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from pulearn import BaggingPuClassifier, ElkanotoPuClassifier
from quality_tasks import Task, generate_tasks
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve, precision_score, recall_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

from pusift.core.hashing import digest_buffers
from pusift.core.matrix import Array, get_buffers
from pusift.core.progress import track_progress
from pusift.learn import prior
from pusift.learn.auto.fit import fit_auto
from pusift.learn.build import build_learner
from pusift.learn.direct.methods import DIRECT_LEARNERS
from pusift.learn.direct.settings import AutoSettings
from pusift.learn.sample import Rows, Sample

ORACLE_NAME = "supervised oracle"
COUNT_ERROR = "Relative error of the count"


def predict_with_baselines(task: Task) -> Iterator[tuple[str, Array]]:
    """Yield each baseline's name and test predictions. All are fitted on sublinear tf-idf."""
    tf_idf, s = TfidfTransformer(sublinear_tf=True), task.is_labeled * 1
    X, X_test = tf_idf.fit_transform(task.X_train), tf_idf.transform(task.X_test)
    svm = LinearSVC(random_state=0)
    scores = cross_val_predict(svm, X, task.y_train, method="decision_function")
    precision, recall, thresholds = precision_recall_curve(task.y_train, scores)
    best_threshold = thresholds[np.nanargmax(precision * recall / (precision + recall))]
    yield ORACLE_NAME, svm.fit(X, task.y_train).decision_function(X_test) >= best_threshold

    for c in 0.01, 0.1, 1:
        base = LinearSVC(C=c, class_weight="balanced", random_state=0)
        for name, draw_count in ("|P|", s.sum()), ("5|P|", 5 * s.sum()), ("|U|", len(s)):
            bag_size = int(min(draw_count, len(s) - s.sum()))
            model = BaggingPuClassifier(base, max_samples=bag_size, oob_score=False, random_state=0)
            yield f"pulearn bagging, C = {c}, {name} draws", model.fit(X, s).predict(X_test) == 1
    # pulearn's Elkan-Noto rejects sparse input, so it gets row indices that the pipeline resolves.
    for c in 1, 10, 100:
        row_lookup = FunctionTransformer(lambda indices: X[indices.ravel().astype(int)])
        model = ElkanotoPuClassifier(make_pipeline(row_lookup, LogisticRegression(C=c)), 0.2, 0)
        model.fit(np.arange(len(s))[:, None], s)
        g = model.estimator[-1].predict_proba(X_test)[:, 1]
        yield f"pulearn Elkan-Noto, C = {c}", g / model.c > 0.5


def score_baselines(task: Task, cache_directory: Path) -> dict[str, float]:
    """Return each baseline's test F1. It is cached on disk: slow, and independent of pusift."""
    digest = digest_buffers([*get_buffers(task.X_train), *get_buffers(task.X_test)])
    cache_path = cache_directory / f"baselines-{digest}.json"
    if not cache_path.exists():
        scores = {name: f1_score(task.y_test, y) for name, y in predict_with_baselines(task)}
        cache_path.write_text(json.dumps(scores))
    return json.loads(cache_path.read_text())


def evaluate_task(task: Task, seed: int, cache_directory: Path) -> dict[tuple[str, str], float]:
    """Return the metrics of `task`, keyed by metric and by method or quantity."""
    sample, test_rows = Sample(task.X_train, task.is_labeled), Rows(task.X_test)
    models = {name: build_learner(name)(sample, seed) for name in DIRECT_LEARNERS if name != "auto"}
    models["auto"] = fit_auto(sample, AutoSettings(), seed)
    f1 = {name: f1_score(task.y_test, m.decision(test_rows) > 0) for name, m in models.items()}
    f1 |= score_baselines(task, cache_directory)
    metrics = {("Test F1", name): value for name, value in f1.items()}

    assessment, y_unlabeled = models["auto"].assessment, task.y_train[~task.is_labeled]
    scores = prior.compute_out_of_fold_scores(sample, seed)
    estimators = prior.levelling_curve, prior.best_bin, prior.elkan_noto
    counts = {estimator.__name__: estimator(*scores) * len(y_unlabeled) for estimator in estimators}
    for name, count in (counts | {"auto": assessment.positives.value}).items():
        metrics[COUNT_ERROR, name] = abs(count / y_unlabeled.sum() - 1)
    for name, actual in [
        ("positives", y_unlabeled.sum()),
        ("precision", precision_score(y_unlabeled, assessment.positive, zero_division=0)),
        ("recall", recall_score(y_unlabeled, assessment.positive)),
    ]:
        interval = getattr(assessment, name)
        metrics["Coverage of the 90% interval", name] = interval.lower <= actual <= interval.upper

    null_task = task.drop_unlabeled_positives()
    null_sample = Sample(null_task.X_train, null_task.is_labeled)
    assessment = fit_auto(null_sample, AutoSettings(), seed).assessment
    metrics["U without positives", "false positives"] = assessment.positive.sum()
    metrics["U without positives", "false positive rate"] = assessment.positive.mean()
    metrics["U without positives", "warning rate"] = assessment.verdict != "ok"
    return metrics


def print_summary(results: pd.DataFrame) -> None:
    means = results.groupby("corpus", sort=False).mean().T
    print(means.assign(mean=results.mean(), median=results.median()).round(3).to_string())
    print(results[COUNT_ERROR].groupby("labeled_count").mean().round(3).to_string())
    f1 = results["Test F1"].mean()
    best_baseline = f1.filter(like="pulearn").idxmax()
    gap_fraction = (f1["auto"] - f1[best_baseline]) / (f1[ORACLE_NAME] - f1[best_baseline])
    print(
        f"Over {len(results)} tasks, auto closes {gap_fraction:.0%} of the gap "
        f"from {best_baseline} to the {ORACLE_NAME}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a directory of public data sets")
    parser.add_argument("--topics", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--seeds", type=int, default=2, help="number of random splits per topic")
    parser.add_argument("--cache", type=Path, default=Path("results/quality"))
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = {}
    for seed in track_progress(range(options.seeds), "seeds", options.seeds):
        for task in generate_tasks(options.data, options.cache, options.topics == "held-out", seed):
            key = task.corpus, task.topic, task.is_labeled.sum(), seed
            rows[key] = evaluate_task(task, seed, options.cache)
    index_names = ["corpus", "topic", "labeled_count", "seed"]
    results = pd.DataFrame(rows).T.astype(float).rename_axis(index_names)
    results.to_csv(options.cache / f"{options.topics}.csv")
    print_summary(results)


if __name__ == "__main__":
    main()
