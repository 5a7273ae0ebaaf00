"""Labels and text formatting shared by the sections. The Snakefile imports this: keep it light."""

BASELINE_LABELS = {
    "everything_positive": "All-positive baseline",
    "u_as_negative": "Naive PN baseline",
    "all_labels": "Supervised oracle",
}


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun`, in the plural unless `count` is 1."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def to_title(text: str) -> str:
    """Capitalize the first letter of `text`, and leave the rest unchanged."""
    return text[0].upper() + text[1:]


def format_p_value(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
