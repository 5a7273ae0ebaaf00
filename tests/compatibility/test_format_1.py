"""Files of format 1 stay readable. generate_format_1.py describes the fixtures."""

import json
import re
import shutil
import socket
from pathlib import Path

import pandas as pd
import pytest

from pusift import load_model
from pusift.core.storage import read_table
from pusift.crawl.manifest import crawl_source
from pusift.crawl.pages import Page, read_pages
from pusift.crawl.settings import CrawlSettings, CrawlSource

FIXTURE_DIRECTORY = Path(__file__).parent / "format-1"
MODEL_DIRECTORIES = sorted((FIXTURE_DIRECTORY / "models").iterdir())
MODEL_CLASS_NAMES = {
    "blend", "calibration", "classifier", "committee", "finder", "linear_model", "linear_scorer",
    "moments", "standardised", "table_encoder", "table_features", "text_features", "tf_idf",
    "topics", "trees", "word_scorer",
}  # fmt: skip
"""The class names of format 1 that a saved model can hold. The others occur only in caches."""


@pytest.mark.parametrize("directory", MODEL_DIRECTORIES, ids=lambda directory: directory.name)
def test_model_reproduces_stored_predictions_and_explanations(directory):
    expected = json.loads((directory / "expected.json").read_bytes())
    predictions = load_model(directory).predict(expected.pop("data"), explain=True).to_dict("list")
    assert list(predictions) == list(expected)
    # Probabilities are rounded to six decimals, and the last may differ across CPUs.
    assert predictions.pop("probability") == pytest.approx(expected.pop("probability"), abs=2e-6)
    assert predictions == expected


@pytest.mark.parametrize("name", ["text-auto", "text-naive-bayes", "text-svm"])
def test_text_model_keeps_its_letter_tokens(name):
    model = load_model(FIXTURE_DIRECTORY / "models" / name)
    first, second, unknown = model.predict(["heart charged", "heart1 2charged", "xyz"]).probability
    assert first == second != unknown


def test_stored_models_cover_every_model_class():
    outlines = "".join((path / "model.json").read_text("utf-8") for path in MODEL_DIRECTORIES)
    assert set(re.findall(r'"class": "(\w+)"', outlines)) == MODEL_CLASS_NAMES


@pytest.fixture
def crawl_directory(tmp_path, monkeypatch):
    """A copy of the stored crawl as the working directory, with all connections blocked."""
    directory = shutil.copytree(FIXTURE_DIRECTORY / "crawl", tmp_path / "crawl")
    monkeypatch.chdir(directory)
    addresses = []

    def reject_connection(_, address):
        addresses.append(address)
        raise ConnectionRefusedError(address)

    monkeypatch.setattr(socket.socket, "connect", reject_connection)
    yield directory
    assert addresses == []


def test_stored_manifest_yields_every_page_and_failure(crawl_directory):
    records = list(read_pages(crawl_directory / "manifest.parquet"))
    pages = [record for record in records if isinstance(record, Page)]
    assert {page.url.rpartition("/")[2]: (page.content_type, page.body) for page in pages} == {
        "html": ("text/html", b"<title>Heart</title><p>A new valve</p>"),
        "latin": ("text/plain; charset=latin-1", b"Caf\xe9 on the moon"),
        "redirect": ("text/html", b"<p>The queen takes a pawn</p>"),
    }
    reasons = sorted(record.reason for record in records if record not in pages)
    assert reasons == ["HTTP 404", "forbidden by robots.txt", "not text"]


@pytest.mark.parametrize("has_index", [True, False])
def test_recrawl_reproduces_manifest_without_a_request(crawl_directory, has_index):
    if not has_index:
        (crawl_directory / "crawls/index-1.sqlite").unlink()
    manifest_path = crawl_directory / "new.parquet"
    settings = CrawlSettings(allow_private=True, delay=0, retries=0, timeout=1)
    crawl_source(CrawlSource(urls="urls.txt"), settings, manifest_path)

    stored_path = crawl_directory / "manifest.parquet"
    assert read_table(manifest_path).to_pylist() == read_table(stored_path).to_pylist()
    assert list(read_pages(manifest_path)) == list(read_pages(stored_path))
    (warc_path,) = crawl_directory.glob("crawls/*.warc.gz")
    stored_warc_path = FIXTURE_DIRECTORY / "crawl/crawls" / warc_path.name
    assert warc_path.read_bytes() == stored_warc_path.read_bytes()


def test_score_table_has_stored_columns_and_values():
    scores = read_table(FIXTURE_DIRECTORY / "scores.parquet").to_pandas()
    expected = pd.read_csv(FIXTURE_DIRECTORY / "scores.csv", dtype=scores.dtypes.to_dict())
    assert set(scores.estimated) == {True, False}
    # CSV does not distinguish an empty string from a missing one.
    pd.testing.assert_frame_equal(scores.replace("", None), expected, check_dtype=False)
