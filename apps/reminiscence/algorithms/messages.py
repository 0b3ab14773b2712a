"""Reads a reminder out of a relative's message, in English or Portuguese."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

_OPENING = re.compile(
    r"^\W*(?:reminder|lembrete|remind|lembrar)\b(?:\s+(?:(?:[oaà]|ao)\s+)?[^\W\d]+\s+(?:to|that|about|de|que)\b)?[\s:,-]*",
    re.I,
)
_CLOCK = re.compile(
    r"(?P<at>\b(?:at|às|as)\s+)?(?<![\d/.-])(?P<hour>\d{1,2})(?P<minutes>[:.h]\d\d|h)?\s*(?P<half>[ap]\.?m\b\.?)?(?![\w/])",
    re.I,
)
_WEEKDAYS = (
    "monday|segunda",
    "tuesday|terça",
    "wednesday|quarta",
    "thursday|quinta",
    "friday|sexta",
    "saturday|sábado",
    "sunday|domingo",
)
_DAY = re.compile(
    rf"\b(?:(?:on|na|no)\s+)?(today|tonight|hoje|tomorrow|amanh[ãa]|{'|'.join(_WEEKDAYS)})(?:-feira)?\b(?!['’])", re.I
)
# A date or a repeat that we would otherwise drop, and so show the reminder on the wrong day.
_UNREAD = re.compile(
    r"\d/\d|\d-\d\d-|\b\d+(?:st|nd|rd|th)\b|\b(?:every|next|after tomorrow|in \d+"
    r"|tod[oa]s|próxim[oa]|depois de amanh|daqui|dia \d)"
    r"|\b\d+ (?:de )?(?:jan|fe[bv]|mar[cç]|a[pb]r|ma[yi]|ju[nl]|au?g|se[pt]|o[cu]t|nov|de[cz])",
    re.I,
)


class UnclearError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Wish:
    text: str
    day: date
    at: time


def wish_in(message: str, sent: datetime) -> Wish:
    """`sent` is in the person's time zone. With no time it is now; a time that has passed is tomorrow's."""
    text = _OPENING.sub("", " ".join(message.split()))
    if _UNREAD.search(text):
        raise UnclearError
    clock = next((found for found in _CLOCK.finditer(text) if found["at"] or found["minutes"] or found["half"]), None)
    text = text.replace(clock[0], " ", 1) if clock else text
    named = _DAY.search(text)
    text = " ".join((text.replace(named[0], " ", 1) if named else text).split()).strip(" ,:-")
    word = named[1].lower() if named else ""
    at = _time(clock, evening=word == "tonight") if clock else sent.time().replace(second=0, microsecond=0)
    passed = clock is not None and at < sent.time()
    weekday = next((index for index, names in enumerate(_WEEKDAYS) if word in names.split("|")), None)
    if weekday is not None:
        ahead = (weekday - sent.weekday()) % 7 or 7 * passed
    else:
        ahead = int(word.startswith(("tomorrow", "amanh")) or (passed and not word))
    if not text or (clock is None and (ahead or word == "tonight")) or (passed and not ahead):
        raise UnclearError
    return Wish(text[0].upper() + text[1:], sent.date() + timedelta(days=ahead), at)


def _time(clock: re.Match[str], *, evening: bool) -> time:
    hour, minutes = int(clock["hour"]), int((clock["minutes"] or "")[1:] or 0)
    half = (clock["half"] or ("p" if evening else ""))[:1].lower()
    # "At 8" may be the morning or the evening.
    ambiguous = not half and 0 < hour < 10 and clock["hour"][0] != "0" and "h" not in (clock["minutes"] or "")
    if ambiguous or hour > 23 or minutes > 59:
        raise UnclearError
    return time(hour % 12 + 12 * (half == "p") if half and hour <= 12 else hour, minutes)
