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
        start = self.start.astimezone(ZoneInfo(zone))
        match self.precision:
            case Precision.DECADE:
                return _("the %(year)ss") % {"year": start.year}
            case Precision.YEAR:
                return str(start.year)
            case Precision.SEASON:
                # The middle of the range names the season in any zone.
                middle = start + timedelta(days=10)
                return SEASON_TEXT[middle.month] % {"year": middle.year}
            case Precision.MONTH:
                return format_date(start, _("F Y"))
        return format_date(start, _("l j F Y"))


def when_parse(text: str, zone: tzinfo | None = None) -> When:
    """Reads English and Portuguese. Seasons are the northern ones."""
    words = re.findall(r"[a-z]+|\d+", plain(text))
    if not words or words in (["unknown"], ["desconhecido"]):
        return When()
    try:
        when = _period(words, zone or timezone.get_current_timezone())
    except (ValueError, OverflowError):
        when = None
    if when is None or when.start is None or when.start.year < FIRST_YEAR:
        hint = _("“%(text)s” is not a date that we can read. Try 3 May 1971, summer 1968, 1954 or the 1950s.")
        raise AppError(hint % {"text": text})
    if when.start > timezone.now():
        raise AppError(_("“%(text)s” is in the future.") % {"text": text})
    return when


def _period(words: list[str], zone: tzinfo) -> When | None:
    digits = [word for word in words if word.isdigit()]
    years = [int(word) for word in digits if len(word) == 4]
    small = [int(word) for word in digits if len(word) != 4]
    if len(digits) == 1 and digits[0].endswith("0") and {"s", "anos", "decada"} & set(words):
        # "The 20s" could be either century.
        year = years[0] if years else 1900 + small[0] if 30 <= small[0] < 100 else 0
        return When.period(Precision.DECADE, year, zone=zone)
    if len(years) != 1:
        return None
    parts = [MONTH_OF[word] for word in words if word in MONTH_OF] + small
    if len(small) == 2 and len(digits[0]) != 4:
        if max(small) <= 12 and small[0] != small[1]:
            raise AppError(_("That could be day first or month first. Please write the month’s name."))
        parts.sort()
    if seasons := [SEASON_OF[word] for word in words if word in SEASON_OF]:
        return When.period(Precision.SEASON, years[0], seasons[0], zone=zone)
    if len(parts) > 2:
        return None
    return When.period((Precision.YEAR, Precision.MONTH, Precision.DAY)[len(parts)], years[0], *parts, zone=zone)


def local_iso(moment: datetime | None, zone: str) -> str | None:
    return moment.astimezone(ZoneInfo(zone)).isoformat(timespec="seconds") if moment else None
