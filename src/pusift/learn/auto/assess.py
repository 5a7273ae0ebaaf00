"""Model selection, calibration, thresholds and performance estimates from out-of-fold scores.

Under SCAR, the ROC AUC of P against U (the PU AUC) is an increasing function of the ROC AUC of the
positives against the negatives (Jain et al. 2017), so model selection needs no labeled negatives.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import expit, logit

from pusift.core.interval import Interval
from pusift.core.matrix import Array
from pusift.learn.auto.model import (
    Assessment,
    AutoModel,
    Calibration,
    Candidate,
    Scorer,
    ThresholdCurve,
    Verdict,
)
from pusift.learn.auto.tuning import TUNING
from pusift.learn.mixture import Mixture, compute_histogram

_KNOT_COUNT = 600
_DRAW_COUNT = 2000


class ValidatedModel(NamedTuple):
    """A model with the out-of-fold score of each row of the sample."""

    name: str
    scorer: Scorer
    scores: Array


def compute_percentile_ranks(positive_scores: Array, unlabeled_scores: Array) -> Array:
    """Return the fraction of `unlabeled_scores` below each positive score. Ties count half."""
    u = np.sort(unlabeled_scores)
    ranks = np.searchsorted(u, positive_scores) + np.searchsorted(u, positive_scores, "right")
    return ranks / (2 * len(u))


def select_model(
    models: list[ValidatedModel], is_labeled: Array
) -> tuple[ValidatedModel, list[Candidate], str]:
    """Select `models[0]` unless another has a significantly higher PU AUC.

    Return the selected model, the result of every candidate, and an explanation.
    """
    ranks = np.array([compute_percentile_ranks(s[is_labeled], s[~is_labeled]) for *_, s in models])
    aucs, differences = ranks.mean(axis=1), ranks - ranks[0]
    min_differences = (
        TUNING.min_standard_errors * differences.std(axis=1, ddof=1) / np.sqrt(is_labeled.sum())
    )
    best = int(np.argmax(aucs * (differences.mean(axis=1) > min_differences)))
    candidates = [Candidate(m.name, float(aucs[i]), i == best) for i, m in enumerate(models)]
    reason = f"The model is {models[best].name}. Its out-of-fold PU AUC is {aucs[best]:.1%}. " + (
        f"That is significantly above the {aucs[0]:.1%} of the default model, {models[0].name}."
        if best
        else "It is the default for these features, and no other model was significantly better."
    )
    return models[best], candidates, reason


def assess_scores(
    scorer: Scorer,
    p: Array,
    u: Array,
    candidates: list[Candidate],
    reason: str,
    confidence: float,
    rng: Generator,
) -> AutoModel:
    """Calibrate `scorer` and assess it, given its out-of-fold scores `p` of P and `u` of U."""
    scores, has_signal = np.concatenate([p, u]), _is_auc_significant(p, u)
    mixture = Mixture.fit(p, u) if has_signal else Mixture.create_uninformative(scores)
    calibration = _build_calibration(mixture, scores)
    probability = calibration.predict_probability(u)
    curve, threshold = _compute_threshold_curve(probability), float(u.max())
    if has_signal and mixture.estimate_positive_count(u, TUNING.no_positives_probability) >= 1:
        # The F1-optimal probability threshold is half of the optimal F1 (Lipton et al. 2014).
        log_odds = logit(max(curve.f1.max() / 2 + TUNING.threshold_margin, TUNING.min_threshold))
        optimum = float(np.interp(log_odds, calibration.log_odds, calibration.scores))
        threshold = min(threshold, optimum)
    is_positive = u > threshold
    tp, fn = _draw_positive_counts(mixture, [u[is_positive], u[~is_positive]], rng)

    def summarize_draws(draws: Array) -> Interval:
        levels = [0.5, 0.5 - confidence / 2, 0.5 + confidence / 2]
        return Interval(*np.quantile(draws, levels, method="nearest").astype(float).tolist())

    positives, predicted_count = summarize_draws(tp + fn), int(is_positive.sum())
    verdict, warning = _determine_verdict(len(p), has_signal, predicted_count, positives)
    new_threshold = min(threshold, _compute_max_threshold(p, u)) if has_signal else threshold
    if new_threshold < threshold:
        reason += " New rows get a lower threshold, since that of U has too low a recall on P."
    assessment = Assessment(
        probability=probability,
        positive=is_positive,
        threshold=float(calibration.predict_probability(np.array(threshold))),
        positives=positives,
        precision=summarize_draws(tp / max(predicted_count, 1)),
        recall=summarize_draws(tp / np.maximum(tp + fn, 1)),
        f1=summarize_draws(2 * tp / np.maximum(tp + fn + predicted_count, 1)),
        confidence=confidence,
        threshold_curve=curve,
        positive_scores=p - threshold,
        unlabeled_scores=u - threshold,
        candidates=candidates,
        reason=reason,
        verdict=verdict,
        warning=warning,
    )
    return AutoModel(scorer, calibration, new_threshold, assessment)


def compute_pu_auc(p: Array, u: Array) -> float:
    """Return the ROC AUC of the scores `p` of P against the scores `u` of U."""
    return float(compute_percentile_ranks(p, u).mean())


def _is_auc_significant(p: Array, u: Array) -> bool:
    """Apply the Mann-Whitney test, at a strict level because out-of-fold scores are dependent."""
    standard_error = np.sqrt((1 / len(p) + 1 / len(u)) / 12)
    return bool(compute_pu_auc(p, u) > 0.5 + np.clip(3 * standard_error, 0.03, 0.4))


def _compute_max_threshold(p: Array, u: Array) -> float:
    """Return the score that separates `p` from `u` best, or the median of `p` if that is lower.

    A U with few or no positives requires a very high threshold. New rows may have a higher class
    prior, as P ∪ U does, and that threshold would predict almost none of them positive.
    """
    p, u = np.sort(p), np.sort(u)
    errors = np.searchsorted(p, u, "right") - np.searchsorted(u, u, "right")
    return float(min(u[np.argmin(errors)], np.median(p)))


def _build_calibration(mixture: Mixture, scores: Array) -> Calibration:
    padding = np.ptp(scores) / 2 + 1e-9
    knots = np.linspace(scores.min() - padding, scores.max() + padding, _KNOT_COUNT)
    probability = mixture.weights @ mixture.evaluate_curves(knots)
    return Calibration(knots, logit(probability.clip(1e-12, 1 - 1e-12)))


def _compute_threshold_curve(probability: Array) -> ThresholdCurve:
    thresholds, total = np.arange(1, 20) / 20, probability.sum()
    counts = np.array([np.sum(probability > threshold) for threshold in thresholds])
    tp = np.array([probability[probability > threshold].sum() for threshold in thresholds])
    precision = tp / np.maximum(counts, 1)
    return ThresholdCurve(thresholds, counts, precision, tp / total, 2 * tp / (counts + total))


def _draw_positive_counts(mixture: Mixture, groups: list[Array], rng: Generator) -> list[Array]:
    """Return posterior draws of the number of positives in each of the `groups` of scores."""
    curves = rng.choice(len(mixture.weights), _DRAW_COUNT, p=mixture.weights)
    errors = rng.normal(0, TUNING.calibration_error, (_DRAW_COUNT, 1))
    return [
        rng.binomial(row_counts, expit(mixture.compute_log_odds(scores)[curves] + errors)).sum(1)
        for scores, row_counts in map(compute_histogram, groups)
    ]


def _determine_verdict(
    labeled_count: int, has_signal: bool, predicted_count: int, positives: Interval
) -> tuple[Verdict, str]:
    """Return the verdict and its warning message."""
    if labeled_count < TUNING.min_labeled_count:
        outcome = "The ranking is preliminary" if has_signal else "Nothing was learned"
        return "too_few", (
            f"{labeled_count} labeled positives are too few. {outcome}, and the estimates are "
            f"unreliable. Provide at least {TUNING.min_labeled_count}, and preferably 50 or more."
        )
    if not has_signal:
        return "indistinct", (
            "The labeled positives are indistinguishable from the unlabeled set: the out-of-fold "
            "AUC is not significantly above 0.5. Either the features are uninformative, or nearly "
            "all rows are positive. No row is predicted positive, and the ranking is meaningless."
        )
    if positives.lower < 1 or not predicted_count:
        outcome = f"The {predicted_count:,} predicted positives may be hard negatives"
        return "none_found", (
            f"The unlabeled set may contain no positives, and probably at most "
            f"{positives.upper:,.0f}. {outcome if predicted_count else 'None is predicted'}. "
            "This assumes that the labeled positives were selected completely at random (SCAR). "
            "If they are the clearest cases, review the top of the ranking."
        )
    return "ok", ""
