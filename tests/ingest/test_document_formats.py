"""Detection and reading of each document format."""

import bz2
import csv
import gzip
import io
import lzma
import zlib

import pyarrow as pa
import pytest
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sources import (
    CORPUS,
    FILES,
    FRAME,
    count_reasons,
    make_tar,
    make_warc,
    make_zip,
    serialize_with,
)

from pusift.ingest.documents import Document, digest_text
from pusift.text import counts
from pusift.text.terms import Analyzer

IGNORED = {"__MACOSX/food/._0": "x", "food/.DS_Store": "x", "food/Thumbs.db": "x", ".git/a/b": "x"}
CSV = FRAME.to_csv(index=False)
XLSX = serialize_with(FRAME.to_excel, index=False)
NESTED_FILES = {f"top/{name}": text for name, text in FILES.items()}


def to_html(text):
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace("\n", "<br>")
    return f"<html><script>var x;</script><p>{text}</p><p hidden>unseen</p></html>"


def convert_files(convert, extension=""):
    return {name + extension: convert(text) for name, text in FILES.items()}


def make_warc_per_class(name, convert, record_type):
    return {
        f"{label}/{name}": make_warc(
            {f"http://x/{index}": convert(text) for index, text in texts.items()}, record_type
        )
        for label, texts in FRAME.groupby("Category")["Text"]
    }


def summarize_documents(documents):
    return sorted((digest_text(d.text), d.text.split(), d.labels) for d in documents)


FILES_BY_FORMAT = {
    "directories": FILES | IGNORED,
    "nested": {name.replace("/", "/a/b/"): text for name, text in NESTED_FILES.items()},
    "cp1252 files": convert_files(lambda text: text.replace("\n", "\r\n").encode("cp1252")),
    "utf-16 files": convert_files(lambda text: text.encode("utf-16")),
    "gzip files": convert_files(lambda text: gzip.compress(text.encode()), ".gz"),
    "html": convert_files(to_html),
    "http responses": convert_files(lambda text: f"HTTP/1.0 200 OK\nServer: x\n\n{to_html(text)}"),
    "zip": {"c.zip": make_zip(NESTED_FILES | IGNORED)},
    "tar": {
        "c.tar.xz": lzma.compress(make_tar({f"./{n}": t for n, t in (FILES | IGNORED).items()}))
    },
    "zip in tar": {"c.tgz": gzip.compress(make_tar({"c.zip": make_zip(FILES)}))},
    "zip per class": {
        f"{label}.zip": make_zip({name: text for name, text in FILES.items() if label in name})
        for _, label in CORPUS
    },
    "csv": {"c.csv": CSV},
    "semicolons": {"c.csv": FRAME.to_csv(index=False, sep=";").encode("cp1252")},
    "byte-order mark": {"c.CSV": FRAME.to_csv(lineterminator="\r\n").encode("utf-8-sig")},
    "utf-16": {"c.tsv": FRAME.to_csv(index=False, sep="\t").encode("utf-16")},
    "title and blank rows": {"c.csv": "My corpus\n\n" + CSV.replace("food\n", "food\n\n,\n")},
    "csv.bz2": {"c.csv.bz2": bz2.compress(CSV.encode())},
    "csv in zip": {"c.zip": make_zip({"data/c.csv": CSV})},
    "json": {"c.json": FRAME.to_json(orient="records")},
    "jsonl": {"c.jsonl.gz": gzip.compress(FRAME.to_json(orient="records", lines=True).encode())},
    "parquet": {"c.parquet": serialize_with(FRAME.to_parquet, index=False)},
    "xlsx": {"c.xlsx": XLSX},
    "xlsx in tar": {"c.tar": make_tar({"c.xlsx": XLSX})},
    "warc": make_warc_per_class("c.warc.gz", to_html, "response"),
    "wet": make_warc_per_class("c.wet", str, "conversion"),
}


@pytest.mark.parametrize("files", FILES_BY_FORMAT.values(), ids=FILES_BY_FORMAT)
def test_all_formats_yield_the_same_documents(read_source, files):
    expected = summarize_documents(Document("", "", text, (label,)) for text, label in CORPUS)
    assert summarize_documents(read_source(files, labeled=True)) == expected
    if len(files) == 1:
        assert summarize_documents(read_source({}, f"data/{min(files)}", labeled=True)) == expected


def test_large_field_is_read_up_to_max_megabytes(read_source):
    csv.writer(text := io.StringIO()).writerows([("text", "id"), ("a, b\n" * 10**6, 1), ("c", 2)])
    assert [len(d.text) for d in read_source({"c.csv": text.getvalue()})] == [5 * 10**6, 1]
    assert count_reasons(read_source({}, max_megabytes=1)) == {"too large": 1}


def test_single_file_is_detected_as_table_without_extension(read_source):
    files = {"a.txt": "Ticket ID\tText\r\n1\tone\r\n".encode("utf-16"), "b": '{"text": "one"}\n'}
    for name in files:
        assert [d.text for d in read_source(files, f"data/{name}")] == ["one"]


def test_text_setting_marks_only_files_with_that_column_as_tables(read_source):
    files = {"1.txt": "Dear Ann,\nRemark\nthis", "2.txt": "Title\nn;remark\n1;a\n2;b\n3;c"}
    assert [d.text for d in read_source(files, text="remark")] == [files["1.txt"], "a", "b", "c"]
    assert [d.text for d in read_source({}, "data/1.txt", text="remark")] == [files["1.txt"]]


def test_only_prose_column_is_detected_as_text(read_source):
    documents = read_source({"c.csv": "n,feedback,shop\n1,it came a week late,north\n"})
    assert [d.text for d in documents] == ["it came a week late"]


def test_lines_format_yields_one_document_per_nonblank_line(read_source):
    documents = read_source({"c.txt": "one, two\r\n\r\nthree"}, "data/c.txt", format="lines")
    assert [(d.id, d.text) for d in documents] == [("1", "one, two"), ("3", "three")]


def test_warc_responses_are_decoded_or_skipped(read_source):
    compressed = gzip.compress(b"<p>chunked")
    chunks = b"%x\r\n%s\r\n0\r\n\r\n" % (len(compressed), compressed)
    brotli = pa.compress(b"<p>brotli", "brotli", asbytes=True)
    headers = {"Transfer-Encoding": "chunked", "Content-Encoding": "gzip"}
    responses = {
        "http://x/1": (chunks, "200 OK", headers),
        "http://x/2": ("<p>decoded", "200 OK", headers),
        "http://x/3": (brotli, "200 OK", {"Content-Encoding": "br"}),
        "http://x/4": ("gone", "404 Not Found", {}),
        "http://x/5": ("p {}", "200 OK", {"Content-Type": "text/css"}),
        "http://x/6": (gzip.compress(b"a" * 10**7), "200 OK", {"Content-Encoding": "gzip"}),
    }
    records = read_source({"c.warc.gz": make_warc(responses)}, max_megabytes=1)
    assert [d.text for d in records[:3]] == ["chunked", "decoded", "brotli"]
    assert count_reasons(records) == {"HTTP 404": 1, "not text": 1, "too large": 1}


def test_svmlight_matches_scikit_learn(read_source):
    X = [[0, 2, 0.5, 1, 7], [1, 0, 3, 3, 1], [4, 4, 0, 0, 1e-7]]
    dump_svmlight_file(X, [1, -1, 1], buffer := io.BytesIO(), comment="test", query_id=[1, 1, 2])
    documents = read_source({"vectors": buffer.getvalue()}, labeled=True)
    matrix = counts.Counter(Analyzer([], "none")).count([d.text for d in documents], True).matrix
    expected, targets = load_svmlight_file("data/vectors", dtype="float32")
    assert (matrix != expected).nnz == 0
    assert [float(*d.labels) for d in documents] == list(targets)


def test_counts_need_no_target_and_times_of_day_are_text(read_source):
    documents = read_source({"a.pos": "1:2\t03:1.0 # first\r\n", "b.txt": "10:30 11:45 lunch"})
    assert [(d.id, d.text, d.counted) for d in documents] == [
        ("first", "1:2 3:1", True),
        ("b.txt", "10:30 11:45 lunch", False),
    ]


def test_warc_crawler_metadata_is_skipped(read_source):
    urls = ["metadata://gnu.org/software/wget/warc/wget.log", "urn:X-wpull:log", "file:///a.txt"]
    records = read_source({"a.warc.gz": make_warc(dict.fromkeys(urls, "some words"), "resource")})
    assert [record[2] for record in records] == [*["crawler metadata"] * 2, "some words"]


def test_warc_body_may_be_raw_deflate(read_source):
    body = zlib.compress(b"some words", wbits=-zlib.MAX_WBITS)
    warc = make_warc({"http://x/": (body, "200 OK", {"Content-Encoding": "deflate"})})
    assert [record.text for record in read_source({"a.warc.gz": warc})] == ["some words"]
