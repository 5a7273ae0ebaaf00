"""Message boundaries in the mbox dialects that mail programs write."""

from email.message import EmailMessage

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

ENVELOPES = [
    "From ann@example.org Mon Jan  2 10:00:00 2023",
    "From - Mon Jan 02 10:00:00 2023",  # Thunderbird
    "From ",  # Thunderbird 115
    "From 1753912345678901234@xxx Mon Jan 02 10:00:00 +0000 2023",  # Gmail
    "From ann at example.org  Mon Jan  2 10:00:00 2023",  # Mailman
    "From ann@example.org",
]
PATCH = f"From {'0a' * 20} Mon Sep 17 00:00:00 2001\nFrom: bo@example.org\nSubject: patch\n\ndiff"
PARAGRAPHS = [
    *("", "plain words", "Größe", "返金", "From ", "From here on", "From Köln\nSubject: none"),
    *("From 10:00 on 3 May 2024\nRoom: 5", f"{ENVELOPES[0]}\nis an envelope line", PATCH),
]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    bodies=st.lists(st.lists(st.sampled_from(PARAGRAPHS), max_size=4), min_size=1, max_size=4),
    envelope=st.sampled_from(ENVELOPES),
    newline=st.sampled_from([b"\n", b"\r\n"]),
    cte=st.sampled_from(["8bit", "quoted-printable", "base64"]),
    charset=st.sampled_from(["utf-8", "gb18030"]),
    is_escaped=st.booleans(),
    separator=st.sampled_from([b"\n", b""]),
    preamble=st.sampled_from([b"", b"\n", b"\xef\xbb\xbf"]),
)
def test_generated_mailbox_round_trips(
    read_source, bodies, envelope, newline, cte, charset, is_escaped, separator, preamble
):
    texts = ["\n".join(["start", *paragraphs, "end"]) for paragraphs in bodies]
    content = preamble
    for text in texts:
        message = EmailMessage()
        message["From"], message["Subject"] = "ann@example.org", "note"
        message.set_content(text, cte=cte, charset=charset)
        data = message.as_bytes()
        data = data.replace(b"\nFrom ", b"\n>From ") if is_escaped else data
        content += f"{envelope}\n".encode() + data + separator
    documents = read_source({"Inbox": content.replace(b"\n", newline)}, strip=["headers"])
    assert [document.text.strip() for document in documents] == texts


def test_patch_series_yields_one_message_per_patch(read_source):
    assert len(read_source({"series": f"{PATCH}\n\n" * 3})) == 3


def test_pasted_message_stays_in_its_body(read_source):
    message = f"{ENVELOPES[0]}\nFrom: ann\n\nsee:\n{ENVELOPES[0]}\nFrom: bo\n\npasted\n\n"
    assert len(read_source({"Inbox": message * 3})) == 3


@pytest.mark.parametrize("text", ["From \nhere\n", "From 10:00 on 3 May 2024\nwe are closed\n"])
def test_prose_is_not_a_mailbox(read_source, text):
    assert [document.text for document in read_source({"note": text})] == [text]
