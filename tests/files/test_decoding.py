import io

import pytest

from pusift.files import streams
from pusift.files.decoding import Decoder, resolve_charset
from pusift.files.inferences import collect_inferences
from pusift.files.streams import decode_text, iter_text_blocks

SENTENCES = [
    ("cp932", "注文した商品がまだ届いていません。①髙橋"),
    ("euc_jp", "注文した商品がまだ届いていません。"),
    ("iso2022_jp", "返金してください"),
    ("cp949", "주문한 상품이 아직 도착하지 않았습니다. 똠"),
    ("gbk", "我订购的商品还没有到。请尽快退款。"),
    ("big5", "我訂購的商品還沒有到。請盡快退款。"),
    ("cp1251", "Пациент жалуется на боль в груди"),
    ("koi8-r", "Пациент жалуется на боль в груди"),
    ("cp1250", "Zażółć gęślą jaźń i proszę o zwrot pieniędzy"),
    ("cp1252", "Le vétérinaire a déjà reçu le chèque"),
    ("utf-16", "Привет"),
]
WESTERN_TEXTS = [
    *("", "café", "Müller", "El niño comió piña", "5 µm ±2 °C", "naïve", "perché è così", "½ cup"),
    *("“it’s” – €5", "„groß“\nweiß…", "§ 5\n" * 50, "José Müller Søren François", "ação"),
    "a" * 100_000 + " é",
]


def read_text(data, encoding=None):
    with collect_inferences() as inferences:
        text = "".join(iter_text_blocks(io.BytesIO(data), "file", encoding))
    assert all(inference[:2] == ("file", "encoding") for inference in inferences)
    return text, [inference.decision for inference in inferences]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_text_of_any_length_is_decoded(encoding):
    assert [decode_text(text.encode(encoding)) for text in WESTERN_TEXTS] == WESTERN_TEXTS


@pytest.mark.parametrize(("encoding", "sentence"), SENTENCES)
def test_encoding_is_detected_in_document_and_in_one_column(encoding, sentence):
    assert decode_text(sentence.encode(encoding)) == sentence
    table = "".join(f"{i},Ticket opened by an agent,{sentence},closed\r\n" for i in range(200))
    text, decisions = read_text(table.encode(encoding))
    assert text == table
    assert len(decisions) == (encoding != "utf-16")


@pytest.mark.parametrize(("encoding", "sentence"), SENTENCES)
def test_first_non_ascii_byte_may_follow_many_blocks(encoding, sentence, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1024)
    text = "plain row\n" * 1000 + f"{sentence}\n" * 60
    assert read_text(text.encode(encoding))[0] == text


@pytest.mark.parametrize("row", ["客服退款", "Müller", "it’s", "возврат"])
@pytest.mark.parametrize("invalid", [b"\xff", b"\xe5\xae", b"\xc3", b"\x80"])
def test_invalid_byte_in_utf8_loses_one_character(row, invalid):
    rows = f"{row}\n" * 50
    text, decisions = read_text(f"{rows}{row}".encode() + invalid + f" end\n{rows}".encode())
    assert text == f"{rows}{row}\ufffd end\n{rows}"
    assert decisions == ["bytes that are invalid in utf-8 replaced"]


def test_invalid_byte_in_legacy_encoding_loses_one_character():
    rows = "注文した商品がまだ届いていません。\n" * 99
    data = rows.encode("cp932")
    assert read_text(data + b"\x81\n" + data)[0] == f"{rows}\ufffd\n{rows}"


@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_row_in_cp1252_does_not_affect_rows_in_utf8(bom):
    rows = "café vétérinaire\n" * 20
    data = (bom + rows).encode() + "café\n".encode("cp1252") + rows.encode()
    decisions = ["bytes that are invalid in utf-8 replaced"]
    assert read_text(data) == (f"{rows}caf\ufffd\n{rows}", decisions)


def test_gbk_rows_that_are_valid_utf8_by_accident_stay_gbk():
    text = "女\n男\n我订购的商品还没有到\n" * 20
    assert read_text(text.encode("gbk")) == (text, ["encoding gb18030"])


@pytest.mark.parametrize(
    ("setting", "codec", "text"),
    [("shift_jis", "cp932", "①"), ("cp1251", "cp1251", "Рё"), ("cp850", "cp850", "é")],
)
def test_setting_overrides_detection(setting, codec, text):
    assert read_text(text.encode(codec), setting) == (text, [])
    assert decode_text(text.encode(codec), setting) == text
    assert decode_text(text.encode("utf-8-sig"), setting) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_bytes_that_are_invalid_under_the_setting_are_recorded(encoding):
    decisions = [f"bytes that are invalid in {encoding} replaced"]
    assert read_text(b"a\x81b", encoding) == ("a\ufffdb", decisions)


@pytest.mark.parametrize(
    ("label", "codec"),
    [
        *[("Shift_JIS", "cp932"), ("ks_c_5601-1987", "cp949"), ("gb2312", "gb18030")],
        *[("latin-1", "cp1252"), ("cp932", "cp932"), ("iso-2022-kr", "iso2022_kr")],
        *[("punycode", None), ("base64", None), ("x-user-defined", None), ("\0é", None)],
    ],
)
def test_resolve_charset_returns_the_superset_codec(label, codec):
    assert resolve_charset(label) == codec


def test_declared_charset_loses_only_invalid_bytes():
    data = "糖尿".encode("cp932") + b"\x81 " + "①".encode("cp932")
    assert Decoder(charset="shift_jis").decode_bytes(data) == "糖尿\ufffd ①"
