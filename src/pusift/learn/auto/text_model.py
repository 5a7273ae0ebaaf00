"""The model of `auto` for counts: logistic regression on terms, LSA topics and clusters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from pusift.core.matrix import Array, with_values
from pusift.learn.auto.lsa import LsaEmbedding
from pusift.learn.auto.model import Scorer, Trainer
from pusift.learn.auto.tuning import TUNING
from pusift.learn.logistic import LogisticSolver
from pusift.learn.preprocessing import TfIdf, apply_sublinear_tf
from pusift.learn.products import multiply_rows, sum_rows
from pusift.learn.sample import Rows, Sample
from pusift.learn.trees import average_models

_BATCH_SIZE = 20_000
"""The number of rows scored at a time, which bounds the memory of their dense topic features."""


@dataclass(frozen=True, eq=False)
class TextScorer:
    tf_idf: TfIdf
    """The input of `lsa`."""
    reweighted: TfIdf = field(metadata={"stored_as": "emphasised"})
    """The term features, with a higher idf for the terms that are overrepresented in P."""
    lsa: LsaEmbedding = field(metadata={"stored_as": "topics"})
    weights: Array
    """The weights of the terms, followed by those of the topics and clusters."""
    bias: float

    def decision(self, rows: Rows) -> Array:
        term_weights, lsa_weights = np.split(self.weights, [rows.X.shape[1]])
        batches = [
            multiply_rows(self.reweighted.transform(X), term_weights)
            + (self.lsa.transform(self.tf_idf.transform(X)) * lsa_weights).sum(axis=1)
            for X in _iter_sublinear_batches(rows.X)
        ]
        return np.concatenate(batches) + self.bias

    def compute_contributions(self, rows: Rows) -> sparse.csr_array:
        term_weights, lsa_weights = np.split(self.weights, [rows.X.shape[1]])
        batches = [
            with_values(X, self.reweighted.transform(X).data * term_weights[X.indices])
            + self.lsa.compute_contributions(self.tf_idf.transform(X), lsa_weights)
            for X in _iter_sublinear_batches(rows.X)
        ]
        return sparse.vstack(batches, format="csr")


def build_text_trainer(sample: Sample, rng: np.random.Generator) -> Trainer:
    is_labeled, X = sample.labelled, apply_sublinear_tf(sample.X)
    indicators, tf_idf = with_values(X, np.ones_like(X.data)), TfIdf.fit(X)
    relative_df = sum_rows(indicators, np.arange(len(is_labeled))) / len(is_labeled)
    vectors = tf_idf.transform(X)
    lsa = LsaEmbedding.fit(vectors, rng)
    solver = LogisticSolver(vectors, TUNING.topic_scale * lsa.transform(vectors), tolerance=0.05)

    def weight_terms(rows: Array) -> TfIdf:
        """Scale idf by the log-count ratio of `rows` to all rows (after Wang and Manning 2012)."""
        ratios = (sum_rows(indicators, rows) + 1) / (len(rows) * relative_df + 1)
        return TfIdf(tf_idf.idf * (1 + np.log(np.maximum(ratios, 1))))

    def fit_fold(weights: Array, pass_index: int) -> tuple[Scorer, Array]:
        terms = weight_terms(np.flatnonzero(is_labeled & (weights > 0))) if pass_index else tf_idf
        solver.sparse_block = terms.transform(X)
        coefficients, bias = solver.fit(is_labeled, TUNING.text_costs[pass_index] * weights)
        coefficients[X.shape[1] :] *= TUNING.topic_scale
        return TextScorer(tf_idf, terms, lsa, coefficients, bias), solver.compute_scores()

    return fit_fold


def average_text_scorers(scorers: Sequence[TextScorer]) -> TextScorer:
    idf = np.mean([scorer.reweighted.idf for scorer in scorers], axis=0)
    return replace(average_models(scorers), reweighted=TfIdf(idf))


def _iter_sublinear_batches(X: sparse.csr_array) -> Iterator[sparse.csr_array]:
    for start in range(0, X.shape[0] or 1, _BATCH_SIZE):
        yield apply_sublinear_tf(X[start : start + _BATCH_SIZE])
