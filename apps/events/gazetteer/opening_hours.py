"""The plain weekly part of OpenStreetMap's opening_hours grammar. Anything fancier counts as unknown."""

import re
from datetime import datetime
from functools import lru_cache

_DAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"]
_DAY_RANGE = rf"(?:{'|'.join(_DAYS)}|PH)(?:-(?:{'|'.join(_DAYS)}))?"
_SPAN = r"(\d\d?):(\d\d) ?- ?(\d\d?):(\d\d)"
_RULE = re.compile(rf"(?P<days>{_DAY_RANGE}(?:, ?{_DAY_RANGE})*)? ?(?P<times>off|closed|{_SPAN}(?:, ?{_SPAN})*)")
_DAY_MINUTES = 1440


@lru_cache(maxsize=4096)
def weekly_spans(text: str) -> tuple[tuple[int, int], ...] | None:
    """Opening and closing times in minutes from the start of Monday."""
    by_day: dict[int, list[tuple[int, int]]] = {}
    for rule in filter(None, re.split(r"\s*;\s*|(?<=\d), ?(?=[A-Z])", text.replace("24/7", "00:00-24:00").strip())):
        if not (match := _RULE.fullmatch(rule)):
            return None
        spans = [(int(a) * 60 + int(b), int(c) * 60 + int(d)) for a, b, c, d in re.findall(_SPAN, match["times"])]
        for day in _days(match["days"] or "Mo-Su"):
            start = day * _DAY_MINUTES
            by_day[day] = [(start + opens, start + shuts + _DAY_MINUTES * (shuts <= opens)) for opens, shuts in spans]
    return tuple(span for spans in by_day.values() for span in spans) or None


def _days(text: str) -> list[int]:
    days = []
    for first, last in re.findall(r"(\w\w)(?:-(\w\w))?", text):
        if first in _DAYS:
            start, end = _DAYS.index(first), _DAYS.index(last or first)
            days += [(start + step) % 7 for step in range((end - start) % 7 + 1)]
    return days


def is_open(text: str, local: datetime) -> bool | None:
    spans = weekly_spans(text)
    minute = local.weekday() * _DAY_MINUTES + local.hour * 60 + local.minute
    if spans is None:
        return None
    return any(opens <= at <= shuts for opens, shuts in spans for at in (minute, minute + 7 * _DAY_MINUTES))
