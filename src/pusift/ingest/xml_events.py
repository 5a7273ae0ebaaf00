"""A streaming XML parser that expands no declared entity and fetches no DTD."""

import html
from collections.abc import Iterable, Iterator
from typing import Literal, NoReturn, TypeAlias
from xml.parsers import expat

Event: TypeAlias = tuple[Literal["start", "end", "text"], str]

_CHUNK_LENGTH = 1 << 20


def iter_xml_events(blocks: Iterable[str] | Iterable[bytes]) -> Iterator[Event]:
    """Yield the text and the tags, without prefixes, in `blocks`. Raises `expat.ExpatError`."""
    events: list[Event] = []
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda name, _: events.append(("start", name.rpartition(":")[2]))
    parser.EndElementHandler = lambda name: events.append(("end", name.rpartition(":")[2]))
    parser.CharacterDataHandler = lambda text: events.append(("text", text))
    parser.SkippedEntityHandler = lambda name, _: events.append(
        ("text", html.unescape(f"&{name};"))
    )
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _reject_declaration
    try:
        for block in blocks:
            for start in range(0, len(block), _CHUNK_LENGTH):
                parser.Parse(block[start : start + _CHUNK_LENGTH])
                yield from events
                events.clear()
        parser.Parse(b"", True)
    except (LookupError, UnicodeError) as error:  # an unknown declared encoding
        raise expat.ExpatError(error) from None
    yield from events


def _reject_declaration(name: str, *_: object) -> NoReturn:
    raise expat.ExpatError(f"the inline DTD declares '{name}', which is not supported")
