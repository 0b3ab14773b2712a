"""Dates as people remember them: a range with a precision."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta
from django.db import models
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.core.errors import AppError
from apps.core.text import plain

FIRST_YEAR = 1850
MONTHS = [
    "january janeiro",
    "february fevereiro",
    "march marco",
    "april abril",
    "may maio",
    "june junho",
    "july julho",
    "august agosto",
    "september setembro sept",
    "october outubro",
    "november novembro",
    "december dezembro",
]
MONTH_OF = {word[:cut]: n for n, names in enumerate(MONTHS, 1) for word in names.split() for cut in (3, None)}
MONTH_OF |= {"christmas": 12, "xmas": 12, "natal": 12}
BETWEEN = re.compile(r"[-–—/]|\b(?:to|or|and|until|a|e|ou|ate)\b")
# "Before 1970" is not 1970.
OPEN_ENDED = {"before", "after", "antes", "depois"}
# A period that was typed in one time zone may be shown in another.
ZONE_SLACK = timedelta(days=10)
SEASONS = {3: "spring primavera", 6: "summer verao", 9: "autumn fall outono", 12: "winter inverno"}
SEASON_OF = {word: month for month, names in SEASONS.items() for word in names.split()}
SEASON_TEXT = {
    3: gettext_lazy("spring %(year)s"),
    6: gettext_lazy("summer %(year)s"),
    9: gettext_lazy("autumn %(year)s"),
    12: gettext_lazy("winter %(year)s"),
}


class Precision(models.TextChoices):
    TIME = "time"
    DAY = "day"
    MONTH = "month"
    SEASON = "season"
    YEAR = "year"
    DECADE = "decade"
    UNKNOWN = "unknown"


LENGTH = {
    Precision.DAY: relativedelta(days=1),
    Precision.MONTH: relativedelta(months=1),
    Precision.SEASON: relativedelta(months=3),
    Precision.YEAR: relativedelta(years=1),
    Precision.DECADE: relativedelta(years=10),
}


@dataclass(frozen=True)
class When:
    start: datetime | None = None
    end: datetime | None = None
    precision: str = Precision.UNKNOWN

    @classmethod
    def period(cls, precision: Precision, year: int, month: int = 1, day: int = 1, *, zone: tzinfo) -> "When":
        start = datetime(year, month, day, tzinfo=zone)
        return cls(start, start + LENGTH[precision] - timedelta(seconds=1), precision)

    @classmethod
    def from_json(cls, value: dict[str, str | None]) -> "When":
        start, end = (datetime.fromisoformat(text) if text else None for text in (value["start"], value["end"]))
        return cls(start, end, str(value["precision"]))

    def to_json(self) -> dict[str, str | None]:
        start, end = (moment.isoformat() if moment else None for moment in (self.start, self.end))
        return {"start": start, "end": end, "precision": str(self.precision)}

    def text(self, zone: str) -> str:
        """In full words and the active language; empty when unknown. `when_parse` reads it back."""
        if self.start is None:
            return ""
        if self.end is None or self.precision in (Precision.TIME, Precision.DAY):
            return self._period_at(self.start.astimezone(ZoneInfo(zone)))
        inside = self.start + ZONE_SLACK
        first, last = self._period_at(inside), self._period_at(max(inside, self.end - ZONE_SLACK))
        return first if last == first else f"{first}–{last}" if last.isdecimal() else f"{first} – {last}"

    def _period_at(self, moment: datetime) -> str:
        match self.precision:
            case Precision.DECADE:
                return _("the %(year)ss") % {"year": moment.year // 10 * 10}
            case Precision.YEAR:
                return str(moment.year)
            case Precision.SEASON:
                # January and February belong to the winter that began in December.
                begun = moment - relativedelta(months=moment.month % 3)
                return SEASON_TEXT[begun.month] % {"year": begun.year}
            case Precision.MONTH:
                return format_date(moment, _("F Y"))
        return format_date(moment, _("l j F Y"))


def when_parse(text: str, zone: tzinfo | None = None) -> When:
    """Reads English and Portuguese. Seasons are the northern ones."""
    typed = plain(text).strip()
    if not _words(typed) or _words(typed) in (["unknown"], ["desconhecido"]):
        return When()
    zone = zone or timezone.get_current_timezone()
    try:
        when = _range(typed, zone) or _period(_words(typed), zone)
    except (ValueError, OverflowError):
        when = None
    if when is None or when.start is None or when.start.year < FIRST_YEAR:
        hint = _("“%(text)s” is not a date that we can read. Try 3 May 1971, summer 1968, 1954 or the 1950s.")
        raise AppError(hint % {"text": text})
    if when.start > timezone.now():
        raise AppError(_("“%(text)s” is in the future.") % {"text": text})
    return when


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", text)


def _range(text: str, zone: tzinfo) -> When | None:
    """Such as "1975-1980", "1975/76" or "June or July 1968", in whole months or longer periods."""
    sides = [_words(side) for side in BETWEEN.split(text)]
    sides = [side for side in sides if any(word.isdigit() or word in MONTH_OF or word in SEASON_OF for word in side)]
    if len(sides) != 2:
        return None
    left, right = sides
    if not any(map(str.isdigit, left)):
        if not any(word in MONTH_OF or word in SEASON_OF for word in right):
            return None
        left = left + [word for word in right if word.isdigit()][-1:]
    elif not any(word.isdigit() and (len(word) == 4 or int(word) > 31) for word in left):
        return None
    elif left[-1].isdigit() and right[0].isdigit() and len(right) == 1 and len(right[0]) < 4:
        # "1975-05" is a month.
        if int(right[0]) <= 12 or len(left[-1]) != 4:
            return None
        right = [left[-1][:2] + right[0]]
    first, last = _period(left, zone), _period(right, zone)
    if not (first and first.start and last and last.start and last.end):
        return None
    if not first.start <= last.start <= timezone.now():
        raise ValueError(text)
    precisions = {Precision.MONTH if one.precision == Precision.DAY else one.precision for one in (first, last)}
    precision = Precision(precisions.pop()) if len(precisions) == 1 else Precision.YEAR
    if first.precision == last.precision == precision:
        return When(first.start, last.end, precision)
    whole = [
        When.period(precision, moment.year, moment.month if precision == Precision.MONTH else 1, zone=zone)
        for moment in (first.start, last.end)
    ]
    return When(whole[0].start, whole[1].end, precision)


def _period(words: list[str], zone: tzinfo) -> When | None:
    months = {MONTH_OF[word] for word in words if word in MONTH_OF}
    seasons = [SEASON_OF[word] for word in words if word in SEASON_OF]
    if OPEN_ENDED & set(words) or len(months) > 1:
        return None
    digits = [word for word in words if word.isdigit()]
    years = [int(word) for word in digits if len(word) == 4]
    small = [int(word) for word in digits if len(word) != 4]
    if len(digits) == 1 and digits[0].endswith("0") and {"s", "anos", "decada"} & set(words):
        # "The 20s" could be either century.
        year = years[0] if years else 1900 + small[0] if 30 <= small[0] < 100 else 0
        return When.period(Precision.DECADE, year, zone=zone)
    if not years and _ends_in_short_year(words):
        years = [1900 + small.pop()]
    if len(years) != 1:
        return None
    parts = [*months, *small]
    if len(small) == 2 and len(digits[0]) != 4:
        if max(small) <= 12 and small[0] != small[1]:
            raise AppError(_("That could be day first or month first. Please write the month’s name."))
        parts.sort()
    if seasons:
        return When.period(Precision.SEASON, years[0], seasons[0], zone=zone)
    if len(parts) > 2:
        return None
    return When.period((Precision.YEAR, Precision.MONTH, Precision.DAY)[len(parts)], years[0], *parts, zone=zone)


def _ends_in_short_year(words: list[str]) -> bool:
    """As "summer of '69" does. In "summer, aged 45" the number is no year."""
    *_rest, before, last = ["", "", *(word for word in words if word not in ("of", "de"))]
    return last.isdigit() and 31 < int(last) < 100 and (before.isdigit() or before in MONTH_OF or before in SEASON_OF)


def local_iso(moment: datetime | None, zone: str) -> str | None:
    return moment.astimezone(ZoneInfo(zone)).isoformat(timespec="seconds") if moment else None
