"""PDF, DOCX, RTF, emlx and fastText files."""

import pytest
from sources import make_zip

from pusift.ingest import extraction, pdf


def make_pdf(*lines, position="20 100", trailer=""):
    """Return a PDF of one page. PDFium rebuilds the missing cross-reference table."""
    text = " ".join(f"({line}) Tj 0 -14 Td" for line in lines)
    stream = f"BT /F 12 Tf {position} Td {text} ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{x}\nendobj\n" for number, x in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n"


def make_docx(body):
    xml = f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'
    return make_zip({"[Content_Types].xml": "", "word/document.xml": xml})


ENCRYPTION = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
DOCX_BODY = (
    "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Ca</w:t></w:r><w:ins><w:t>fé</w:t></w:ins>"
    "<w:moveFrom><w:t>moved</w:t></w:moveFrom><w:instrText>PAGE</w:instrText><w:tab/><w:t>b</w:t>"
    "</w:p><w:tbl><w:tc><w:p><w:t>c</w:t></w:p></w:tc><w:tc><w:p><w:t>d</w:t></w:p></w:tc></w:tbl>"
)
DOCUMENTS = {
    "pdf": (make_pdf("Heart treat-", "ment works"), "Heart treatment works"),
    "docx": (make_docx(DOCX_BODY), "Café\tb\nc\nd"),
    "rtf": (
        r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Arial;}}\'e4\'e0\par \u-10179?\u-8704? \{}",
        "да\n😀 {",
    ),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_text_is_extracted_regardless_of_extension(read_source, name):
    content, expected = DOCUMENTS[name]
    files = {"a.txt": content, "b.zip": make_zip({"c": content})}
    for file_format in None, name, "document":
        records = read_source(files, format=file_format)
        assert [x[1:3] for x in records] == [("a.txt", expected), ("b.zip/c", expected)]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (make_pdf(), "scanned PDF (no text layer)"),
        (make_pdf("Background", position="20 900"), "scanned PDF (no text layer)"),
        (make_pdf("Secret", trailer=ENCRYPTION), "encrypted PDF"),
        (make_pdf("Truncated")[:60], "corrupt PDF"),
        (make_docx("<w:p>"), "corrupt DOCX"),
        (make_docx("<w:p/>"), "empty"),
        (r"{\rtf1 truncated", "corrupt RTF"),
    ],
    ids=range(7),
)
def test_unusable_document_is_skipped_with_reason(read_source, content, reason):
    assert [record.reason for record in read_source({"a": content})] == [reason]


@pytest.mark.parametrize("name", DOCUMENTS)
def test_text_and_file_size_are_limited(read_source, monkeypatch, name):
    files = {"a": DOCUMENTS[name][0]}
    assert read_source(files, max_megabytes=3e-6)[0].reason == "too large"
    monkeypatch.setattr(extraction, "MAX_FILE_BYTES", 10)
    assert read_source(files)[0].reason == extraction.FILE_TOO_LARGE


def test_pdf_page_count_is_limited(read_source, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 0)
    assert read_source({"a": make_pdf("Text")})[0].reason == "more than 0 pages"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("strip", [None, "headers"])
def test_emlx_has_the_text_of_its_message(read_source, newline, strip):
    message = "From: a@example.org\nSubject: b\nContent-Transfer-Encoding: base64\n\naGVhcnQ=\n"
    emlx = f'{len(message):<10}\n{message}<?xml version="1.0"?>\n<plist><key>flags</key></plist>\n'
    files = {"a.eml": message.replace("\n", newline), "b": emlx.replace("\n", newline)}
    first, second = read_source(files, strip=strip)
    assert "heart" in first.text
    assert second.text == first.text


def test_text_that_starts_with_a_number_is_not_emlx(read_source):
    assert read_source({"a": "3\nNote: kept whole"})[0].text == "3\nNote: kept whole"


@pytest.mark.parametrize(
    "content",
    [
        "__label__a __label__b red, ripe\n\n__label__1 green\n",
        "__label__a\t__label__b\tred, ripe\r\n\r\n__label__1\tgreen",
        "red, ripe __label__a __label__b\n\ngreen __label__1\n",
    ],
)
def test_fasttext_lines_have_labels(read_source, content):
    records = read_source({"a.txt": content}, "data/a.txt", labeled=True)
    assert [x[1:4] for x in records] == [("1", "red, ripe", ("a", "b")), ("3", "green", ("1",))]
