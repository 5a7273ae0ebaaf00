"""The paper's grid through the workflow, against the scikit-learn script."""

import pandas as pd
import plain_study
import pytest
from agreement import STOP_LIST, compute_mean_differences, write_members
from studies import generate_documents, read_scores, run_study

pytestmark = pytest.mark.slow

SIZES = [100, 200, 300, 400]


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("a study")
    corpus = pd.DataFrame(generate_documents(count_per_topic=1500), columns=["text", "label"])
    corpus.assign(id="post" + corpus.index.astype(str)).to_csv(
        directory / "corpus.csv", index=False
    )
    posts = {"labeled": "corpus.csv", "topics": ["orbit"], "split": {"gamma": 0.7}}
    run_study(directory, {"datasets": {"posts": posts}, "sizes": SIZES})
    return directory


def test_every_cell_has_score_or_note(directory):
    scores = read_scores(directory)
    assert len(scores) == 4 * len(SIZES) * 15
    assert (scores.f1.notna() | scores.note.str.contains("RN is empty")).all()
    fitted = scores[scores.f1.notna()]
    assert (fitted.rn_size > 0).all()
    assert (fitted.rounds >= 1).all()
    assert fitted.kept.notna().equals(fitted.learner.str.endswith("svmis"))
    assert len(pd.read_csv(directory / "results/scores.csv")) == len(scores)
    assert "Roc-EM" in (directory / "results/report/index.html").read_text()


def test_scores_agree_with_scikit_learn_script(directory):
    inputs = plain_study.load_inputs(directory / "corpus.csv", write_members(directory), STOP_LIST)
    differences = compute_mean_differences(
        read_scores(directory), plain_study.run_study(*inputs, SIZES, cores=1)
    )
    assert len(differences) >= 9
    assert differences.max() < 0.02


def test_task_without_test_set_is_scored_by_estimates(tmp_path):
    texts = pd.DataFrame(generate_documents(count_per_topic=200), columns=["text", "label"])[
        ["text"]
    ]
    texts[:100].to_csv(tmp_path / "p.csv", index=False)
    texts[100:].to_csv(tmp_path / "u.csv", index=False)
    study = {"datasets": {"mine": {"positive": "p.csv", "unlabeled": "u.csv"}}, "sizes": "all"}
    run_study(tmp_path, study | {"selectors": "df", "learners": "Roc-EM"}, "--", "scores")
    (cell,) = read_scores(tmp_path).itertuples()
    assert cell.estimated
    assert cell.f1 > 0.7
