import numpy as np
import pytest
from sklearn import metrics

from pusift.evaluate.metrics import compute_metrics


@pytest.mark.parametrize("seed", range(10))
def test_metrics_match_scikit_learn_with_tied_scores(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(80) < 0.3
    decision = np.round(rng.normal(size=80) + y, 1)
    actual = compute_metrics(decision, y)
    expected = metrics.precision_recall_fscore_support(y, decision > 0, average="binary")
    assert (actual["precision"], actual["recall"], actual["f1"]) == pytest.approx(expected[:3])
    assert actual["average_precision"] == pytest.approx(
        metrics.average_precision_score(y, decision)
    )


def test_all_positive_baseline_f1_for_test_set_of_kaboutari_et_al():
    actual = compute_metrics(np.ones(3100), np.arange(3100) < 600)
    assert actual["f1"] == pytest.approx(0.324, abs=5e-4)


def test_note_reports_absence_of_predicted_positives():
    actual = compute_metrics(-np.ones(4), np.arange(4) < 2)
    assert actual["note"] == "no test row was called positive"


def test_f1_is_omitted_without_positive_test_rows():
    assert "f1" not in compute_metrics(np.ones(4), np.zeros(4, bool))
