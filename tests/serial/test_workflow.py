import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from numpy.testing import assert_array_equal
from sklearn.metrics import average_precision_score
from studies import read_scores, run_study

from pusift.serial.panel.results import PanelResults

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"
FOLD = "results/tasks/cards/fraud/gamma=0.5/seed0/full"


@pytest.fixture(scope="module")
def study_directory(tmp_path_factory):
    """Run one study on both example data sets, and on a panel with half its frauds confirmed."""
    directory, datasets = tmp_path_factory.mktemp("serial"), {}
    for kind in "series", "panel":
        shutil.copy(*(EXAMPLES / kind).glob("*.csv"), directory)
        study = yaml.safe_load((EXAMPLES / kind / "study.yaml").read_text())
        datasets |= study["datasets"]
    rows = pd.read_csv(directory / "transactions.csv")
    rows["case"] = np.where((rows.fraud == 1) & (rows.index % 2 == 0), "x", "")
    rows.drop(columns="fraud").to_csv(directory / "marked.csv", index=False)
    datasets["marked"] = {"kind": "panel", "unlabeled": "marked.csv", "confirmed": "case"}
    datasets["cards"]["fraud_type"] = "category"
    run_study(directory, study | {"datasets": datasets, "learners": ["bagging"]})
    return directory


def test_study_writes_scores_and_report_sections_for_both_kinds(study_directory):
    scores = read_scores(study_directory).set_index("dataset")
    assert (scores.average_precision[["machines", "cards"]] > 0.85).all()
    assert scores.estimated["marked"]
    page = (study_directory / "results/report/index.html").read_text()
    for title in "Series: machines", "Panel: cards", "Panel: marked", "each type of fraud":
        assert title in page


def test_test_rows_are_later_than_training_rows(study_directory):
    for name, fold in [
        ("cards", FOLD),
        ("cards", FOLD.replace("full", "holdout")),
        ("marked", "results/tasks/marked/marked/given/seed0/holdout"),
    ]:
        members = pd.read_parquet(study_directory / fold / "members.parquet")
        rows = pd.read_parquet(study_directory / f"results/datasets/{name}/rows.parquet")
        times, is_test = rows.time.to_numpy()[members.row], members.set == "test"
        assert times[~is_test].max() < times[is_test].min()


def test_refitted_learner_reproduces_score_table(study_directory):
    results = PanelResults(study_directory / "results/datasets/cards", study_directory / FOLD)
    actual = average_precision_score(results.truth.test, results.rankings["learner"])
    expected = read_scores(study_directory).set_index("dataset").average_precision.cards
    assert actual == pytest.approx(expected)


def test_alarms_include_unlabeled_frauds(study_directory):
    alarms = pd.read_csv(study_directory / "results/datasets/marked/alarms.csv")
    alarms = alarms.query("known_fraud == 0")
    indices = alarms.id.str.removeprefix("marked.csv:").astype(int) - 1
    transactions = pd.read_csv(study_directory / "transactions.csv").iloc[indices]
    assert_array_equal(transactions[["card", "amount"]], alarms[["account", "value"]])
    assert transactions.fraud.mean() > 0.25
