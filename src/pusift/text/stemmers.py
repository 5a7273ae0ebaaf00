"""NLTK's stemmers, loaded without importing the `nltk` package, which takes seconds.

This is the only module that uses NLTK's private API. tests/text/test_stemmers.py checks each
assumption:

- `PorterStemmer.stem` looks up irregular words in `pool`, and otherwise applies the methods
  `_step1a` to `_step5b` in order.
- The stemmers are defined in nltk/stem/porter.py and nltk/stem/snowball.py, and run without the
  `__init__.py` of any NLTK package.
"""

import builtins
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

# For each step of Porter's algorithm, suffixes that cover all of its rules.
_PORTER_SUFFIXES = {
    "_step1a": ("s",),
    "_step1b": ("ed", "ing"),
    "_step1c": ("y",),
    "_step2": ("tional", "ci", "izer", "li", "ation", "ator", "alism", "ness", "iti", "logi"),
    "_step3": ("icate", "ative", "alize", "iciti", "ical", "ful", "ness"),
    "_step4": ("al", "er", "ic", "nt", "ion", "ou", "ism", "iti", "ous", "nce", "ble", "ate", "ive",
               "ize"),
    "_step5a": ("e",),
    "_step5b": ("ll",),
}  # fmt: skip


@cache
def load_stemmer(name: str) -> Callable[[str], str]:
    """Return a function that stems a lowercase word. `name` is porter, a language or none."""
    if name == "none":
        return str
    load_module = import_module if "nltk" in sys.modules else _load_isolated_module
    if name == "porter":
        return _optimize_porter(load_module("nltk.stem.porter").PorterStemmer())
    return load_module("nltk.stem.snowball").SnowballStemmer(name).stem


def _optimize_porter(porter: Any) -> Callable[[str], str]:
    """Return an equivalent of `porter.stem` that skips the steps with no rule for the word.

    Those steps account for most of the time of `porter.stem`.
    """
    steps = [(suffixes, getattr(porter, name)) for name, suffixes in _PORTER_SUFFIXES.items()]

    def stem_word(word: str) -> str:
        if len(word) <= 2 or word in porter.pool:
            return porter.stem(word)
        for suffixes, apply_step in steps:
            if word.endswith(suffixes):
                word = apply_step(word)
        return word

    return stem_word


@cache
def _load_isolated_module(name: str) -> Any:
    """Load a private copy of the NLTK module `name`, without running any `__init__.py`.

    The copy is not added to `sys.modules`, so a later `import nltk` loads the complete package.
    """
    package = find_spec("nltk")
    assert package and package.origin
    file = Path(package.origin).parents[1].joinpath(*name.split(".")).with_suffix(".py")
    if not file.is_file():  # a package: return a stub that loads submodules on attribute access
        module = ModuleType(name)
        vars(module)["__getattr__"] = lambda child: _load_isolated_module(f"{name}.{child}")
        return module
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    module = module_from_spec(spec)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import_isolated}
    spec.loader.exec_module(module)
    return module


def _import_isolated(name: str, *args: Any) -> Any:
    """Replace `__import__` in an isolated module, so that its NLTK imports are isolated too."""
    return _load_isolated_module(name) if name.split(".")[0] == "nltk" else __import__(name, *args)
