"""Progress logging for long loops."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
logger = logging.getLogger("pusift.progress")
"""In a job, only this logger also writes to the terminal."""

_INTERVAL_SECONDS = 10


def track_progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, and periodically log how many have been consumed."""
    last_logged = time.monotonic()
    for count, item in enumerate(items, start=1):
        yield item
        if time.monotonic() - last_logged > _INTERVAL_SECONDS:
            last_logged = time.monotonic()
            logger.info("%s: %s", label, f"{count:,} of {total:,}" if total else f"{count:,}")
