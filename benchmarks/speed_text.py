"""Compare stem counting with scikit-learn, and HTML extraction with resiliparse, on one core."""

import tarfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from generate import generate_documents
from harness import Comparison, measure_function
from nltk.stem import PorterStemmer
from resiliparse.extract.html2text import extract_plain_text
from sklearn.feature_extraction.text import CountVectorizer

from pusift.text.content import extract_text
from pusift.text.counts import count_terms
from pusift.text.settings import TextSettings
from pusift.text.terms import Analyzer

_PAGE_TEMPLATE = """<!doctype html><html><head><title>{title}</title><script>var seen = 1;</script>
<style>nav a {{color: navy}} .closed {{display: none}}</style></head>
<body><nav><ul>{menu}</ul></nav><div class="closed">Accept cookies</div>{body}</body></html>"""


def run_comparisons(data_directory: Path | None) -> Iterator[Comparison]:
    yield compare_counting(200)
    yield compare_extraction("generated pages", generate_pages(10_000))
    if data_directory:
        with tarfile.open(data_directory / "webkb/webkb.tar.xz") as archive:
            files = filter(None, map(archive.extractfile, archive))
            yield compare_extraction("WebKB", [file.read().decode("latin-1") for file in files])


def compare_counting(megabytes: int) -> Comparison:
    """Measure both implementations from a list of strings and an empty stem cache."""
    texts: list[str] = []
    for batch in generate_documents(10**9):
        texts += batch["text"].to_pylist()
        if sum(map(len, texts)) >= megabytes * 1e6:
            break
    stop_list = TextSettings().stop_list()

    def run_pusift() -> None:
        batches = (texts[start : start + 8000] for start in range(0, len(texts), 8000))
        count_terms(batches, Analyzer(stop_list, "porter", "letters"))

    def run_baseline() -> None:
        stem = cache(PorterStemmer().stem)
        vectorizer = CountVectorizer(token_pattern=r"[^\W\d_]{2,}", stop_words=stop_list)
        tokenize = vectorizer.build_analyzer()
        CountVectorizer(analyzer=lambda text: map(stem, tokenize(text))).fit_transform(texts)

    workload = f"{megabytes} MB of text to stemmed counts"
    costs = measure_function(run_pusift, 1), measure_function(run_baseline, 1)
    return Comparison(workload, "CountVectorizer, cached NLTK stems", *costs, goal=4)


def compare_extraction(name: str, pages: list[str]) -> Comparison:
    """Measure against resiliparse at its fastest settings, which keep hidden elements."""
    cost = measure_function(lambda: [extract_text(page) for page in pages])
    baseline_cost = measure_function(
        lambda: [extract_plain_text(page, preserve_formatting=False) for page in pages]
    )
    return Comparison(f"HTML to text, {name}", "resiliparse", cost, baseline_cost, goal=0.8)


def generate_pages(page_count: int) -> list[str]:
    batches = generate_documents(page_count, 600)
    return [render_page(text) for batch in batches for text in batch["text"].to_pylist()]


def render_page(text: str) -> str:
    words = text.split()
    menu = "".join(f'<li><a href="/{word}">{word}</a></li>' for word in words[:20])
    body = "".join(f'<div class="row"><p>{line}</p></div>\n' for line in text.splitlines())
    return _PAGE_TEMPLATE.format(title=" ".join(words[:5]), menu=menu, body=body)
