"""In a study, the true labels of U and of the test set affect only the scores."""

import numpy as np
import pandas as pd
import pytest
from studies import generate_documents, read_scores, run_study

from pusift.core.storage import read_arrays
from pusift.evaluate.cells import score_learners
from pusift.learn.build import build_learner
from pusift.split.task import GroundTruth

pytestmark = pytest.mark.slow

LEARNERS = ["spy+em", "rocchio+svmis", "auto"]
KINDS = ["text", "table"]


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    """Each kind twice: with the true labels, and with those of U and the test set flipped."""
    directory, rng = tmp_path_factory.mktemp("leak"), np.random.default_rng(0)
    text = pd.DataFrame(generate_documents(), columns=["text", "label"])
    text["label"] = text["label"] == "heart"
    table = pd.DataFrame(rng.normal(2 * text[["label"]], size=(len(text), 5))).add_prefix("x")
    datasets = {}
    for kind, rows in zip(KINDS, [text, table.assign(label=text["label"])], strict=True):
        p, u, test = rows[:40], rows[40::2], rows[41::2]
        for flip in False, True:
            roles = {
                "positive": p,
                "unlabeled": u.assign(label=u["label"] ^ flip),
                "test_positive": test[test["label"] ^ flip],
                "test_negative": test[~test["label"] ^ flip],
            }
            files = {role: f"{kind}-{flip}-{role}.csv" for role in roles}
            for role, role_rows in roles.items():
                role_rows.to_csv(directory / files[role], index=False)
            datasets[f"{kind}-{flip}"] = {"kind": kind, **files}
    study = {"datasets": datasets, "selectors": ["chi2"], "sizes": [40], "learners": LEARNERS}
    run_study(directory, study | {"estimates": False, "text": {"stemmer": "none"}}, "scores")
    return directory


def get_fold_directory(directory, kind, flip):
    return directory / f"results/tasks/{kind}-{flip}/{kind}-{flip}/given/seed0/full"


@pytest.mark.parametrize("kind", KINDS)
def test_flipped_labels_do_not_change_features_or_rankings(directory, kind):
    true, flipped = (get_fold_directory(directory, kind, flip) for flip in (False, True))
    rankings = [path.relative_to(true) for path in true.rglob("chi2*") if path.is_file()]
    assert rankings
    for name in "train.npz", "names.parquet", *rankings:
        assert (true / name).read_bytes() == (flipped / name).read_bytes()


@pytest.mark.parametrize("kind", KINDS)
def test_flipped_labels_mirror_confusion_matrix(directory, kind):
    scores = read_scores(directory).set_index(["dataset", "learner"])
    true, flipped = (scores.loc[f"{kind}-{flip}"].loc[LEARNERS] for flip in (False, True))
    assert (true["tp"] > true["fp"]).all()
    np.testing.assert_array_equal(true[["tp", "fp", "fn", "tn"]], flipped[["fp", "tp", "tn", "fn"]])
    assert true[["rn_size", "rounds", "kept"]].equals(flipped[["rn_size", "rounds", "kept"]])


def test_true_labels_of_u_affect_only_rn_purity(directory):
    train = read_arrays(get_fold_directory(directory, "text", False) / "train.npz")
    X, is_labeled = train["X"], train["labelled"]
    hidden = np.arange(len(is_labeled)) % 4 == 0
    first, second = (
        pd.DataFrame(
            score_learners(
                map(build_learner, LEARNERS), X, is_labeled, X, GroundTruth(is_labeled, truth), 0
            )
        )
        for truth in (is_labeled | hidden, is_labeled | ~hidden)
    )
    assert not first["rn_purity"].equals(second["rn_purity"])
    assert first.drop(columns="rn_purity").equals(second.drop(columns="rn_purity"))
