"""End-to-end tests of the report that the workflow writes, and of its page in Chromium."""

import csv
import json
import os
import shutil
import zipfile

import pandas as pd
import pytest
import xxhash
from playwright.sync_api import sync_playwright
from studies import generate_documents, read_scores, run_study

from pusift.report.blocks import Figure, Finding, Findings, Heading, Listing, Section, Table
from pusift.report.page import write_page
from pusift.report.parts import write_part
from pusift.study.report.cells import build_cell_data

pytestmark = pytest.mark.slow

MARKUP_TOPIC = "</script><img src=x onerror=alert(1)>"
MARKUP_FILE_NAME = "<img src=y onerror=alert(2)>.txt"
STUDY = {
    "datasets": {
        "news": {"labeled": "news.csv", "topics": [MARKUP_TOPIC, "orbit"], "split": {"gamma": 0.5}},
        "pu": {"positive": "p", "unlabeled": "news.csv"},
    },
    "selectors": ["df", "tf_df"],
    "sizes": [30, 300],
    "learners": ["Roc-EM", "NB-EM", "spy+em"],
    "settings": {"spy": {"share": 0.2}},
}
CHROMIUM_FLAGS = [
    *["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
    *["--disable-component-update", "--disable-sync"],
]


@pytest.fixture(scope="module")
def study_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("study")
    rows = list(generate_documents((MARKUP_TOPIC, "orbit", "chess")))
    with (directory / "news.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows, rows[-1]])
    (directory / "p").mkdir()
    for index, (text, _) in enumerate(rows[:40]):
        (directory / f"p/{index}.txt").write_text(text)
    (directory / "p" / MARKUP_FILE_NAME).touch()
    run_study(directory, STUDY)
    return directory


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs chromium on PATH")
    assert chromium, "CI must have chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=CHROMIUM_FLAGS, chromium_sandbox=os.geteuid() != 0
        )


@pytest.fixture
def open_page(browser):
    """Yield a function that opens a file. A console message, error, dialog or request fails."""
    page, events = browser.new_page(), []
    for event in "console", "pageerror", "dialog":
        page.on(event, events.append)
    page.on("request", lambda x: x.url.startswith("data:") or events.append(x.url))

    def open_page(path):
        page.goto(path.as_uri())
        assert events.pop(0) == path.as_uri()
        return page

    yield open_page
    page.close()
    assert events == []


def read_column(page, header):
    headers = page.locator("#cells th").all_text_contents()
    return page.locator(f"#cells td:nth-child({headers.index(header) + 1})").all_text_contents()


def test_score_table_paginates_filters_and_sorts(study_directory, open_page):
    page, scores = (
        open_page(study_directory / "results/report/index.html"),
        read_scores(study_directory),
    )
    assert page.text_content("#page-range") == f"1–25 of {len(scores)}"
    page.click("#next")
    assert len(read_column(page, "F1")) == len(scores) - 25

    page.fill("#filter", "DF roc-em")
    page.get_by_role("button", name="F1", exact=True).click()
    expected_rows = scores.query("selector == 'df' and learner == 'rocchio+em' and not estimated")
    expected_f1 = [f"{f1:.3f}" for f1 in sorted(expected_rows.f1)]
    assert read_column(page, "F1") == [*reversed(expected_f1), "–", "–"]
    page.get_by_role("button", name="F1", exact=True).click()
    assert read_column(page, "F1") == [*expected_f1, "–", "–"]

    page.fill("#filter", "30")
    page.get_by_label("Task").select_option(MARKUP_TOPIC)
    assert (read_column(page, "Task"), read_column(page, "Size")) == (
        [MARKUP_TOPIC] * 6,
        ["30"] * 6,
    )


def test_page_escapes_markup_and_links_to_all_exported_files(study_directory, open_page):
    page = open_page(study_directory / "results/report/index.html")
    assert MARKUP_TOPIC in page.text_content("#tasks") and MARKUP_FILE_NAME in page.text_content(
        "#skipped"
    )
    images = page.eval_on_selector_all(
        "img", "elements => elements.map(i => [i.src, i.naturalWidth])"
    )
    assert images and all(source.startswith("data:") and width for source, width in images)
    links = page.eval_on_selector_all(
        ".export-links a", "elements => elements.map(a => a.getAttribute('href'))"
    )
    report = study_directory / "results/report"
    assert set(links) == {str(path.relative_to(report)) for path in report.glob("*/[!.]*")}


def test_every_block_type_escapes_markup(tmp_path, open_page):
    text = f'"> {MARKUP_TOPIC} $x^$'
    figure = Figure("figure", text, lambda figure: figure.subplots().set_title(text))
    blocks = [text, Heading(text), Listing(text, text), Findings([Finding(text, text, text)])]
    blocks += [figure, Table("table", text, [text], [[text]])]
    write_part(tmp_path / "part", [Section(text, blocks)])
    write_page(tmp_path / "page.html", text, [tmp_path / "part"])
    page = open_page(tmp_path / "page.html")
    assert page.text_content("main").count(text) == 12
    assert page.eval_on_selector_all(
        "img", "elements => elements.map(i => i.naturalWidth > 0)"
    ) == [True]


def test_page_size_is_bounded_for_large_study(simulate_study, tmp_path, open_page):
    topics = [f"topic{index}" for index in range(21)]
    study = simulate_study(
        datasets={"news": {"labeled": "x", "topics": topics}}, seeds=list(range(5))
    )
    write_page(tmp_path / "page.html", "Large", [], build_cell_data(study.scores, {}))
    assert (tmp_path / "page.html").stat().st_size < 2.5e6
    page = open_page(tmp_path / "page.html")
    page.get_by_role("button", name="F1", exact=True).click()
    assert page.text_content("#page-range") == "1–25 of 50400"
    assert read_column(page, "F1")[0] == f"{max(study.scores['f1'].to_pylist()):.3f}"


def test_data_tables_count_skipped_and_duplicate_documents(study_directory):
    tables = study_directory / "results/report/tables"
    counts = pd.read_csv(tables / "read.csv").to_numpy().tolist()
    assert counts == [["news", 241, 0, 1, 240], ["pu", 282, 1, 41, 240]]
    reasons = pd.read_csv(tables / "skipped.csv", index_col="Reason").Count
    assert reasons["left U: also in P"] == 40


def test_provenance_contains_settings_versions_and_digests(study_directory):
    record = json.loads((study_directory / "results/provenance.json").read_text())
    assert record["study"]["settings"]["spy"] == {"share": 0.2, "noise": 0.15, "smoothing": 0.1}
    assert record["versions"]["pandas"] == pd.__version__
    files = [study_directory / "news.csv", *(study_directory / "p").iterdir()]
    expected = {
        str(f.relative_to(study_directory)): xxhash.xxh3_128_hexdigest(f.read_bytes())
        for f in files
    }
    assert record["inputs"].pop("(stop list)") and record["inputs"] == expected


def test_snakemake_report_bundle_includes_report_files(study_directory):
    run_study(study_directory, STUDY, "--report", "bundle.zip")
    names = {
        name.rpartition("/")[2]
        for name in zipfile.ZipFile(study_directory / "bundle.zip").namelist()
    }
    assert {"index.html", "provenance.json", "figures-1-to-5.png", "table-1.csv"} <= names
