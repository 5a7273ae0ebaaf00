"""The report of `find`."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import matplotlib.figure
import numpy as np

from pusift.find.summary import format_summary
from pusift.learn.auto.model import Assessment
from pusift.report.blocks import Block, Figure, Finding, Findings, Section, Table

_BIN_COUNT = 40
_ASSUMPTION = (
    "No labelled negative was used. The estimates assume that the labelled positives were selected "
    "completely at random (SCAR) from all positives. A type of positive that they lack is neither "
    "predicted nor counted."
)


def build_find_sections(
    summary: Mapping[str, Any], assessment: Assessment, top_rows: Mapping[str, list[Any]]
) -> Iterator[Section]:
    lead: Block = (
        f"Warning: {assessment.warning}" if assessment.warning else _build_findings(summary)
    )
    yield Section("Summary", [lead, " ".join(format_summary(summary)), _ASSUMPTION])
    caption = "The most probable positives of the unlabeled set. found.csv has all rows."
    rows = list(zip(*top_rows.values(), strict=True))
    yield Section("Top predictions", [Table("likeliest", caption, list(top_rows), rows)])
    yield Section("Scores and thresholds", list(_describe_thresholds(assessment)))
    yield Section("The model", list(_describe_model(summary, assessment)))


def _build_findings(summary: Mapping[str, Any]) -> Findings:
    headings = {
        "positives": ("Positives in the unlabeled set", ",.0f"),
        "precision": (f"Precision of the {summary['found']:,} predicted positives", ".0%"),
        "recall": ("Recall", ".0%"),
    }
    level, findings = f"{summary['confidence']:.0%} credible interval", []
    for name, (heading, format_spec) in headings.items():
        value, lower, upper = (format(x, format_spec) for x in summary["estimates"][name].values())
        findings.append(Finding(heading, f"About {value}", f"{level}: {lower} to {upper}"))
    return Findings(findings)


def _describe_thresholds(assessment: Assessment) -> Iterator[Block]:
    yield (
        f"A row with a probability above {assessment.threshold:.2f} is predicted positive. To "
        "trade precision against recall, filter found.csv on another threshold."
    )
    caption = (
        "Left: out-of-fold scores. Under SCAR, the positives in U have the same distribution as P. "
        "Right: estimates at each threshold. The grey line is the threshold in use."
    )
    yield Figure("scores", caption, partial(_draw_scores, assessment), size=(8.0, 3.2))
    curve = assessment.threshold_curve
    columns = curve.threshold, curve.predicted_count, curve.precision, curve.recall, curve.f1
    header = ["Threshold", "Predicted positives", "Precision", "Recall", "F1"]
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    yield Table("trade-off", "Estimates for the unlabeled set at each threshold.", header, rows)


def _describe_model(summary: Mapping[str, Any], assessment: Assessment) -> Iterator[Block]:
    yield assessment.reason
    caption = (
        "The candidate models. PU AUC is the out-of-fold ROC AUC of P against U: 0.5 is chance, "
        "and the positives in U keep it below 1."
    )
    rows = [(c.name, c.pu_auc, "yes" if c.chosen else "no") for c in assessment.candidates]
    yield Table("candidates", caption, ["Model", "PU AUC", "Selected"], rows)
    if summary["strongest"]:
        yield f"Top contributions to the predicted positives: {', '.join(summary['strongest'])}."


def _draw_scores(assessment: Assessment, figure: matplotlib.figure.Figure) -> None:
    figure.set_layout_engine(None)
    margins = {"left": 0.09, "right": 0.98, "bottom": 0.15, "top": 0.9, "wspace": 0.22}
    left, right = figure.subplots(1, 2, gridspec_kw=margins)
    sets = {
        "Labelled (P)": assessment.positive_scores,
        "Unlabeled (U)": assessment.unlabeled_scores,
    }
    edges = np.histogram_bin_edges(np.concatenate(list(sets.values())), _BIN_COUNT)
    for label, scores in sets.items():
        fractions = np.histogram(scores, edges)[0] / len(scores)
        left.plot(np.repeat(edges, 2)[1:-1], np.repeat(fractions, 2), label=label)
    left.axvline(0, color="grey", linewidth=0.8)
    left.set(xlabel="Score", ylabel="Fraction of the set", yscale="log")
    left.minorticks_off()
    left.yaxis.set_major_formatter(lambda fraction, _: f"{100 * fraction:g}%")
    left.legend(loc="upper right", ncols=2, bbox_to_anchor=(1, 1.12))

    curve = assessment.threshold_curve
    for label, values in ("Precision", curve.precision), ("Recall", curve.recall), ("F1", curve.f1):
        right.plot(
            curve.threshold, np.where(curve.predicted_count > 0, values, np.nan), label=label
        )
    right.axvline(assessment.threshold, color="grey", linewidth=0.8)
    right.set(xlabel="Probability threshold", xlim=(0, 1), ylim=(0, 1.02))
    right.legend(loc="upper right", ncols=3, bbox_to_anchor=(1, 1.12))
