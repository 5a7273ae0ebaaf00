"""Detection of undeclared HTML, and of literal `<` characters that do not open a tag."""

import re

_DOCUMENT_TAG = re.compile(r"<(?:!doctype|\?xml|(?:html|head|body|frameset)[\s>])", re.IGNORECASE)
_MAX_PROLOG_LENGTH = 2048
_FIRST_TAG = re.compile(
    r"\s*<(?:!--|!doctype|\?xml|(?:html|head|body|title|meta|link|base|script|style|frameset|div|p"
    r"|h[1-6]|table|center|pre|ul|img|hr|font)[\s>])",
    re.IGNORECASE,
)
_UNAMBIGUOUS_TAG = re.compile(
    r"<(?:/(?:html|head|body|title|script|style|div|span|p|h[1-6]|table|td|center|pre|ul|ol|li|a|b"
    r"|i|u|em|strong|font|sub|sup|code|blockquote)>|br ?/?>|a\s+href=|img\s+src=)",
    re.IGNORECASE,
)
# The elements that are often left open, and that do not hide the text after them.
_OPEN_ELEMENTS = (
    "a|b|i|u|p|br|hr|img|div|span|font|li|ul|ol|d[ltd]|t[rdh]|table|tbody|thead|h[1-6]|em|strong"
    "|center|pre|small|big|sub|sup|wbr|input|option|meta|link|base|area|col|embed|param|source"
    "|frame|form|html|head|body|blockquote|section|article|header|footer|nav|details|figure"
    "|figcaption"
)
_FLAGS = "nowrap|noshade|checked|selected|disabled|hidden|compact|border|ismap|download|itemscope"
_DOUBTFUL_TAG = re.compile(
    rf"""<(?!
        (?:{_OPEN_ELEMENTS}) (?:\s++(?:{_FLAGS})(?![\w=-]))*+ (?:\s*+/?> | \s++[a-z][\w:-]*+\s*+=)
        | /[a-z][\w:.-]*+\s*+> | [a-z][\w:-]*+\s*+/> | !doctype | !\[ | \?xml
    )(?: (?P<comment>!--) | (?P<name>[a-z][\w:.-]*+) (?=(?P<end>>) | \s[^<>]*+>) )?""",
    re.IGNORECASE | re.VERBOSE,
)
_END_TAG = re.compile(r"</([a-z][\w:.-]*+)\s*+>", re.IGNORECASE)


def is_html(text: str) -> bool:
    return "<" in text and bool(_FIRST_TAG.match(text) or _UNAMBIGUOUS_TAG.search(text))


def escape_stray_brackets(html: str) -> str:
    """Escape each `<` of a fragment that starts no tag, as in `x<y` or `<ann@example.org>`.

    A parser would discard the text up to the next `>`. A complete document is returned unchanged.
    """
    if _FIRST_TAG.match(html) and _DOCUMENT_TAG.search(html, endpos=_MAX_PROLOG_LENGTH):
        return html
    closed_names = set(map(str.lower, _END_TAG.findall(html)))
    last_comment_end = html.rfind("-->")

    def escape_match(match: re.Match[str]) -> str:
        if name := match["name"]:  # a single letter is usually a variable: a<b and c>d
            is_tag = name.lower() in closed_names and bool(len(name) > 1 or match["end"])
        else:
            is_tag = bool(match["comment"]) and match.start() < last_comment_end
        return match[0] if is_tag else f"&lt;{match[0][1:]}"

    return _DOUBTFUL_TAG.sub(escape_match, html)
