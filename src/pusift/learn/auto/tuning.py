"""The constants of `auto`, chosen on the tuning topics of benchmarks/quality.py.

The prior over calibration curves is in `pusift.learn.mixture`, which `estimate_share` uses too.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class AutoTuning:
    """The constants of `auto`. A pair holds the values of the first and the second pass."""

    max_rows_per_class: int = 40_000
    """The maximum number of training rows from each of P and U. The others are only scored."""
    text_fold_count: int = 10
    """The number of cross-validation folds for counts."""
    numeric_fold_count: int = 5
    """The number of cross-validation folds for numeric features."""
    text_costs: tuple[float, float] = 600, 20_000
    """The total cost of each class in logistic regression on counts."""
    numeric_costs: tuple[float, float] = 100, 500
    """The total cost of each class in logistic regression on numeric features."""
    tree_counts: tuple[int, int] = 20, 80
    """The number of boosted trees."""
    discount_quantile: float = 0.8
    """The posterior quantile of U's positive count that the second pass down-weights.

    It exceeds 0.5 because down-weighting a negative does less harm than training on a positive.
    """
    max_discounted_fraction: float = 0.7
    """The maximum fraction of U that is down-weighted, so that negatives remain to train on."""

    max_lsa_terms: int = 30_000
    """LSA uses at most this many terms, those with the highest document frequency."""
    max_topics: int = 100
    """The maximum number of LSA components."""
    max_clusters: int = 200
    """The maximum number of k-means clusters in the LSA space."""
    iteration_count: int = 4
    """The number of subspace iterations, and of k-means iterations."""
    topic_scale: float = 0.45
    """The scale of the topic and cluster features relative to tf-idf."""

    min_standard_errors: float = 2
    """The standard errors by which a candidate's PU AUC must exceed that of the default model.

    With a small P, most smaller differences are noise.
    """
    calibration_error: float = 0.3
    """The standard deviation, in log-odds, of the true curve around the nearest in `Mixture`."""
    threshold_margin: float = 0.04
    """Added to the F1-optimal threshold, because hard negatives inflate the probabilities."""
    min_threshold: float = 0.25
    """The minimum probability threshold for U."""
    no_positives_probability: float = 0.25
    """No row is predicted positive if U has no positives with at least this probability."""
    min_labeled_count: int = 20
    """A smaller P has the verdict "too_few"."""


TUNING = AutoTuning()
