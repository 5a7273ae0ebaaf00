"""Parsing and matching of robots.txt rules (RFC 9309, section 2.2)."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

MAX_COMPARISONS = 200_000_000
"""The limit on the total length of the wildcard patterns times the length of a request target."""

# Common misspellings and a missing colon are accepted, as sections 2.2.4 and 2.3.1.5 permit.
_RECORD = re.compile(
    r"(?:(?P<agent>user[- ]?agent)|(?P<delay>crawl[- ]delay)|(?P<allow>allow)"
    r"|diss?all?[oa]w|diasllow)(?:\s*+:|\s)\s*+(?P<value>.*)",
    re.IGNORECASE,
)
_AGENT = re.compile(r"\*(?!\w)|[\w-]*")
_SECONDS = re.compile(r"\d+\.?\d*|\.\d+")
_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})")
# A decoded path has one character per octet, so the code points above 255 are unambiguous.
_ESCAPED_DELIMITERS = {ord("/"): 256, ord("?"): 257}
_WILDCARD = chr(258)


class _Rule(NamedTuple):
    length: int
    is_allowed: bool
    literals: tuple[str, ...]
    """The decoded pattern, split at its wildcards."""
    is_anchored: bool

    def match_target(self, target: str) -> bool:
        """Match without backtracking: the leftmost occurrence of each literal is optimal."""
        if not target.startswith(self.literals[0]):
            return False
        offset = len(self.literals[0])
        if len(self.literals) == 1:
            return not self.is_anchored or offset == len(target)
        for literal in self.literals[1:]:
            if (index := target.find(literal, offset)) < 0:
                return False
            offset = index + len(literal)
        return not self.is_anchored or target.endswith(self.literals[-1])


class RobotsRules:
    """The merged groups of a robots.txt file that apply to one crawler."""

    def __init__(self, rules: Iterable[_Rule], crawl_delay: float) -> None:
        self._rules = sorted(set(rules), reverse=True)  # the longest first, and Allow in a tie
        self._wildcard_length = sum(rule.length for rule in self._rules if rule.literals[1:])
        self.crawl_delay = crawl_delay

    def is_target_allowed(self, target: str) -> bool:
        """Return whether `target`, a path with its query, may be requested."""
        if target == "/robots.txt":
            return True
        if self._wildcard_length * len(target) > MAX_COMPARISONS:
            return False
        # A wildcard can span the `?`, so a pattern may spell a query's delimiters either way.
        decoded = _decode_octets(target)
        spellings = {decoded, _escape_query_delimiters(decoded)}
        matches = (rule for rule in self._rules for text in spellings if rule.match_target(text))
        return next((rule.is_allowed for rule in matches), True)


@lru_cache(maxsize=64)
def parse_robots_txt(text: str, product_token: str) -> RobotsRules:
    """Return the rules in `text` for the lowercase `product_token`, or else those for `*`."""
    rules: dict[str, list[_Rule]] = {}
    delays: dict[str, float] = defaultdict(float)
    agents, group_has_rule = set[str](), False
    for line in re.split(r"[\r\n]", text):
        if not (record := _RECORD.match(line.partition("#")[0].lstrip("\ufeff").strip())):
            continue
        value = record["value"]
        if record["agent"]:
            if group_has_rule:  # only Allow and Disallow end a sequence of User-agent lines
                agents, group_has_rule = set(), False
            if (match := _AGENT.match(value.lower())) and match[0] in ("*", product_token):
                agents.add(match[0])
                rules.setdefault(match[0], [])
        elif record["delay"]:
            for agent in agents if _SECONDS.fullmatch(value[:20]) else ():
                delays[agent] = max(delays[agent], float(value[:20]))
        else:
            group_has_rule = True
            for agent in agents if value else ():
                rules[agent].append(_parse_rule(value, is_allowed=bool(record["allow"])))
    agent = product_token if product_token in rules else "*"
    return RobotsRules(rules.get(agent, ()), delays[agent])


def _parse_rule(pattern: str, is_allowed: bool) -> _Rule:
    is_anchored = pattern.endswith("$")
    decoded = _escape_query_delimiters(_decode_octets(pattern.removesuffix("$"), _WILDCARD))
    literals = tuple(re.split(f"{_WILDCARD}+", decoded))
    return _Rule(len(decoded) + is_anchored, is_allowed, literals, is_anchored)


def _decode_octets(text: str, asterisk: str = "*") -> str:
    """Percent-decode `text` to a character per octet. %2F and %3F stay distinct from / and ?."""
    octets = text.encode(errors="replace").decode("latin-1").replace("*", asterisk)
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)).translate(_ESCAPED_DELIMITERS), octets)


def _escape_query_delimiters(decoded: str) -> str:
    path, separator, query = decoded.partition("?")
    return path + separator + query.translate(_ESCAPED_DELIMITERS)
