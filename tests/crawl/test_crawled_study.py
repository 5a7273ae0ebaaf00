"""The bundled diabetes study, from a dump of loopback pages to its report."""

import shutil
from itertools import combinations

import pandas as pd
import pytest
from crawl_webkb import DIABETES_TOPIC, make_diabetes_study, serve_dump
from loopback import LoopbackServer
from studies import generate_documents, read_scores, run_study

pytestmark = pytest.mark.slow


def read_manifests(directory):
    return {path.name: pd.read_parquet(path) for path in directory.glob("results/crawls/*.parquet")}


@pytest.fixture(scope="module")
def crawled_study(tmp_path_factory):
    directory = tmp_path_factory.mktemp("diabetes")
    pages = [
        (f"<html><p>{text}".encode(), DIABETES_TOPIC if topic == "heart" else f"Science/{topic}")
        for text, topic in generate_documents(count_per_topic=150)
    ]
    study = make_diabetes_study(delay=0, timeout=1, retries=1, max_megabytes=0.1)
    study |= {"selectors": ["df"], "sizes": [200], "learners": ["rocchio+em"], "estimates": False}
    with LoopbackServer() as server:
        serve_dump(server, pages, 9, directory)
        run_study(directory, study)
        yield directory, study, server


def test_study_on_crawled_pages_reaches_high_f1(crawled_study):
    assert read_scores(crawled_study[0])["f1"].item() > 0.8


def test_report_lists_failure_outcomes_and_incomplete_samples(crawled_study):
    report = (crawled_study[0] / "results/report/index.html").read_text()
    for expected in ["HTTP 404", "HTTP 500", "too large", "timed out", "no connection", "of 539"]:
        assert expected in report


def test_samples_from_disjoint_slices_share_no_url(crawled_study):
    samples = [set(manifest["url"]) for manifest in read_manifests(crawled_study[0]).values()]
    assert len(samples) == 4
    assert not any(left & right for left, right in combinations(samples, 2))


def test_copied_archive_reproduces_manifests_without_requests(crawled_study, tmp_path):
    directory, study, server = crawled_study
    shutil.copytree(directory / "crawls", tmp_path / "crawls")
    shutil.copy(directory / "curlie-rdf-all.tar.gz", tmp_path)
    server.requests.clear()
    run_study(tmp_path, study | {"crawl": {"allow_private": True}}, "--until", "crawl_pages")
    assert server.requests == []
    new_manifests = read_manifests(tmp_path)
    assert all(
        new_manifests[name].equals(manifest) for name, manifest in read_manifests(directory).items()
    )
