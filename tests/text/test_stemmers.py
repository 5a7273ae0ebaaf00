"""The private API of NLTK that `pusift.text.stemmers` relies on.

If a test here fails after an upgrade of NLTK, adapt that module before raising the version cap.
"""

import subprocess
import sys
from itertools import product
from pathlib import Path

import nltk
import pytest
from nltk.stem import PorterStemmer

from pusift.text.stemmers import _PORTER_SUFFIXES, _load_isolated_module, load_stemmer

RULE_SUFFIXES = (
    "s sses ies ss eed ed ied ing y at bl iz ational tional enci anci izer bli abli alli entli eli "
    "ousli ization ation ator alism iveness fulness ousness aliti iviti biliti fulli lessli logi "
    "icate ative alize iciti ical ful ness al ance ence er ic able ible ant ement ment ent sion "
    "tion ou ism ate iti ous ive ize e ll ly x"
)


def test_porter_applies_exactly_the_known_steps_in_order():
    porter = PorterStemmer()
    for name in filter(lambda name: name.startswith("_step"), dir(porter)):
        setattr(porter, name, lambda word, name=name: f"{word} {name}")
    assert porter.stem("word").split() == ["word", *_PORTER_SUFFIXES]


def test_porter_looks_up_irregular_words_in_pool():
    porter = PorterStemmer()
    assert porter.pool["dying"] == "die"
    assert {word: porter.stem(word) for word in porter.pool} == porter.pool


# The rules of step 1b apply after it has removed "ed" or "ing", so its suffixes are not theirs.
@pytest.mark.parametrize("step", [step for step in _PORTER_SUFFIXES if step != "_step1b"])
def test_suffix_table_covers_every_rule_of_the_step(step):
    porter, rule_suffixes = PorterStemmer(), []
    porter._apply_rule_list = lambda word, rules: rule_suffixes.extend(rule[0] for rule in rules)
    getattr(porter, step)("word")
    assert rule_suffixes or step == "_step5a"  # step 5a has no rule list
    assert all(suffix.endswith(_PORTER_SUFFIXES[step]) for suffix in rule_suffixes)


def test_optimized_porter_matches_nltk():
    porter, suffixes = PorterStemmer(), ["", *RULE_SUFFIXES.split()]
    generated = map("".join, product(["t", "hop", "gener"], suffixes, suffixes))
    words = [*generated, *porter.pool, "skies", "dying", "news", "as", "proceed"]
    assert list(map(load_stemmer("porter"), words)) == list(map(porter.stem, words))


@pytest.mark.parametrize("name", ["porter", "snowball"])
def test_stemmer_module_is_a_single_file_that_loads_in_isolation(name):
    module = _load_isolated_module(f"nltk.stem.{name}")
    assert Path(module.__file__) == Path(nltk.__file__).parent / "stem" / f"{name}.py"
    assert module is not sys.modules[f"nltk.stem.{name}"]


@pytest.mark.slow
def test_stemmers_load_without_importing_nltk_and_leave_it_importable():
    script = """
import sys
from pusift.text.languages import LANGUAGES
from pusift.text.stemmers import load_stemmer
names, words = ["porter", *LANGUAGES], ["running", "häusern", "книгами", "المكتبات"]
actual = [[load_stemmer(name)(word) for word in words] for name in names]
assert not [name for name in sys.modules if name.startswith(("nltk", "scipy"))]
import nltk
stemmers = [nltk.PorterStemmer(), *map(nltk.SnowballStemmer, LANGUAGES)]
assert actual == [[stemmer.stem(word) for word in words] for stemmer in stemmers]
"""
    subprocess.run([sys.executable, "-c", script], check=True)
