"""Exceptions for invalid input, and for methods that cannot be fitted."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any


class InputError(ValueError):
    """Invalid input or configuration. The message names the location and the remedy.

    Attributes that do not apply are None.

    Attributes
    ----------
    path : str or None
        The file, directory or URL at fault, as the message names it.
    line, row : int or None
        The line of the file or the row of the table, counted from 1.
    column : str or None
        The name of the column at fault.
    value : object
        The value that was rejected.
    setting : str or None
        The key of the study file that is invalid, or that resolves the error.
    expected : str or None
        The values that `setting` accepts. If given, the message ends with
        "Set `setting` to `expected`."
    """

    def __init__(
        self,
        message: str,
        *,
        path: str | Path | None = None,
        line: int | None = None,
        row: int | None = None,
        column: str | None = None,
        value: Any = None,
        setting: str | None = None,
        expected: str | None = None,
    ) -> None:
        super().__init__(message)
        self.path = None if path is None else str(path)
        self.line, self.row, self.column = line, row, column
        self.value, self.setting, self.expected = value, setting, expected

    def __str__(self) -> str:
        return self.format_message(f"`{self.setting}`")

    def format_message(self, setting_name: str) -> str:
        """Return the message, with `setting` spelled as `setting_name`."""
        return self.args[0] + (f" Set {setting_name} to {self.expected}." if self.expected else "")


class ConfigurationError(InputError):
    """A study file, option or argument is invalid."""


class FileAccessError(InputError):
    """A path does not exist, matches no file or cannot be read."""


class CorruptFileError(InputError):
    """A file is truncated, fails its checksum or is not in a readable format."""


class FormatVersionError(InputError):
    """A stored file has a newer format version than this release reads."""


class ColumnError(InputError):
    """A column is missing, or several columns match."""


class InvalidValueError(InputError):
    """A line, row or field cannot be parsed, or can be parsed in several ways."""


class RowLengthError(InvalidValueError):
    """A row of a delimited file has more or fewer fields than the table has columns."""


class LimitExceededError(InputError):
    """The input exceeds a documented limit of size, nesting or count."""


class InsufficientDataError(InputError):
    """The input has too few usable rows, labels or features."""


class OutputConflictError(InputError):
    """An output would overwrite a user's file, or become part of an input."""


class LockError(InputError):
    """Another pusift process holds the lock of a directory."""


class JobError(InputError):
    """A job of the workflow failed. `path` is its log, if it has one."""


class CannotFit(ValueError):
    """A method cannot be fitted to the data. In a study, the message becomes the cell's `note`."""


class NoSignalError(CannotFit):
    """The data are valid, but the method cannot distinguish P from U."""


def suggest_name(name: str, choices: Iterable[str], max_listed: int = 40) -> str:
    """Return a sentence with the closest of `choices` to `name`, or else a list of `choices`."""
    by_lowercase = {choice.casefold(): choice for choice in choices}
    if matches := get_close_matches(name.casefold(), by_lowercase, n=1):
        return f"Did you mean '{by_lowercase[matches[0]]}'?"
    names = list(by_lowercase.values())
    return f"Choose from: {', '.join(names[:max_listed])}{', …' if names[max_listed:] else '.'}"
