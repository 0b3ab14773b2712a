"""Columns of text as dates and times."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from apps.core.errors import AppError
from apps.core.geo import Floats
from apps.ingestion.tables.numbers import decimal_mark, numbers_of

DAY_S = 86_400
_EPOCH = date(1970, 1, 1)
_SERIAL_OF_EPOCH = 25_569  # Spreadsheets count days from 30 December 1899.
_STAMP = (
    r"(?i)^(?P<date>.*?)(?:T|[\s,_]+)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"[\s\x{202f}]*(?:(?P<half>[ap])\.?m\.?)?\s*(?P<zone>.*)$"
)
_NUMERIC_DATE = re.compile(r"(\d{1,4})([-/.:]) ?(\d\d?)\2 ?(\d{1,4})\.?")
_OFFSET = re.compile(r"(?:UTC|GMT)?\s*([-+])(\d\d?):?(\d\d)?(?:\s*[A-Z]{3,4}|\s*[(\[].*)?")
_ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


@dataclass(frozen=True)
class Moments:
    seconds: Floats  # Unix time where `zoned`, else the wall clock counted as if it were UTC; NaN if unreadable
    zoned: Any  # a mask


def moments_of(texts: Any, other_dates: Callable[[], list[str]] = list) -> Moments:
    """Dates with a time of day. A date alone is no moment. `other_dates` are those in the rest of the file."""
    for zone in ("UTC", None):
        try:
            texts[:100].cast(pa.timestamp("ns", zone))  # A failing cast is slow, so a few cells go first.
            nanoseconds = texts.cast(pa.timestamp("ns", zone)).cast(pa.int64()).to_numpy()
        except pa.ArrowInvalid:
            continue
        seconds = nanoseconds // 1000 / 1e6
        seconds[pc.binary_length(texts).to_numpy() <= len("2024-01-31")] = np.nan
        return Moments(seconds, np.full(len(texts), zone is not None))
    seconds, zoned = np.full(len(texts), np.nan), np.zeros(len(texts), dtype=bool)
    texts = pc.replace_substring_regex(texts, r"^(\d{4})(\d\d)(\d\d)T?(\d\d)(\d\d)(\d\d)(\D|$)", r"\1-\2-\3 \4:\5:\6\7")
    written = pc.match_substring(texts, ":").to_numpy(zero_copy_only=False)
    seconds[written], zoned[written] = _written(texts.filter(written), other_dates)
    counts = texts.filter(~written)
    seconds[~written], zoned[~written] = _counted(numbers_of(counts, decimal_mark(counts) or "."))
    return Moments(seconds, zoned)


def _counted(numbers: Floats) -> tuple[Floats, Any]:
    """Unix time in any unit from seconds to nanoseconds, or a spreadsheet's count of days."""
    is_serial = (numbers > _SERIAL_OF_EPOCH) & (numbers < 80_000)
    unit = np.select([numbers > 1e17, numbers > 1e14, numbers > 1e11], [1e9, 1e6, 1e3], 1)
    serial_s = np.round((np.where(is_serial, numbers, 0) - _SERIAL_OF_EPOCH) * DAY_S, 2)
    if np.all(serial_s % DAY_S == 0):
        serial_s[:] = np.nan
    return np.where(is_serial, serial_s, numbers / unit), ~is_serial


def days_and_months(texts: Any) -> list[str]:
    """One date for each day of the year that the column has, which is all that can tell their order."""
    _, rows = np.unique(pc.utf8_slice_codeunits(texts, 0, len("31. 12.")).dictionary_encode().indices, True)
    return pc.extract_regex(texts.take(rows), _STAMP).flatten()[0].drop_null().to_pylist()


def _written(texts: Any, other_dates: Callable[[], list[str]]) -> tuple[Floats, Any]:
    date_text, hour, minute, second, half, zone = (
        part.fill_null("") for part in pc.extract_regex(texts, _STAMP).flatten()
    )
    hours, minutes = numbers_of(hour, "."), numbers_of(minute, ".")
    seconds = np.nan_to_num(numbers_of(second, "," if pc.any(pc.match_substring(second, ",")).as_py() else "."))
    afternoon = _each_distinct(half, lambda halves: [{"a": 0, "p": 12}.get(h.lower(), np.nan) for h in halves])
    hours = np.where(np.isnan(afternoon), hours, hours % 12 + afternoon)
    clock_s = np.where((hours <= 24) & (minutes < 60) & (seconds < 61), hours * 3600 + minutes * 60 + seconds, np.nan)
    days = _each_distinct(
        date_text, lambda dates: [(day - _EPOCH).days if day else np.nan for day in dates_of(dates, other_dates)]
    )
    offset_s = _each_distinct(zone, lambda zones: [_offset_s(zone) for zone in zones])
    return days * DAY_S + clock_s - offset_s, pc.not_equal(zone, "").to_numpy(zero_copy_only=False)


def _each_distinct(texts: Any, convert: Callable[[list[str]], list[Any]]) -> Floats:
    """A million rows hold few different dates or zones, so Python sees each only once."""
    coded = texts.dictionary_encode()
    return np.array(convert(coded.dictionary.to_pylist()), dtype=float)[coded.indices.to_numpy()]


def _offset_s(zone: str) -> float:
    zone = zone.upper().replace("−", "-")
    if match := _OFFSET.fullmatch(zone):
        return int(match[1] + "1") * (int(match[2]) * 3600 + int(match[3] or 0) * 60)
    return _ZONE_HOURS.get(zone, np.nan) * 3600 if zone else 0


def dates_of(texts: list[str], other_dates: Callable[[], list[str]] = list) -> list[date | None]:
    """Dates in any common spelling. The column as a whole must show whether the day or the month comes first."""
    texts = list(map(_tidy, texts))
    day_first = not _year_last(texts) or _is_day_first(_year_last([*texts, *map(_tidy, other_dates())]))
    matches = map(_NUMERIC_DATE.fullmatch, texts)
    return [_numeric_date(m, day_first) if m else _named_date(text) for text, m in zip(texts, matches, strict=True)]


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:60]).strip()


def _year_last(texts: list[str]) -> list[re.Match[str]]:
    return [match for match in map(_NUMERIC_DATE.fullmatch, texts) if match and len(match[1]) <= 2]


def _is_day_first(dates: list[re.Match[str]]) -> bool:
    day_first = any(12 < int(match[1]) <= 31 for match in dates)
    month_first = any(12 < int(match[3]) <= 31 for match in dates)
    unclear = [match[0] for match in dates if int(match[1]) != int(match[3]) and match[2] != "."]
    if day_first == month_first and unclear:
        raise AppError(
            f"The date {unclear[0]} could have the day or the month first, and the other dates do not settle it. "
            "Write dates with the year first, like 2024-01-31, or with the month's name."
        )
    return not month_first


def _numeric_date(match: re.Match[str], day_first: bool) -> date | None:
    first, second, third = int(match[1]), int(match[3]), int(match[4])
    if len(match[1]) > 2:
        year, month, day = first, second, third
    else:
        year, month, day = (third, second, first) if day_first else (third, first, second)
    try:
        return date(_full_year(year), month, day)
    except ValueError:
        return None


def _full_year(year: int) -> int:
    """Two digits mean the latest such year that is not in the future."""
    this_year = datetime.now(UTC).year
    return year if year >= 100 else this_year - (this_year - year) % 100


def _named_date(text: str) -> date | None:
    if re.fullmatch(r"[3-6]\d{4}", text):  # A spreadsheet's count of days, beside a column of clock times.
        return _EPOCH + timedelta(int(text) - _SERIAL_OF_EPOCH)
    if not re.search(r"\d.*\d", text):
        return None
    from dateutil import parser  # Slow to import, and most dates are digits.

    try:
        # A part that the text lacks would be filled in silently; two different fillings expose that.
        one, other = (parser.parse(text, default=datetime(n, n, n, tzinfo=UTC), ignoretz=True).date() for n in (1, 3))
        if one != other:
            return None
        return one if str(one.year) in text else one.replace(year=_full_year(one.year % 100))
    except (ValueError, ArithmeticError):
        return None
