"""Reading of URL lists, and their seeded order. No test sends a request."""

import gzip
from collections import Counter
from itertools import chain
from pathlib import Path

import openpyxl
import pytest
from pydantic import ValidationError
from scipy.stats import chisquare

from pusift.crawl import order
from pusift.crawl.lists import read_url_list
from pusift.crawl.settings import CrawlSource
from pusift.errors import ColumnError

A, B = "http://a.example/?x=1&copy=2", "http://b.example/"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def list_ordered_urls(**keys):
    return [site.url for site in chain(*order.SiteOrder(CrawlSource(**keys)).iter_batches())]


def write_url_list(url_count):
    Path("urls.txt").write_text("\n".join(f"http://site.example/{i}" for i in range(url_count)))
    return "urls.txt"


def test_crawl_name_and_order_match_format_1():
    keys = {"urls": write_url_list(8), "seed": 1, "slice": (0.2, 1)}
    assert CrawlSource(**keys).crawl_name == "4d7a9840fda2"
    assert list_ordered_urls(**keys) == [f"http://site.example/{i}" for i in (0, 7, 2, 5, 1, 3, 4)]


def test_sample_is_uniform():
    urls = write_url_list(20)
    counts = Counter(
        url for seed in range(300) for url in list_ordered_urls(urls=urls, seed=seed)[:3]
    )
    assert len(counts) == 20 and chisquare(list(counts.values())).pvalue > 0.01


def test_order_is_independent_of_file_order_and_batch_size(monkeypatch):
    expected = list_ordered_urls(urls=write_url_list(300))
    Path("duplicates.txt").write_text(
        "\n".join(sorted(expected) + [url.title()[:20] + url[20:] for url in expected])
    )
    monkeypatch.setattr(order, "_EXTRA_CANDIDATES", 0)
    assert list_ordered_urls(urls="duplicates.txt", sample=1) == expected


def test_slices_partition_urls_regardless_of_seed():
    urls = write_url_list(1000)
    low = list_ordered_urls(urls=urls, slice=(0, 0.3))
    high = list_ordered_urls(urls=urls, slice=(0.3, 1), seed=1)
    assert sorted(low + high) == sorted(list_ordered_urls(urls=urls))
    assert 250 < len(low) < 350


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("urls.txt", f"# mine\r\n\r\n {A} \r\nb.example/  # a note\r\n".encode("utf-16")),
        ("urls.gz", gzip.compress(f'"{A}"\n{B}'.encode())),
        ("urls.csv", f"Name;URL\nfirst;{A}\n;\nsecond;{B}\n".encode("utf-8-sig")),
        ("urls.csv", f"name,home\nfirst,{A}\nsecond,{B}\n".encode()),
        ("urls.csv", f"{A}\n{B}\n".encode()),
        ("urls.tsv", f"first\t{A}\nsecond\t{B}\n".encode()),
        ("urls.jsonl", f'{{"url": "{A}"}}\n{{"url": "{B}"}}'.encode()),
    ],
    # Gzip output contains a timestamp, and parallel workers must generate identical test ids.
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_read_url_list_handles_comments_encodings_and_table_formats(name, content):
    Path(name).write_bytes(content)
    assert [site.url for site in read_url_list(Path(name))] == [A, B]


def test_read_url_list_reads_workbook():
    workbook = openpyxl.Workbook()
    for row in [("n", "Link"), (1, A), (2, B)]:
        workbook.active.append(row)
    workbook.save("urls.xlsx")
    assert sorted(list_ordered_urls(urls="urls.xlsx")) == [A, B]


def test_table_with_two_url_columns_is_rejected():
    Path("urls.csv").write_text(f"old,new\n{A},{B}\n")
    with pytest.raises(ColumnError) as caught:
        list_ordered_urls(urls="urls.csv")
    assert (caught.value.path, caught.value.value) == ("urls.csv", ["old", "new"])


@pytest.mark.parametrize(
    "keys",
    [
        {"urls": "a", "dump": "b"},
        {"urls": "a", "include": "Arts"},
        {"sample": 5},
        {"urls": "a", "slice": [0.5, 0.5]},
    ],
)
def test_invalid_key_combination_is_rejected(keys):
    with pytest.raises(ValidationError):
        CrawlSource(**keys)
