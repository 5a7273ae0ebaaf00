import pytest

from pusift.text.placeholders import is_placeholder


@pytest.mark.parametrize(
    "text",
    [
        *("[No abstract available]", "No abstract available.", "Abstract not available"),
        *("N/A", " n/a\n", "#N/A", "N.A.", "NULL", "None", "nan", "-", "\\N", "(no subject)"),
        *("[deleted]", "[removed]", "[ Removed by Reddit ]", "<Media omitted>", "(blank)"),
        *("No abstract is available for this article.", "This article does not have an abstract"),
        *("No description provided.", "[Not Available].", "Kein Abstract verfügbar"),
    ],
)
def test_is_placeholder_accepts_markers_of_missing_text(text):
    assert is_placeholder(text)


@pytest.mark.parametrize(
    "text", ["", " ", "no", "deleted", "No refund available", "None of it works", "[urgent]", "好"]
)
def test_is_placeholder_rejects_content(text):
    assert not is_placeholder(text)
