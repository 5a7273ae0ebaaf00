"""Reading of DMOZ and Curlie dumps, and topic filtering. No test sends a request."""

import gzip
import tarfile
from itertools import chain
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from pusift.crawl import order
from pusift.crawl.dumps import read_dump
from pusift.crawl.manifest import crawl_source
from pusift.crawl.outcomes import Site
from pusift.crawl.pages import Page, read_pages
from pusift.crawl.settings import CrawlSettings, CrawlSource, list_source_files
from pusift.errors import ConfigurationError, CorruptFileError, InsufficientDataError
from pusift.files import streams

SITES = [
    Site("http://a.example/?x=1&copy=2", ("Health/Conditions/Diabetes",), 'Sugar\n"Salt" & <fat>'),
    Site("http://b.example/", ("Health/Conditions/Diabetes/Type_1",), "Insulin\nPumps"),
    Site("http://b.example/", ("Regional/R_&_B",), "Insulin\nPumps"),
    Site("http://c.example/", ("Health/Conditions/Diabetes_Insipidus",), "Water\nBalance"),
    Site("http://d.example/", ("World/Türkçe/Sağlık",), "Şeker\nHastalığı"),
]
A, B, _, C, D = (site.url for site in SITES)


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make_rdf(sites=SITES, has_topic_element=True):
    parts = ['<?xml version="1.0"?>\n<RDF xmlns="http://dmoz.org/rdf/">\n<Topic r:id=""></Topic>']
    for site in sites:
        url, topic = escape(site.url), escape(*site.topics)
        title, text = site.description.split("\n")
        parts += [
            f'<Topic r:id="Top/{topic}">\n<link r:resource="{url}"/>\n</Topic>',
            f'<ExternalPage about="{url}">\n<d:Title>{title}</d:Title>',
            f"<d:Description>{escape(text)}</d:Description>",
            f"<topic>Top/{topic}</topic>" * has_topic_element + "</ExternalPage>",
        ]
    return "\n".join([*parts, "</RDF>"]).encode()


def write_curlie_dump(extra_rows=""):
    Path("dump").mkdir()
    sites = ["\t".join([s.url, *s.description.split("\n"), str(i)]) for i, s in enumerate(SITES)]
    topics = [f"{i}\t{site.topics[0]}\t1\t\t\t" for i, site in enumerate(SITES)]
    Path("dump/rdf-Top-c.tsv").write_bytes("\r\n".join([*sites, extra_rows]).encode())
    Path("dump/rdf-Top-s.tsv").write_bytes("\n".join(topics).encode())
    with tarfile.open("dump.tar.gz", "w:gz") as tar:
        tar.add("dump")
    return "dump.tar.gz"


def list_ordered_urls(**keys):
    return [site.url for site in chain(*order.SiteOrder(CrawlSource(**keys)).iter_batches())]


def test_all_dump_formats_yield_the_same_sites(monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 300)  # so that elements span block boundaries
    Path("new.rdf.u8").write_bytes(make_rdf())
    Path("old.gz").write_bytes(gzip.compress(make_rdf(has_topic_element=False) + b"\x01\xff"))
    for path in ["new.rdf.u8", "old.gz", write_curlie_dump(), "dump", "dump/rdf-Top-c.tsv"]:
        assert list(read_dump(Path(path))) == SITES


@pytest.mark.parametrize(
    ("content", "error_type", "value"),
    [
        (make_rdf()[:-30], CorruptFileError, '<ExternalPage about="http://d.example/">'),
        (make_rdf([]), InsufficientDataError, None),
        (A.encode(), CorruptFileError, None),
    ],
    ids=["truncated", "no sites", "not a dump"],
)
def test_invalid_dump_is_rejected(content, error_type, value):
    Path("content").write_bytes(content)
    with pytest.raises(error_type) as caught:
        list_ordered_urls(dump="content")
    assert caught.value.path == "content"
    assert (caught.value.value and caught.value.value.splitlines()[0]) == value


def test_curlie_dump_ignores_unrelated_files():
    archive = write_curlie_dump()
    Path("dump/._rdf-Top-c.tsv").write_bytes(b"\0\5")
    Path("dump/README").symlink_to("missing")
    with tarfile.open("cluttered.tar", "w") as tar:
        tar.add("dump")
    Path(archive).rename(f"dump/{archive}")
    assert list(read_dump(Path("cluttered.tar"))) == list(read_dump(Path("dump"))) == SITES
    assert list_source_files(Path("dump")) == [Path(f"dump/rdf-Top-{kind}.tsv") for kind in "cs"]


def test_source_path_expands_home_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    archive = write_curlie_dump()
    assert sorted(list_ordered_urls(dump=f"~/{archive}")) == [A, B, C, D]
    assert list_source_files(Path("~", archive)) == [tmp_path / archive]


def test_invalid_rows_are_counted():
    sites = order.SiteOrder(CrawlSource(dump=write_curlie_dump(f"{A}\tshort\n{A}\tno\ttopic\t99")))
    assert len(*sites.iter_batches()) == 4
    assert sites.metadata == {"entries": 7, "damaged": 2, "idle_exclusions": []}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"include": "Health/Conditions/Diabetes"}, [A, B]),
        ({"include": "/top/health/*diabetes/"}, [A, B]),
        ({"include": ["Regional/R & B", "World"]}, [B, D]),
        ({"include": "Top", "exclude": "Adult"}, [A, B, C, D]),
        ({"exclude": "*/Diabetes"}, [C, D]),
        ({"include": "Health", "exclude": "Regional"}, [A, C]),
    ],
)
def test_exclude_takes_precedence_over_include(keys, expected):
    assert sorted(list_ordered_urls(dump=write_curlie_dump(), **keys)) == expected


@pytest.mark.parametrize(
    ("keys", "suggestion"),
    [
        ({"include": "Health/Diabets"}, "'Health/Conditions/Diabetes'"),
        ({"exclude": "Diabetes"}, "'Health/Conditions/Diabetes'"),
        ({"include": "Arts"}, "Health, Regional, World"),
    ],
)
def test_unknown_topic_is_rejected_with_suggestion(keys, suggestion):
    with pytest.raises(ConfigurationError, match=suggestion) as caught:
        list_ordered_urls(dump=write_curlie_dump(), **keys)
    assert [caught.value.value] == list(keys.values())


def test_fetch_false_uses_descriptions_as_pages():
    crawl_source(
        CrawlSource(dump=write_curlie_dump(), include="World", fetch=False),
        CrawlSettings(),
        Path("manifest"),
    )
    assert list(read_pages(Path("manifest"))) == [
        Page(D, "text/plain; charset=utf-8", "Şeker\nHastalığı".encode(), "World/Türkçe/Sağlık")
    ]
    assert not Path("crawls").exists()


def test_site_with_two_topics_yields_a_page_for_each():
    crawl_source(
        CrawlSource(dump=write_curlie_dump(), fetch=False), CrawlSettings(), Path("manifest")
    )
    pairs = [(page.url, (page.topic,)) for page in read_pages(Path("manifest"))]
    assert sorted(pairs) == [site[:2] for site in SITES]
