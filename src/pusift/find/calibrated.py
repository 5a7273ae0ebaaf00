"""Calibration and assessment of any learner, as `auto` does for itself."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pusift.core.matrix import Array, Matrix, is_sparse, with_values
from pusift.learn.auto.assess import assess_scores, compute_pu_auc
from pusift.learn.auto.model import AutoModel, Candidate
from pusift.learn.build import build_learner
from pusift.learn.direct.settings import AutoSettings
from pusift.learn.folds import cross_fit, subsample_per_class
from pusift.learn.methods import get_learner_label
from pusift.learn.sample import LinearModel, Rows, Sample

_FOLD_COUNT = 5
_MAX_TRAINING_ROWS = 100_000
"""For each of P and U. Further rows are scored, but not trained on."""


@dataclass(frozen=True, eq=False)
class FoldEnsemble:
    """The mean of the models of a cross-validation."""

    members: list[Any]

    def decision(self, rows: Rows) -> Array:
        # A shared `Rows` would cache the preprocessed matrix of every member.
        return np.mean([member.decision(Rows(rows.X)) for member in self.members], axis=0)

    def compute_contributions(self, rows: Rows) -> Matrix:
        return sum(_compute_contributions(m, rows.X) for m in self.members) / len(self.members)


def fit_calibrated(name: str, settings: Mapping[str, Any], sample: Sample, seed: int) -> AutoModel:
    """Fit the learner `name` once per fold, and calibrate it on the out-of-fold scores."""
    learner: Any = build_learner(name, settings)
    if name == "auto":
        return learner(sample, seed)
    rng = np.random.default_rng(seed)
    training, is_used = subsample_per_class(sample, _MAX_TRAINING_ROWS, rng)

    def fit_fold(rows: Array) -> Any:
        return replace(learner(training.take_rows(rows), seed), details={})

    members, out_of_fold_scores = cross_fit(training, fit_fold, _FOLD_COUNT, rng)
    ensemble, label = FoldEnsemble(members), get_learner_label(name)
    scores = np.zeros(len(is_used)) if is_used.all() else ensemble.decision(sample)
    scores[is_used] = out_of_fold_scores
    p, u = scores[sample.labelled], scores[~sample.labelled]
    reason = (
        f"The requested learner is {label}. The model is the mean of {_FOLD_COUNT} fold models."
    )
    candidates = [Candidate(label, compute_pu_auc(p, u), True)]
    return assess_scores(ensemble, p, u, candidates, reason, AutoSettings().confidence, rng)


def _compute_contributions(model: Any, X: Matrix) -> Matrix:
    if not isinstance(model, LinearModel):
        return model.compute_contributions(Rows(X))
    vectors = model.preprocessor.transform(X) if model.preprocessor else X
    if is_sparse(X):
        return with_values(vectors, vectors.data * model.weights[vectors.indices])
    # Gaussian naive Bayes has a second weight for the square of each feature.
    return sum(np.hsplit(vectors * model.weights, len(model.weights) // X.shape[1]))
