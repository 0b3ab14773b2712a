"""iCalendar files, and the occurrences of their entries."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from time import process_time
from typing import Any

from apps.core.errors import AppError
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.records import Occurrence
from apps.ingestion.readers.values import text

EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
LOOK_AHEAD = timedelta(days=400)
_EVENT = re.compile(r"^BEGIN:VEVENT\n(?:(?!BEGIN:VEVENT).*\n)*?END:VEVENT$", re.MULTILINE | re.IGNORECASE)
_ZONE = re.compile(r"^BEGIN:VTIMEZONE\n(?:(?!BEGIN:VTIMEZONE).*\n)*?END:VTIMEZONE$", re.MULTILINE | re.IGNORECASE)
_ALARM = re.compile(r"^BEGIN:VALARM\n(?:(?!BEGIN:VALARM).*\n)*?END:VALARM\n", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(r"^X-WR-(?:TIMEZONE|CALNAME)[:;].*$", re.MULTILINE)
# Descriptions and attachments are of no use to the diary, and can be intimate.
_NEEDED = re.compile(
    r"(?:UID|SUMMARY|LOCATION|DTSTART|DTEND|DURATION|RRULE|RDATE|EXDATE|RECURRENCE-ID|STATUS|SEQUENCE"
    r"|LAST-MODIFIED|ATTENDEE)[:;]",
    re.IGNORECASE,
)
_TOO_FREQUENT = re.compile(r"FREQ=(SECOND|MINUTE|HOUR)LY|BY(SECOND|MINUTE)=\d+,|BYHOUR=(\d+,){8}", re.IGNORECASE)


def recognises(entry: Entry) -> bool:
    return entry.head_text[:15].upper() == "BEGIN:VCALENDAR"


def read(entry: Entry, reading: Reading) -> None:
    """Keeps the calendar, cut down to what is needed, since its repeating entries go on yielding occurrences."""
    whole = entry.read(limits.MAX_CALENDAR_BYTES)
    whole = re.sub(rb"\r?\n[ \t]", b"", whole)  # Before decoding, since a fold can split a character.
    lines = [line.strip() for line in re.split(r"[\r\n]+", text(whole.decode(entry.encoding, "replace"), len(whole)))]
    source = _ALARM.sub("", "\n".join(lines))
    events = [list(filter(_NEEDED.match, event.split("\n"))) for event in _EVENT.findall(source)]
    blocks = ["\n".join(["BEGIN:VEVENT", *event, "END:VEVENT"]) for event in events]
    usable = [block for block in blocks if not _TOO_FREQUENT.search(block)]
    reading.skip(messages.TOO_FREQUENT, len(blocks) - len(usable))
    parts = [*_HEADER.findall(source), *_ZONE.findall(source), *usable]
    reading.calendar = "\n".join(["BEGIN:VCALENDAR", *parts, "END:VCALENDAR", ""])
    reading.calendar_entries = len(usable)
    if "END:VCALENDAR" not in source[-1000:].upper():
        raise AppError(messages.CUT_OFF)


def calendar_name(calendar: str) -> str:
    match = re.search(r"^X-WR-CALNAME[^:\n]*:(.*)$", calendar, re.MULTILINE)
    return text(match[1].replace("\\", ""), 100) if match else ""


def occurrences(
    calendar: str, zone: tzinfo, skipped: Counter[str], start: datetime = EARLIEST, end: datetime | None = None
) -> list[Occurrence]:
    """Cancelled ones included. Times and days that name no zone are in `zone`. One bad entry harms no other."""
    import icalendar  # Slow to import.
    import recurring_ical_events

    end = end or datetime.now(UTC) + LOOK_AHEAD
    series: dict[str, list[str]] = {}
    for block in _EVENT.findall(calendar):
        uid = re.search(r"^UID[:;].*$", block, re.MULTILINE | re.IGNORECASE)
        series.setdefault(uid[0] if uid else block, []).append(block)
    header = _HEADER.findall(calendar)
    found: list[Occurrence] = []
    began_s = process_time()
    icalendar.use_zoneinfo()  # Forgets the zones that other calendars defined.
    for block in _ZONE.findall(calendar):
        try:
            icalendar.Calendar.from_ical(f"BEGIN:VCALENDAR\n{block}\nEND:VCALENDAR\n")  # It remembers the zone.
        except Exception:
            skipped[messages.UNREADABLE] += 1
    for identity, blocks in series.items():
        try:
            parsed = icalendar.Calendar.from_ical("\n".join(["BEGIN:VCALENDAR", *header, *blocks, "END:VCALENDAR\n"]))
            events = recurring_ical_events.of(parsed).between(start, end)
            repeats = any(re.search(r"(?im)^(RRULE|RDATE|RECURRENCE-ID)[:;]", block) for block in blocks)
            found += [_occurrence(event, identity, repeats, zone) for event in events]
            skipped.update([] if events else [messages.OUT_OF_RANGE])
        except Exception:  # The two libraries raise all sorts on a malformed entry.
            skipped[messages.UNREADABLE] += 1
        if len(found) > limits.MAX_OCCURRENCES:
            raise AppError(f"The calendar has more than {limits.MAX_OCCURRENCES:,} occurrences.")
        if process_time() - began_s > limits.MAX_CALENDAR_CPU_S:
            raise AppError("The calendar's repeating entries take too long to work out.")
    return found


def _occurrence(event: Any, identity: str, repeats: bool, zone: tzinfo) -> Occurrence:
    start, end = event["DTSTART"].dt, event["DTEND"].dt
    original = _aware(event["RECURRENCE-ID"].dt, UTC).timestamp() if repeats else ""
    modified = getattr(event.get("LAST-MODIFIED"), "dt", None)
    return Occurrence(
        key=hashlib.sha256(f"{identity}:{original}".encode()).hexdigest()[:32],
        start=_aware(start, zone),
        end=_aware(end, zone),
        all_day=not isinstance(start, datetime),
        title=text(str(event.get("SUMMARY", ""))),
        location=text(str(event.get("LOCATION", ""))),
        attendees=tuple(_attendees(event))[:100],
        cancelled=str(event.get("STATUS", "")).upper() == "CANCELLED",
        revised_s=_aware(modified, UTC).timestamp() if modified else float(event.get("SEQUENCE", 0)),
    )


def _aware(moment: date, zone: tzinfo) -> datetime:
    moment = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def _attendees(event: Any) -> Iterator[str]:
    """The names and email addresses of those who have not declined."""
    listed = event.get("ATTENDEE", [])
    for person in listed if isinstance(listed, list) else [listed]:
        if str(person.params.get("PARTSTAT", "")).upper() != "DECLINED":
            yield from filter(None, (text(person.params.get("CN")), text(str(person).lower().removeprefix("mailto:"))))
