import pytest

from pusift.text.content import decode_content, extract_text, is_binary
from pusift.text.mail import strip_mail

POST = """From: ann@example.org
Subject: Re: orbits
References: <1@example.org>
\t<2@example.org>

In article <1@example.org> Bo writes:
> quoted
  >> twice
Body: kept
-- 
Ann of the space agency
"""  # noqa: W291


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<title>Top</title><p>un<b>believ</b>able</p><p>next<br>line",
            "Top unbelievable next line",
        ),
        ("<p>a</p><title>Late</title>", "Late a"),
        ("<table><tr><td>a<td>b</table><ul><li>c<li>d</ul>", "a b c d"),
        ("<p>a<IMG alt=x>b<select><option>c<option>d</select>", "a b c d"),
        ("<p><details><summary>a</summary>b</details><figure>c<figcaption>d</figure>", "a b c d"),
        ("<script>x</script><style>x</style><!-- x --><noscript>x</noscript>a", "a"),
        ("<p>a<template>x</template><input type=hidden value=x><dialog>x</dialog>", "a"),
        ("<p hidden>x<b>x</b></p><p style='color:red; DISPLAY : None'>x</p>a", "a"),
        ("<p style='visibility:hidden'>x</p><p style='overflow:hidden'>a", "a"),
        ("<style>/* {.b */ .x, #y > i {display:none}</style><p class=x>x<p id=y>a<i>x</i>", "a"),
        ("<style>.t{display:none} .t.on{display:block}</style><p class=t>x<p class='t on'>a", "a"),
        ("<style>@media print {p {display:none}} body{display:none}</style><p>a", "a"),
        ("<style media=print>p {display:none}</style><p>a", "a"),
        ("<style>p:hover, a[x=, >, 1 {display:none}}}</style><p>a", "a"),
        ("<p>un<!-- -->bro<WBR>k<Em>en</Em><my-card>a</my-card>b", "unbroken a b"),
        ("<p>a<div hidden style='display:none'><svg><title>x</title></svg><p hidden>x</div>", "a"),
        ("<title>a</title><frameset><frame></frameset><noframes>x</noframes>", "a"),
        ("<p>a<iframe>x</iframe><video>x</video><dialog open>b</dialog>", "a b"),
        ("<div>" * 5000 + "a", "a"),
        ("HTTP/1.1 200 OK\r\nServer: x\r\n\r\n<p>caf&eacute;", "café"),
        ("Date: today\nContent-type: text/html\n\nplain <x>words", "plain words"),
        ("Good film.<br /><br />See it", "Good film. See it"),
        ("Q&amp;A at AT&T: a < b, the <script> tag", "Q&A at AT&T: a < b, the <script> tag"),
        ("Title: one\nAuthor: two\n\nthree", "Title: one Author: two three"),
    ],
    ids=lambda text: text[:30],
)
def test_extract_text_returns_only_visible_text(html, expected):
    assert extract_text(html).split() == expected.split()


@pytest.mark.parametrize(
    ("text", "encoding", "content_type"),
    [
        ("<meta charset=koi8-r>диабет", "koi8-r", ""),
        ("糖尿病", "shift_jis", "text/html; charset=Shift_JIS"),
        ("①髙", "cp932", "text/html; charset=Shift_JIS"),
        ("<meta charset=koi8-r>да", "cp1251", "text/html; charset=windows-1251"),
        ("<meta http-equiv=content-type content='text/html; charset=euc-kr'>똠", "cp949", ""),
        ("<?xml version='1.0' encoding='gb2312'?>镕𠀀", "gb18030", ""),
        ("<meta charset=iso-2022-jp>返金", "iso2022_jp", ""),
        ("Set charset=koi8-r in the café", "cp1252", ""),
        ("<meta charset=utf-16>œuvre", "cp1252", ""),
        ("<meta charset=iso-8859-1>œuvre", "cp1252", ""),
        ("<meta charset=iso-8859-1>œuvre", "utf-8", ""),
        ("<meta charset=utf-8>œuvre", "cp1252", ""),
        ("<meta charset=koi8-r>œuvre", "utf-16", ""),
    ],
)
def test_decode_content_honors_declared_charset_unless_unicode(text, encoding, content_type):
    assert decode_content(text.encode(encoding), content_type) == text


@pytest.mark.parametrize(
    "text",
    [
        *("if x<y then stop", "p<0.05 and n>30", "a<b and c>d", "for (i=0; i<n; i++) go"),
        *("Ann <ann@example.org> wrote", "<https://example.org/a> link", "a List<String> value"),
        *("the <script> tag", "a <title> or <textarea> tag", "an arrow <!-- here", "x </3 y <?"),
    ],
)
@pytest.mark.parametrize("template", ["{}", "<a href=x>{}</a>", "<p>{}", "{}<br>"])
def test_extract_text_keeps_brackets_that_start_no_tag(text, template):
    assert extract_text(template.format(text)) == text


@pytest.mark.parametrize(
    "html",
    [
        "<p class=MsoNormal>a<o:p></o:p></p>b",
        "a<br><td nowrap><font face=Times New Roman>b<img src='x",
        "<div itemscope ng-app>a</div><jats:p>b</jats:p><!-- c --><v:shape/>",
        "a <sub>b</sub>",
        "<!DOCTYPE html>a <unknown attribute>b",
    ],
)
def test_extract_text_removes_the_tags_of_fragments(html):
    assert extract_text(html).split() == ["a", "b"]


def test_is_binary_detects_control_characters_and_pdf():
    assert is_binary(decode_content(bytes(range(256))))
    assert is_binary("%PDF-1.4\n1 0 obj")
    assert not is_binary("a page\fand a stray \x1a")


def test_strip_mail_removes_requested_parts():
    assert strip_mail(POST, ["headers", "quotes", "signatures"]) == "Body: kept\n"
    assert strip_mail(POST.replace("\n", "\r\n"), ["headers"]) == POST[POST.index("In article") :]
    assert strip_mail("Aim: cure\n\nText", ["headers"]) == "Aim: cure\n\nText"


def test_extract_text_keeps_lines_that_resemble_http_headers():
    note = "Server: prod-3\nProblem: charged twice\n\nthanks"
    assert extract_text(note) == note


def test_extract_text_handles_many_unclosed_fonts_and_style_sheets():
    fonts = "".join(f"<style>.s{i}{{}}</style><font size={i}>a<b>b</b><p>" for i in range(20_000))
    assert extract_text(f"{fonts}<i hidden>x</i>c").split() == ["ab"] * 20_000 + ["c"]
