"""Tokenization and stop lists."""

import pytest
from nltk.stem import SnowballStemmer

from pusift.errors import ConfigurationError
from pusift.study.typed_yaml import parse_yaml
from pusift.text.languages import LANGUAGES
from pusift.text.settings import TextSettings
from pusift.text.terms import Analyzer, tokenize_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cafe\u0301 CAFÉ ﬁn hy\u00adphen a1b x_y don't", ["café", "café", "fin", "hyphen", "don"]),
        ("Диабет हिन्दी İstanbul", ["диабет", "हिन्दी", "istanbul"]),
        ("糖尿病とDNA", ["dna", "糖尿", "尿病", "病と"]),
        ("a" * 101, []),
    ],
)
def test_tokenize_text_returns_normalized_letter_runs_and_bigrams(text, expected):
    assert tokenize_text(text, "letters") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("BRCA1 BRCA2 p53 H5N1 B12 5G CO₂", "brca1 brca2 p53 h5n1 b12 5g co2"),
        ("IL-6 COVID\u201119 T-4 well-known", "il il6 covid covid19 t4 well known"),
        ("2023 12.5% 2023-01-05 #4412 ١٢ a 1\ufe0f\u20e3", ""),
        ("2023年のiPhone15 हिन्दी", "iphone15 हिन्दी 年の"),
        ("a1" * 51 + " " + "1" * 100_000, ""),
    ],
    ids=range(5),
)
def test_default_tokens_keep_digits_but_not_numbers(text, expected):
    assert tokenize_text(text) == expected.split()


def test_token_with_digit_is_not_stemmed():
    assert Analyzer([], "porter").extract_terms("1990s C1s genes") == ["1990s", "c1s", "gene"]


def test_unknown_tokens_are_rejected():
    with pytest.raises(ConfigurationError) as caught:
        Analyzer([], "none", "letter")
    assert (caught.value.setting, caught.value.value) == ("tokens", "letter")


@pytest.mark.parametrize("key", ["stopwords", "stemmer"])
@pytest.mark.parametrize(
    ("name", "language"),
    [
        *[("de", "german"), ("DEU", "german"), ("pt-BR", "portuguese"), ("es_419", "spanish")],
        *[("nb", "norwegian"), ("Chinese", "none"), ("zh-Hant-TW", "none"), ("th", "none")],
    ],
)
def test_language_code_selects_stop_list_and_stemmer(key, name, language):
    settings = TextSettings(**{key: name}, tokens="letters")
    assert settings.stemmer == language
    assert settings.stop_list() == TextSettings(stopwords=language).stop_list()


@pytest.mark.parametrize("value", ["no", "false", "off", "null", "~"])
def test_yaml_null_and_false_disable_the_stemmer(value):
    settings = TextSettings(**parse_yaml(f"stemmer: {value}", TextSettings))
    assert (settings.stopwords, settings.stemmer) == ("english", "none")


def test_stop_list_file_takes_precedence_over_language_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "de").write_text("mine")
    assert TextSettings(stopwords="de").stop_list() == ["mine"]


def test_each_snowball_language_has_a_stop_list():
    assert set(LANGUAGES) == set(SnowballStemmer.languages) - {"porter"}
    assert all(len(TextSettings(stopwords=name).stop_list()) > 90 for name in LANGUAGES)
    assert not {"interest", "system", "bill"} & set(TextSettings().stop_list())


@pytest.mark.parametrize("key", ["stopwords", "stemmer"])
def test_language_in_one_key_applies_to_both(key):
    settings = TextSettings(**{key: "German"})
    analyzer = Analyzer(settings.stop_list(), settings.stemmer)
    assert analyzer.extract_terms("Die Häuser über dem Haus") == ["haus"] * 2


def test_stop_list_file_may_have_utf16_crlf_and_comments(tmp_path):
    (tmp_path / "stop.txt").write_text("# mine\r\nCafé\r\nthe\r\n", "utf-16")
    stop_list = TextSettings(stopwords=str(tmp_path / "stop.txt")).stop_list()
    assert Analyzer(stop_list, "none").extract_terms("The café is mine") == ["is", "mine"]


def test_unknown_stop_list_is_rejected():
    with pytest.raises(ConfigurationError) as caught:
        TextSettings(stopwords="germen").stop_list()
    assert (caught.value.setting, caught.value.value) == ("text.stopwords", "germen")
