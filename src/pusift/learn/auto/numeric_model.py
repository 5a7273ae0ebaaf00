"""The models of `auto` for numeric features: boosted trees, logistic regression and their mean."""

from dataclasses import dataclass, field

import numpy as np

from pusift.core.matrix import Array
from pusift.learn.auto.model import Scorer, Trainer
from pusift.learn.auto.tuning import TUNING
from pusift.learn.logistic import LogisticSolver
from pusift.learn.preprocessing import Standardizer
from pusift.learn.sample import Rows, Sample
from pusift.learn.trees import fit_boosted_trees


@dataclass(frozen=True, eq=False)
class LinearScorer:
    """A linear model of standardized, arcsinh-transformed features."""

    standardizer: Standardizer = field(metadata={"stored_as": "standardised"})
    weights: Array
    bias: float

    def decision(self, rows: Rows) -> Array:
        return self.compute_contributions(rows).sum(axis=1) + self.bias

    def compute_contributions(self, rows: Rows) -> Array:
        return _apply_arcsinh(self.standardizer, rows.X) * self.weights


@dataclass(frozen=True, eq=False)
class AveragingEnsemble:
    members: list[Scorer] = field(metadata={"stored_as": "parts"})

    def decision(self, rows: Rows) -> Array:
        return np.mean([member.decision(rows) for member in self.members], axis=0)

    def compute_contributions(self, rows: Rows) -> Array:
        return np.mean([member.compute_contributions(rows) for member in self.members], axis=0)


def build_linear_trainer(sample: Sample) -> Trainer:
    standardizer = Standardizer.fit(sample.X)
    solver = LogisticSolver(_apply_arcsinh(standardizer, sample.X), tolerance=0.02)

    def fit_fold(weights: Array, pass_index: int) -> tuple[Scorer, Array]:
        solution = solver.fit(sample.labelled, TUNING.numeric_costs[pass_index] * weights)
        return LinearScorer(standardizer, *solution), solver.compute_scores()

    return fit_fold


def build_tree_trainer(sample: Sample, rng: np.random.Generator) -> Trainer:
    def fit_fold(weights: Array, pass_index: int) -> tuple[Scorer, Array]:
        tree_count = TUNING.tree_counts[pass_index]
        trees = fit_boosted_trees(sample, sample.labelled, weights, rng, tree_count)
        return trees, trees.decision(sample)

    return fit_fold


def _apply_arcsinh(standardizer: Standardizer, X: Array) -> Array:
    """Standardize `X` and compress it: linear up to about 1 standard deviation, then log."""
    scale = np.sqrt(X.shape[1])
    return np.arcsinh(np.ascontiguousarray(standardizer.transform(X)) * scale) / scale
