"""The BibTeX and BibLaTeX formats."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache

from pusift.errors import LimitExceededError
from pusift.files.streams import MIB, iter_text_blocks
from pusift.ingest.citations.records import MALFORMED, Citation, convert_citations
from pusift.ingest.documents import Records
from pusift.ingest.inputs import DocumentInput

MAX_BIBTEX_CHARACTERS = 256 * MIB

_ENTRY_START = re.compile(r"^[ \t]*+@(?:\w*+[ \t]*+[{(]\s*+([^\s,{}]++),)?", re.MULTILINE)
_LATEX_TOKEN = re.compile(
    r"""\\(?:[`'^"~=.]|[uvHcdbkr](?![a-zA-Z])) ?(?:\{\\?[a-zA-Z]\}|\\[ij]\b ?|[a-zA-Z])"""  # accent
    r"|\\(?:ss|aa|AA|ae|AE|oe|OE|[oOlLi]) |\\[a-zA-Z]++|\\.|[{}$~]"
)
_SYMBOLS = {
    **dict.fromkeys(["{", "}", "$", r"\-", r"\href", r"\url", r"\textfrac"], ""),
    **dict.fromkeys(["~", r"\\", r"\today", r"\maketitle", r"\includegraphics"], " "),
    r"\textless": "<",
    r"\textgreater": ">",
}
"""Tokens that pylatexenc cannot convert in isolation, or converts to text of its own."""

# Malformed entries are reported as skipped records, and not also on standard error.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def read_bibtex(file: DocumentInput) -> Records:
    path, blocks, length = file.template.file, [], 0
    for block in iter_text_blocks(file.stream, path, file.source.encoding):
        blocks.append(block)
        if (length := length + len(block)) > MAX_BIBTEX_CHARACTERS:
            message = f"{path} is larger than {MAX_BIBTEX_CHARACTERS // MIB} MiB. Split the file."
            raise LimitExceededError(message, path=path)
    return convert_citations(file, "BibTeX", _parse_entries(re.sub("\r\n?", "\n", "".join(blocks))))


def _parse_entries(text: str) -> Iterator[Citation]:
    from bibtexparser import model, parse_string

    library = parse_string(text, parse_stack=[])
    macros = {string.key.lower(): string.value for string in library.strings}
    for block in library.blocks:
        # An entry that repeats a key or a field is an error to the parser, but is usable.
        while inner := getattr(block, "ignore_error_block", None):
            block = inner
        if isinstance(block, model.Entry):
            # The parser prepends a comment line to the name of the field that follows it.
            fields = {x.key.rpartition("\n")[2].strip().lower(): x.value for x in block.fields}
            values = (fields.get(name, "") for name in ("title", "subtitle", "abstract"))
            title, subtitle, abstract = (_to_text(macros.get(x.lower(), x)) for x in values)
            yield Citation(block.key, ": ".join(filter(None, (title, subtitle))), abstract)
        elif isinstance(block, model.ParsingFailedBlock | model.ImplicitComment):
            for key in _ENTRY_START.findall(block.raw or ""):
                yield Citation(key, skip_reason=MALFORMED)


def _to_text(value: str) -> str:
    """Convert LaTeX token by token, because exports leave `%`, `&` and `$` unescaped."""
    if value.startswith('"'):
        value = value[1:].removesuffix('"')
    text = _LATEX_TOKEN.sub(lambda token: _convert_token(token[0]), " ".join(value.split()))
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def _convert_token(token: str) -> str:
    if token in _SYMBOLS:
        return _SYMBOLS[token]
    from pylatexenc.latex2text import LatexNodes2Text

    # Empty groups stand in for the arguments, whose text follows the token.
    return LatexNodes2Text().latex_to_text(token + "{}{}{}")
