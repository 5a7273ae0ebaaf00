"""Mail messages and mbox mailboxes, as written by the standard library."""

import mailbox
from email.message import EmailMessage
from email.policy import SMTP

import pytest
from sources import count_reasons

SUBJECT = "Rückerstattung für die Lieferung, die leider schon wieder beschädigt ankam"
BODY = "Die Größe stimmt nicht, " * 5 + "und das Öl läuft aus.\nFrom Köln\n"
HEADERS = f"From: ann@example.org\nSubject: {SUBJECT}\n\n"
HTML = f"<style>p {{ color: red }}</style><p>{BODY}</p>"


def make_message(body=BODY, **content_options):
    message = EmailMessage()
    message["Received"] = "from relay.example.org"
    message["From"], message["Subject"] = "ann@example.org", SUBJECT
    message.set_content(body, **content_options)
    return message


def make_mailbox(path, *messages):
    mbox = mailbox.mbox(path)
    for message in messages:
        mbox.add(message)
    mbox.close()
    return path.read_bytes()


def split_words(documents):
    return [document.text.split() for document in documents]


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("cte", ["8bit", "quoted-printable", "base64"])
@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_all_encodings_yield_the_same_text(read_source, subtype, cte, charset):
    body = HTML if subtype == "html" else BODY
    content = make_message(body, subtype=subtype, cte=cte, charset=charset).as_bytes(policy=SMTP)
    assert split_words(read_source({"1.eml": content})) == [(HEADERS + BODY).split()]
    assert split_words(read_source({}, strip=["headers"])) == [BODY.split()]


def test_seven_bit_charset_is_decoded(read_source):
    content = make_message("返金してください", charset="iso-2022-jp", cte="7bit").as_bytes()
    assert split_words(read_source({"1.eml": content}, strip=["headers"])) == [["返金してください"]]


@pytest.mark.parametrize("plain", [BODY, "View this mail as HTML."], ids=["full", "placeholder"])
def test_multipart_yields_one_alternative_and_attachment_names(read_source, plain):
    message = make_message(plain)
    message.add_alternative(HTML, subtype="html")
    message.add_attachment(bytes(999), "application", "pdf", filename="Überweisung.pdf")
    documents = read_source({"1.eml": message.as_bytes()}, strip=["headers"])
    assert split_words(documents) == [[*BODY.split(), "Überweisung.pdf"]]


def test_attached_message_is_decoded(read_source):
    message = make_message("See below.")
    message.add_attachment(make_message(cte="base64"))
    documents = read_source({"1.eml": message.as_bytes()}, strip=["headers"])
    assert split_words(documents) == [f"See below. {HEADERS}{BODY}".split()]


@pytest.mark.parametrize(
    "content_type",
    [
        *("text/x-faq", "multipart/mixed", "multipart/mixed; boundary=b", "text/plain; charset=x"),
        *("text/plain; name*=a; name*0=b", "text/plain; charset*=%00''a"),
    ],
)
def test_invalid_content_type_keeps_body(read_source, content_type):
    content = f"Content-Type: {content_type}\nFrom: ann\n\nkept"
    assert split_words(read_source({"1": content}, strip=["headers"])) == [["kept"]]


def test_deeply_nested_message_is_read_as_plain_text(read_source):
    (document,) = read_source({"1": "From: ann\nContent-Type: message/rfc822\n\n" * 5000 + "kept"})
    assert document.text.endswith("kept")


def test_http_response_with_message_id_is_not_mail(read_source):
    content = "Message-ID: <1@x>\nDate: today\nContent-Type: text/html\n\n<p>page"
    assert split_words(read_source({"1": content})) == [["page"]]


def test_quotes_are_stripped_before_markup(read_source):
    content = "From: ann\n\n> quoted\n<p>own</p>"
    (document,) = read_source({"1": content}, strip=["headers", "quotes"])
    assert document.text == "own"


def test_mailbox_yields_one_record_per_message(read_source, tmp_path):
    messages = make_message(cte="8bit"), make_message("x" * 9999), make_message(cte="base64")
    files = {
        "Inbox": make_mailbox(tmp_path / "Inbox", *messages),
        "single": make_mailbox(tmp_path / "single", make_message()),
    }
    first, oversized, *others = records = read_source(files, max_megabytes=0.005)
    assert [record.id for record in records] == ["Inbox#1", "Inbox#2", "Inbox#3", "single"]
    assert split_words([first, *others]) == [(HEADERS + BODY).split()] * 3
    assert count_reasons([oversized]) == {"too large": 1}


@pytest.mark.parametrize("cte", ["8bit", "base64"])
def test_each_part_is_decoded_by_its_own_charset(read_source, cte):
    words = {"koi8-r": "да", "shift_jis": "糖", "euc-kr": "병", "big5": "請", "cp1250": "ł"}
    message = make_message("start")
    for charset, word in words.items():
        message.add_attachment(word, charset=charset, cte=cte, disposition="inline")
    documents = read_source({"1.eml": message.as_bytes()}, strip=["headers"])
    assert split_words(documents) == [["start", *words.values()]]


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        (b"=?shift_jis?B?h0A=?=", "①"),
        (b"=?ks_c_5601-1987?Q?=8Cc?= x", "똠 x"),
        (b"=?utf-8?Q?caf=C3?=\n =?utf-8?Q?=A9?=", "café"),
        (b"=?x?Q?plain?=", "plain"),
        ("да".encode("koi8-r"), "да"),
    ],
)
def test_subject_is_decoded(read_source, subject, expected):
    content = b"Subject: " + subject + b"\nContent-Type: text/plain; charset=koi8-r\n\n"
    assert read_source({"1.eml": content})[0].text.strip() == f"Subject: {expected}"


@pytest.mark.parametrize(
    ("name", "template", "options"),
    [
        ("a.txt", "{}", {}),
        ("a.txt", "{}\n", {"format": "lines"}),
        ("a.csv", "id,text\n1,{}\n", {}),
        ("a.html", "<meta charset=koi8-r>{}", {}),
        ("a.eml", "From: a\nContent-Type: text/plain; charset=koi8-r\n\n{}", {"strip": "headers"}),
    ],
)
def test_encoding_setting_applies_to_every_format(read_source, name, template, options):
    files = {name: template.format("Größe").encode("cp850")}
    assert split_words(read_source(files, encoding="cp850", **options)) == [["Größe"]]


def test_blockquote_in_html_part_is_stripped(read_source):
    message = make_message("<p>own<blockquote>old</blockquote>", subtype="html", cte="base64")
    documents = read_source({"1.eml": message.as_bytes()}, strip=["headers", "quotes"])
    assert split_words(documents) == [["own"]]


def test_placeholder_document_is_skipped_as_empty(read_source):
    records = read_source({"a.txt": "[deleted]\n", "b.html": "<p>No abstract available.</p>"})
    assert count_reasons(records) == {"empty": 2}
