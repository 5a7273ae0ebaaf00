import pytest

from pusift.text.content import extract_text
from pusift.text.mail import strip_mail

HEADERS = "From: ann@example.org\nDate: today\nSubject: Re: plan\n\n"
OUTLOOK = "From: Bo <bo@example.org>\nSent: Monday\nTo: Ann\nSubject: plan\n\nold\n"


@pytest.mark.parametrize(
    "quote",
    [
        OUTLOOK,
        f"{'_' * 32}\n{OUTLOOK}",
        OUTLOOK.replace("\n", "\r\n\r\n"),
        "*From:* Bo\n*Date:* Monday\n*To:* Ann,\n Cy\n*Cc:* Di\n*Subject:* plan\n\nold",
        "Von: Bo\nGesendet: Montag\nAn: Ann\nBetreff: Plan\n\nold",
        "De\xa0: Bo\nEnvoyé\xa0: lundi\nÀ\xa0: Ann\nObjet\xa0: plan\n\nold",
        "De: Bo\nEnviado el: lunes\nPara: Ann\nAsunto: plan\n\nold",
        "发件人: Bo\n发送时间: 周一\n收件人: Ann\n主题: 计划\n\nold",
        "-----Ursprüngliche Nachricht-----\nold",
        "On Mon, Jan 2, 2023 at 10:00 AM Bo Smith <\nbo@example.org> wrote:\n\n> old\n",
        "On Mon, Jan 2, 2023 at 10:00 AM Bo Smith <bo@example.org>\nwrote:\n> old\n",
        "Am 02.01.2023 um 10:00 schrieb Bo Smith <\nbo@example.org>:\n> old\n",
        "Le 2 janv. 2023 à 10:00, Bo <bo@example.org> a écrit :\n> old\n",
    ],
)
def test_strip_mail_removes_quoted_message(quote):
    mail = f"{HEADERS}thanks, agreed\n\n{quote}"
    assert strip_mail(mail, ["headers", "quotes"]).strip() == "thanks, agreed"
    assert strip_mail(mail, ["quotes"]).strip() == f"{HEADERS}thanks, agreed"


@pytest.mark.parametrize(
    "text",
    [
        OUTLOOK,
        "Von: Bo\nGesendet: Montag\nBetreff: Plan\n\nown",
        "My trip\nFrom: Paris\nTo: Rome\nDate: Monday\nPlease book it",
        "On 2 May we met.\nIt went well",
    ],
)
def test_strip_mail_keeps_text_that_is_not_quoted(text):
    assert strip_mail(text, ["quotes"]) == text


@pytest.mark.parametrize(
    "quote",
    [
        "<blockquote type=cite>old<blockquote>older</blockquote></blockquote>",
        "<div class=gmail_quote><div class=gmail_attr>Bo:</div><blockquote>old</blockquote></div>",
        "<div>On 2 Jan 2023, at 10:00, Bo wrote:</div><blockquote>old</blockquote>",
        "<hr><div id=divRplyFwdMsg><b>From:</b> Bo<br><b>Sent:</b> Monday<br><b>To:</b> Ann<br>"
        "<b>Subject:</b> plan</div><div>old</div>",
    ],
)
def test_extract_text_removes_quotes_from_html_on_request(quote):
    html = f"<div>thanks, agreed</div>{quote}"
    assert extract_text(html, strip_quotes=True) == "thanks, agreed"
    assert "old" in extract_text(html)
