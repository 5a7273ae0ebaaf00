"""Extraction of the visible text of an HTML document."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from resiliparse.parse.html import HTMLTree

from pusift.text.mail import remove_quotes

# fmt: off
_FORMATTING_TAGS = {"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong",
                    "tt", "u"}
# Every tag that is not inline separates tokens.
_INLINE_TAGS = {*_FORMATTING_TAGS, "a", "abbr", "acronym", "bdi", "bdo", "blink", "cite", "data",
                "del", "dfn", "ins", "kbd", "mark", "q", "ruby", "samp", "span", "sub", "sup",
                "time", "var", "wbr"}
_INVISIBLE_TAGS = {"title", "script", "style", "noscript", "svg", "object", "video", "audio",
                   "canvas", "iframe", "datalist", "noembed", "noframes", "rp", "dialog"}
# fmt: on
_NAME_END = " \t\n\v\f\r/>"
_HIDDEN_STYLES = ",".join(
    f'[style*="{name}{colon}{value}" i]'
    for name, value in [("display", "none"), ("visibility", "hidden")]
    for colon in (":", ": ", ":  ", " :", " : ")
)
# A hidden body is kept, because a script normally makes it visible.
_HIDDEN_SELECTORS = ["[hidden]:not(body)", f"[style]:is({_HIDDEN_STYLES}):not(body)"]

_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_CSS_SEGMENT = re.compile(r"([^{}]*+)([{}]|\Z)")
_DISPLAY_VALUE = re.compile(r"(?<![\w-])(?:display|visibility)\s*:\s*(\w+)", re.IGNORECASE)
_SIMPLE_SELECTOR = re.compile(r"(?ai)(?:[.#]?[a-z_][\w-]*+(?:\s*>\s*(?=\S)|\s*))++")
_MAX_SELECTORS = 200


def _build_name_pattern(names: set[str]) -> str:
    """Return a regular expression that matches any of the tag `names`, ignoring case.

    A lookahead on the first three characters rejects most other names, several times faster than
    `re.IGNORECASE` does.
    """
    one_letter_names = {name for name in names if len(name) == 1}
    long_names = sorted(names - one_letter_names)
    prefix = "".join(
        _build_character_class(name[i : i + 1] or _NAME_END for name in long_names)
        for i in range(3)
    )
    first_branch = f"{_build_character_class(one_letter_names)}|" if one_letter_names else ""
    return f"(?:{first_branch}(?={prefix})(?i:{'|'.join(long_names)}))(?=[{_NAME_END}])"


def _build_character_class(characters: Iterable[str]) -> str:
    """Return a character class that matches the lowercase `characters` in either case."""
    lowercase = "".join(characters)
    return f"[{''.join(sorted({*lowercase, *lowercase.upper()}))}]"


_TOKEN_SEPARATOR = re.compile(f"<(?!/?+(?:{_build_name_pattern(_INLINE_TAGS)}|!))", re.ASCII)
_INVISIBLE_TAG = re.compile(f"<({_build_name_pattern(_INVISIBLE_TAGS)})", re.ASCII)
_NOSCRIPT_TAG = re.compile(r"(</?)noscript", re.IGNORECASE)
_FORMATTING_TAG = re.compile(f"</?{_build_name_pattern(_FORMATTING_TAGS)}", re.ASCII)
_FORMATTING_ATTRIBUTES = re.compile(f"<{_build_name_pattern(_FORMATTING_TAGS)}[^<>]++", re.ASCII)
_MAX_REOPENED_ELEMENTS = 1_000_000
_LINE_BREAK = re.compile(r"<(?=(?:br|p|div|tr|hr|blockquote)\b)", re.IGNORECASE)
_QUOTE_SELECTORS = ["blockquote", ".gmail_attr", ".moz-cite-prefix", ".yahoo_quoted"]


def extract_visible_text(html: str, strip_quotes: bool = False) -> str:
    """Return the title and the body text of `html`, without scripts, styles and hidden elements.

    `strip_quotes` also removes block quotations, and the quotes that `remove_quotes` finds.
    Each selector is tested on each element, so only those that the document may need are used.
    The DOM's `text` is several times faster than resiliparse's extractor, but keeps whitespace.
    """
    tags = set(map(str.lower, _INVISIBLE_TAG.findall(html)))
    html = _TOKEN_SEPARATOR.sub(" <", _LINE_BREAK.sub("\n<", html) if strip_quotes else html)
    if "noscript" in tags:  # the parser has scripting disabled, and would move it to the body
        html = _NOSCRIPT_TAG.sub(r"\1template", html)
    tree: Any = HTMLTree.parse(_limit_reopened_elements(html))
    title, body = tree.title, tree.body
    if body is None:
        return (title or "").strip()
    selectors = _HIDDEN_SELECTORS + ["dialog:not([open])" if t == "dialog" else t for t in tags]
    if strip_quotes:
        selectors += _QUOTE_SELECTORS
    if "style" in tags:
        # Slicing copies a live collection, which would search the document at each iteration.
        styles = tree.document.get_elements_by_tag_name("style")[:]
        screen_css = (s.text for s in styles if s.getattr("media", "all") in ("all", "screen"))
        selectors += _find_hidden_selectors("".join(screen_css))
    for element in body.query_selector_all(",".join(selectors))[::-1]:  # children before parents
        element.text = ""
    text = remove_quotes(body.text) if strip_quotes else body.text
    return "\n".join(filter(None, [title, text])).strip()


def _limit_reopened_elements(html: str) -> str:
    """Rename the formatting tags in `html` to unknown tags if parsing them could exhaust memory.

    An HTML5 parser reopens each distinct unclosed `<font>` or `<b>` in every later block.
    """
    if len(html) < 20_000 or (tag_count := html.count("<")) ** 2 < 4 * _MAX_REOPENED_ELEMENTS:
        return html
    if len(set(_FORMATTING_ATTRIBUTES.findall(html))) * tag_count < _MAX_REOPENED_ELEMENTS:
        return html
    return _FORMATTING_TAG.sub(r"\g<0>-", html)


@lru_cache(maxsize=16)  # the pages of a site share their style sheets
def _find_hidden_selectors(css: str) -> list[str]:
    """Return selectors of the elements that `css` hides unconditionally and unambiguously."""
    if "none" not in css and "hidden" not in css:
        return []
    is_hidden: dict[str, bool] = {}
    open_rules: list[str] = []
    for text, brace in _CSS_SEGMENT.findall(_CSS_COMMENT.sub("", css)):
        if brace == "{":
            open_rules.append(text.rpartition(";")[2])
        elif open_rules:
            selectors = map(str.strip, open_rules.pop().split(","))
            values = {value.lower() for value in _DISPLAY_VALUE.findall(text)}
            hides = bool(values & {"none", "hidden"})
            if values and not (hides and open_rules):  # a nested rule, as in @media, is conditional
                is_hidden |= dict.fromkeys(filter(_is_simple_selector, selectors), hides)
    hidden = [selector for selector, hides in is_hidden.items() if hides][:_MAX_SELECTORS]
    shown = [selector for selector, hides in is_hidden.items() if not (hides or selector.isalnum())]
    exempt = ["body", "html", '[style*="display" i]', *shown[:_MAX_SELECTORS]]
    return [f":is({','.join(hidden)}):not({','.join(exempt)})"] if hidden else []


def _is_simple_selector(selector: str) -> bool:
    return len(selector) < 200 and _SIMPLE_SELECTOR.fullmatch(selector) is not None
