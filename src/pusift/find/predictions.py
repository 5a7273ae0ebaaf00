"""The content of found.csv and summary.json."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.matrix import Array, Matrix
from pusift.find.explain import extract_snippets, list_top_contributions
from pusift.find.pipeline import (
    NO_KNOWN_WORD,
    PROBABILITY_DECIMALS,
    FittedPipeline,
    find_empty_rows,
)
from pusift.learn.auto.model import Assessment
from pusift.learn.sample import Rows, Sample
from pusift.split.examples import Examples

_BLOCK_ROWS = 5000
_TOP_FEATURE_COUNT = 20


def build_predictions(
    pipeline: FittedPipeline,
    assessment: Assessment,
    sample: Sample,
    sample_rows: Array,
    dataset: pa.Table,
    texts: Iterable[pa.Array],
) -> tuple[pa.Table, dict[str, Any]]:
    """Return a row per record of U in order of decreasing probability, and summary statistics.

    `sample` is the deduplicated P ∪ U, and `sample_rows` the `dataset` row of each of its rows.
    `texts` yields the text of every `dataset` row, in batches.
    """
    examples, is_labeled = Examples(dataset), sample.labelled
    sample_index = np.empty(len(examples), np.int64)
    sample_index[examples.example_indices[sample_rows]] = np.arange(len(sample_rows))
    rows = np.flatnonzero(pc.equal(dataset["role"], "unlabeled"))
    indices = sample_index[examples.example_indices[rows]]  # the sample row with the same content

    def extend_to_sample(unlabeled_values: Array, labeled_value: float) -> Array:
        values = np.full(len(is_labeled), labeled_value, dtype=unlabeled_values.dtype)
        values[~is_labeled] = unlabeled_values
        return values

    probabilities = extend_to_sample(assessment.probability, 1)
    is_predicted = extend_to_sample(assessment.positive, True)
    scores = extend_to_sample(assessment.unlabeled_scores, np.inf)
    order = np.lexsort((-scores[indices], -probabilities[indices]))
    rows, indices = rows[order], indices[order]

    top_names, totals = _explain_rows(pipeline, sample.X, is_predicted & ~is_labeled)
    is_in_p, originals = is_labeled[indices], sample_rows[indices]
    copy_notes = pc.binary_join_element_wise("copy of", dataset["id"].take(originals), " ")
    notes = pc.if_else(find_empty_rows(sample.X)[indices], NO_KNOWN_WORD, "")
    notes = pc.if_else(originals != rows, copy_notes, notes)
    columns = [
        dataset["id"].take(rows),
        probabilities[indices].round(PROBABILITY_DECIMALS),
        is_predicted[indices].astype(np.int8),
        pa.chunked_array(map(extract_snippets, texts)).cast(pa.large_string()).take(rows),
        *(names.take(indices) for names in top_names),
        pc.if_else(is_in_p, "also among the positives", notes),
    ]
    top_columns = np.argsort(-totals, kind="stable")[:_TOP_FEATURE_COUNT]
    names = pipeline.featurizer.display_names
    statistics = {
        "listed": len(rows),
        "also_in_positives": int(is_in_p.sum()),
        "copies": int(np.sum((originals != rows) & ~is_in_p)),
        "strongest": [names[column] for column in top_columns if totals[column] > 0],
    }
    return pa.table(columns, ["id", *pipeline.get_columns(explain=True)]), statistics


def summarize_assessment(
    pipeline: FittedPipeline, assessment: Assessment, skipped: pa.Table
) -> dict[str, Any]:
    estimates = ("positives", "precision", "recall", "f1")
    return {
        "verdict": assessment.verdict,
        "warning": assessment.warning,
        "unit": pipeline.featurizer.record_noun,
        "positive": len(assessment.positive_scores),
        "unlabeled": len(assessment.probability),
        "found": int(assessment.positive.sum()),
        "threshold": assessment.threshold,
        "threshold_for_new_rows": pipeline.classifier.threshold,
        "confidence": assessment.confidence,
        "estimates": {name: getattr(assessment, name)._asdict() for name in estimates},
        "skipped": dict(Counter(skipped["reason"].to_pylist()).most_common()),
    }


def _explain_rows(pipeline: FittedPipeline, X: Matrix, mask: Array) -> tuple[list[pa.Array], Array]:
    """Return each row's top contributions for and against, and each feature's sum over `mask`."""
    blocks, totals = [], np.zeros(X.shape[1])
    for start in range(0, X.shape[0], _BLOCK_ROWS):
        rows = Rows(X[start : start + _BLOCK_ROWS])
        contributions = pipeline.classifier.compute_contributions(rows)
        named = pipeline.featurizer.label_contributions(contributions, rows.X)
        blocks.append(list_top_contributions(*named))
        totals += contributions[mask[start : start + _BLOCK_ROWS]].sum(axis=0)
    return list(map(pa.chunked_array, zip(*blocks, strict=True))), totals
