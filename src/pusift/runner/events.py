"""Errors and progress of the current run, as JSON Lines that other processes read."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pusift import errors
from pusift.core.atomic import write_atomically
from pusift.core.paths import STATE_DIRECTORY

_EVENT_FILE = STATE_DIRECTORY / "events.jsonl"


def clear_events(working_directory: Path = Path()) -> None:
    write_atomically(working_directory / _EVENT_FILE, b"")


def record_event(event_type: str, value: Any) -> None:
    with suppress(OSError), _EVENT_FILE.open("a") as file:  # the disk may be full
        file.write(json.dumps({event_type: value}, default=str) + "\n")


def read_events(event_type: str, working_directory: Path = Path()) -> list[Any]:
    """Return the values of the events of `event_type`. Incomplete lines are skipped."""
    events = []
    for line in (working_directory / _EVENT_FILE).read_text().splitlines():
        with suppress(ValueError, KeyError):
            events.append(json.loads(line)[event_type])
    return events


def record_error(error: errors.InputError) -> None:
    record_event("error", [type(error).__name__, error.args[0], vars(error)])


def read_errors(working_directory: Path = Path()) -> list[errors.InputError]:
    """Return the distinct recorded errors, with their types and attributes."""
    recorded = (
        getattr(errors, name, errors.InputError)(message, **attributes)
        for name, message, attributes in read_events("error", working_directory)
    )
    return list({str(error): error for error in recorded}.values())
