"""Reads a list of URLs from a text file or from a column of a table."""

import re
from collections.abc import Iterator
from pathlib import Path

from pusift.crawl.outcomes import Site
from pusift.errors import ColumnError
from pusift.files.columns import to_text
from pusift.files.formats import is_table_name
from pusift.files.roles import find_role_column
from pusift.files.streams import iter_text_blocks, open_binary
from pusift.files.tables import read_batches

_SCHEMELESS_URL = re.compile(r"([\w-]+\.)+([^\W\d_]{2,}|\d+\.\d+\.\d+)(:\d+)?([/?]|$)")


def read_url_list(path: Path) -> Iterator[Site]:
    """Yield a site per URL, ignoring blank lines and comments. The default scheme is http."""
    for entry in map(str.strip, (_read_column if is_table_name(path.name) else _read_lines)(path)):
        if entry and not entry.startswith("#"):
            url = re.split(r"\s#", entry, maxsplit=1)[0].strip(" \t\"'<>")
            yield Site(f"http://{url}" if _SCHEMELESS_URL.match(url) else url)


def _read_lines(path: Path) -> Iterator[str]:
    with open_binary(path) as stream:
        for block in iter_text_blocks(stream, str(path)):
            yield from block.splitlines()


def _read_column(path: Path) -> Iterator[str]:
    """Yield the values of the URL column, which is detected by its name or by its first value."""
    column = None
    for batch in read_batches(path):
        if not (column := column or find_role_column(batch, "crawl", "url")):
            names = batch.column_names
            candidates = [name for name in names if "://" in str(batch[name][:1].to_pylist())]
            if len(candidates) != 1 and len(names) > 1:
                message = f"Cannot detect the URL column of {path} among: {', '.join(names)}."
                raise ColumnError(f"{message} Name that column `url`.", path=path, value=names)
            column = (candidates or names)[0]
            if "://" in column or _SCHEMELESS_URL.match(column):  # the table has no header
                yield column
        yield from to_text(batch, column).drop_null().to_pylist()
