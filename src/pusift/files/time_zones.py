"""Time zones in the text of a time, and the conversion of local times to UTC."""

import re
from datetime import timedelta
from typing import TypeAlias
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pusift.errors import ConfigurationError

Timestamps: TypeAlias = NDArray[np.datetime64]

_CLOCK = (
    r"(?:\d:\d\d(?::\d\d)?(?:[.,]\d+)?|(?:\d{8}[T ]|\dT)\d{2,6}(?:[.,]\d+)?|\d ?(?i:[AP]M))"
    r"(?i: ?[AP]\.?M\.?)?"
)
_OFFSET = r"(?i:GMT|UTC?)? ?(?P<sign>[-+−])(?P<hours>\d\d??)(?::?(?P<minutes>[0-5]\d))?"
_NAME = r"[A-Z]\w+(?:/[-+\w]+)+|[A-Z]{1,4}T|MSK|MES?Z|(?i:UTC|GMT|Z)"
# An offset takes precedence over a name after it, as in GMT-0500 (EST) or +01:00[Europe/Paris].
_ZONED_TIME = (
    rf"^(?P<head>.*?{_CLOCK}) *[(\[]?(?P<zone>{_OFFSET}|{_NAME})"
    r"[)\]]?(?: ?\([^()]*\)| ?\[[^\[\]]*\]| [A-Z]{2,5}| [-+]\d{2,4})?(?P<tail>,? .*\d{4}.*)?$"
)
_ABBREVIATIONS_BY_HOURS: dict[float, str] = {
    **{-10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "MDT", -5: "EST CDT", -4: "EDT"},
    **{-3: "ADT BRT", 0: "Z UT UTC GMT WET", 1: "CET MEZ WEST WAT", 2: "CEST MESZ EET SAST CAT"},
    **{3: "EEST EAT", 8: "AWST HKT SGT", 9: "JST KST", 9.5: "ACST", 10: "AEST", 10.5: "ACDT"},
    **{11: "AEDT", 12: "NZST", 13: "NZDT"},
}
"""Omits abbreviations with several common meanings, such as AST, BST, CST and IST."""
_HOURS = {name: h for h, names in _ABBREVIATIONS_BY_HOURS.items() for name in names.split()}


def split_zones(texts: pa.Array) -> tuple[pa.Array, pa.Array | None]:
    """Return `texts` without their time zones, and the zones, or None if no text has one."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.replace_substring_regex(texts, r"\pZ", " ")
    if not pc.any(pc.match_substring_regex(texts, _ZONED_TIME)).as_py():
        return texts, None
    coded = texts.dictionary_encode()
    head, zone, *_, tail = pc.extract_regex(coded.dictionary, _ZONED_TIME).flatten()
    local = pc.coalesce(pc.binary_join_element_wise(head, tail, ""), coded.dictionary)
    return local.take(coded.indices), zone.take(coded.indices)


def strip_iso_offsets(texts: pa.Array) -> pa.Array:
    """Remove the Z, +01, +0100 or +01:00 that each of `texts` ends with."""
    return pc.ascii_rtrim(pc.ascii_rtrim(texts, "0123456789:"), "+-Z")


def is_zone_name(zone: str) -> bool:
    """Return whether `zone` is an IANA name, as opposed to an offset or an abbreviation."""
    return "/" in zone


def compute_offsets(zone: str, clock: Timestamps, time_zone: str | None) -> NDArray[np.timedelta64]:
    """Return the UTC offset that `zone` means at each local time in `clock`, or NaT if unknown.

    GMT+2 is ahead of UTC, unlike in POSIX. An abbreviation has its meaning in `time_zone`, if any.
    """
    hours = _HOURS.get(zone.upper())
    if match := re.fullmatch(_OFFSET, zone):
        magnitude = int(match["hours"]) + int(match["minutes"] or 0) / 60
        hours = None if magnitude > 14 else magnitude if match["sign"] == "+" else -magnitude
    offsets = np.full(len(clock), None if hours is None else timedelta(hours=hours), "m8[us]")
    if time_zone and not match and hours != 0:
        info = load_zone(time_zone)
        for index, naive in enumerate(clock.tolist()):
            for fold in 1, 0:
                if (local := naive.replace(tzinfo=info, fold=fold)).tzname() == zone:
                    offsets[index] = local.utcoffset()
    return offsets


def load_zone(time_zone: str) -> ZoneInfo:
    try:
        return ZoneInfo(time_zone)
    except (KeyError, ValueError, OSError):
        raise _make_unknown_zone_error(time_zone) from None


def convert_to_utc(clock: Timestamps, time_zone: str) -> tuple[Timestamps, Timestamps]:
    """Return the earliest and latest UTC time of `clock`. They differ in a repeated hour."""
    try:
        earliest, latest = (
            pc.assume_timezone(pa.array(clock), time_zone, ambiguous=choice, nonexistent="latest")
            for choice in ("earliest", "latest")
        )
    except pa.ArrowInvalid:
        raise _make_unknown_zone_error(time_zone) from None
    return earliest.to_numpy(False), latest.to_numpy(False)


def convert_to_local(utc: Timestamps, time_zone: str | None) -> Timestamps:
    if not time_zone:
        return utc
    try:
        return pc.local_timestamp(pa.array(utc, pa.timestamp("us", time_zone))).to_numpy(False)
    except pa.ArrowInvalid:
        raise _make_unknown_zone_error(time_zone) from None


def _make_unknown_zone_error(time_zone: str) -> ConfigurationError:
    message, expected = f"There is no time zone '{time_zone}'.", "a name such as Europe/Paris"
    return ConfigurationError(message, setting="time_zone", expected=expected)
