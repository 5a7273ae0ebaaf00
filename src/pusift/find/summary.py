"""The content of summary.json in sentences."""

from collections.abc import Iterator, Mapping
from typing import Any

_MAX_REASONS = 3


def format_summary(summary: Mapping[str, Any]) -> Iterator[str]:
    """Yield the sizes, the estimates, and the records that were not trained on."""

    def format_estimate(name: str, format_spec: str = ".2f") -> str:
        bounds = (format(x, format_spec) for x in summary["estimates"][name].values())
        return "{} ({} to {})".format(*bounds)

    yield (
        f"Trained on {summary['positive']:,} labelled positives and {summary['unlabeled']:,} "
        f"distinct unlabeled {summary['unit']}."
    )
    yield f"Predicted positive: {summary['found']:,}."
    if summary["verdict"] != "indistinct":  # otherwise the estimates describe noise
        yield (
            f"Estimated positives in the unlabeled set, with a {summary['confidence']:.0%} "
            f"credible interval: {format_estimate('positives', ',.0f')}."
        )
        if summary["found"]:
            precision, recall = format_estimate("precision"), format_estimate("recall")
            yield f"Estimated precision {precision}, and recall {recall}."
    if summary["copies"] or summary["also_in_positives"]:
        yield (
            f"found.csv also lists {summary['copies']:,} duplicates and "
            f"{summary['also_in_positives']:,} labelled positives, each with a note."
        )
    if reasons := [f"{reason} ({count:,})" for reason, count in summary["skipped"].items()]:
        suffix = "; and more" if reasons[_MAX_REASONS:] else ""
        yield f"Skipped, and listed in skipped.csv: {'; '.join(reasons[:_MAX_REASONS])}{suffix}."
