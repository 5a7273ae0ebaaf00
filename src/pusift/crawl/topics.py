"""Filtering of a dump's topic paths by the `include` and `exclude` patterns."""

import fnmatch
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Literal

from pusift.errors import ConfigurationError

TopicStatus = Literal["included", "excluded", "unmatched"]


class TopicFilter:
    """A pattern matches a topic and its subtree. `*` matches any text, including slashes."""

    def __init__(self, include: Sequence[str], exclude: Sequence[str]) -> None:
        self._include, self._exclude = include, exclude
        self._regexes = {
            glob: re.compile(fnmatch.translate(f"{_normalize_path(glob)}/*".removeprefix("top/")))
            for glob in [*include, *exclude]
        }
        self._statuses: dict[str, TopicStatus] = {}
        self._used_patterns: set[str] = set()

    def classify_topic(self, topic: str) -> TopicStatus:
        if topic not in self._statuses:
            path = f"{_normalize_path(topic)}/"
            matches = {pattern for pattern, regex in self._regexes.items() if regex.match(path)}
            self._used_patterns |= matches
            if matches.intersection(self._exclude):
                self._statuses[topic] = "excluded"
            else:
                self._statuses[topic] = "included" if matches or not self._include else "unmatched"
        return self._statuses[topic]

    def check_patterns(self, dump: str) -> list[str]:
        """Return the `exclude` patterns that matched no topic. Call it after reading all of `dump`.

        Raises `ConfigurationError` for an unused pattern that is in `include` or looks misspelled.
        """
        unused = [pattern for pattern in self._regexes if pattern not in self._used_patterns]
        for pattern in unused:
            if (similar := self._find_similar_path(pattern)) or pattern in self._include:
                roots = ", ".join(sorted({topic.split("/")[0] for topic in self._statuses})[:30])
                hint = f"Did you mean '{similar}'?" if similar else f"Top-level topics: {roots}."
                message = f"{dump} has no site under the topic '{pattern}'. {hint}"
                raise ConfigurationError(message, path=dump, value=pattern)
        return unused

    def _find_similar_path(self, pattern: str) -> str | None:
        """Return the shortest topic path whose last component is close to that of `pattern`."""
        paths: dict[str, str] = {}
        for topic in sorted(self._statuses, key=len):
            components = topic.split("/")
            for depth, component in enumerate(components, start=1):
                paths.setdefault(component.casefold(), "/".join(components[:depth]))
        matches = get_close_matches(_normalize_path(pattern).split("/")[-1], paths, 1, cutoff=0.85)
        return paths[matches[0]] if matches else None


def _normalize_path(path: str) -> str:
    return path.strip(" /").casefold().replace(" ", "_")
