"""Stretches of Unix time, which may be infinite."""

from collections.abc import Iterable
from datetime import datetime

from apps.ingestion.changes import moment

Span = tuple[float, float]

DAY_S = 86400
ALL_TIME: Span = (float("-inf"), float("inf"))
_EARLIEST_S, _LATEST_S = -6e9, 3e10  # About the years 1780 and 2920.


def finite(span: Span) -> Span:
    return max(span[0], _EARLIEST_S), min(span[1], _LATEST_S)


def moments(span: Span) -> tuple[datetime, datetime]:
    start_s, end_s = finite(span)
    return moment(start_s), moment(end_s)


def widened(span: Span, by_s: float) -> Span:
    return span[0] - by_s, span[1] + by_s


def hull(spans: Iterable[Span]) -> Span:
    starts, ends = zip(*spans, strict=True)
    return min(starts), max(ends)


def joined(spans: Iterable[Span], within_s: float = 7 * DAY_S) -> list[Span]:
    """In order, with those that nearly touch made one."""
    result: list[Span] = []
    for start_s, end_s in sorted(spans):
        if result and start_s - result[-1][1] <= within_s:
            result[-1] = (result[-1][0], max(result[-1][1], end_s))
        else:
            result.append((start_s, end_s))
    return result
