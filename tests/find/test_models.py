"""Saved models, and the calibration of the learners that `--learner` names."""

import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score
from studies import generate_documents

from pusift import TextVectorizer, load_model
from pusift.core.interval import Interval
from pusift.errors import CorruptFileError, FormatVersionError
from pusift.find import serialization
from pusift.find.calibrated import fit_calibrated
from pusift.find.explain import list_top_contributions
from pusift.learn.direct.methods import DIRECT_LEARNERS
from pusift.learn.sample import Rows, Sample

STORED_MODEL = Path(__file__).parents[1] / "compatibility/format-1/models/text-auto"
TEXTS, TOPICS = zip(*generate_documents(), strict=True)
IS_POSITIVE, IS_LABELED = np.array(TOPICS) == "heart", np.arange(len(TEXTS)) < 50
MATRICES = {
    "counts": TextVectorizer(stemmer=None).fit_transform(TEXTS),
    "numeric": np.random.default_rng(0).normal(2 * IS_POSITIVE[:, None], size=(len(TEXTS), 3)),
}


@pytest.mark.parametrize("feature_kind", MATRICES)
@pytest.mark.parametrize("learner", ["rocchio+em", "spy+svmis", *DIRECT_LEARNERS])
def test_every_learner_is_calibrated_explained_and_serialized(learner, feature_kind, tmp_path):
    X = MATRICES[feature_kind]
    model = fit_calibrated(learner, {}, Sample(X, IS_LABELED), 0)
    assert roc_auc_score(IS_POSITIVE[~IS_LABELED], model.assessment.probability) > 0.9
    assert model.assessment.positives.value == pytest.approx(30, rel=0.5)

    serialization.save_object(tmp_path, [model.classifier, model.assessment])
    classifier, assessment = serialization.load_object(tmp_path)
    np.testing.assert_array_equal(classifier.probability(Rows(X)), model.probability(Rows(X)))
    assert assessment.positives == model.assessment.positives
    contribution_sums = classifier.compute_contributions(Rows(X)).sum(axis=1)
    assert np.corrcoef(contribution_sums, classifier.decision(Rows(X)))[0, 1] > 0.9


def test_explanation_lists_five_largest_contributions_of_each_sign():
    contributions = sparse.random_array(
        (50, 30), density=0.3, rng=0, data_sampler=np.random.default_rng(0).normal
    )
    positive_names, negative_names = list_top_contributions(
        contributions, pa.array(map(str, range(30)))
    )
    dense = contributions.toarray()
    for names, values in (positive_names, dense), (negative_names, -dense):
        expected = [[str(j) for j in np.argsort(-row)[:5] if row[j] > 0] for row in values]
        assert names.to_pylist() == list(map(", ".join, expected))


@pytest.fixture
def model_directory(tmp_path):
    return shutil.copytree(STORED_MODEL, tmp_path / "model")


@pytest.mark.parametrize(
    ("file_name", "modify", "error_type"),
    [
        ("model.json", lambda b: b.replace(b'model": 1', b'model": 3'), FormatVersionError),
        ("model.json", lambda b: b[:200], CorruptFileError),
        ("model.json", lambda b: b.replace(b'"terms": [', b'"terms": ["x", '), CorruptFileError),
        ("model.json", lambda b: b.replace(b'"digest": "', b'"digest": "0'), CorruptFileError),
        ("arrays.npz", lambda b: b[: len(b) // 2], CorruptFileError),
    ],
    ids=["newer-format", "truncated-json", "edited-terms", "wrong-checksum", "truncated-arrays"],
)
def test_load_model_rejects_newer_or_corrupt_files(model_directory, file_name, modify, error_type):
    path = model_directory / file_name
    path.write_bytes(modify(path.read_bytes()))
    with pytest.raises(error_type) as raised:
        load_model(model_directory)
    assert raised.value.path == str(model_directory)


def test_load_model_rejects_unregistered_class(model_directory, monkeypatch):
    classes = {"pathlib:Path": f"{Interval.__module__}:Interval"}
    with monkeypatch.context() as patch:
        patch.setattr(serialization, "_get_classes", lambda: classes)
        serialization.save_object(model_directory, Interval(1, 0, 2))
    with pytest.raises(CorruptFileError, match="pathlib:Path"):
        load_model(model_directory)


def test_load_model_rejects_pickled_arrays(model_directory):
    np.savez(model_directory / "arrays.npz", pusift_format=1, **{"0": np.array([{}])})
    with pytest.raises(CorruptFileError, match="allow_pickle=False"):
        load_model(model_directory)
