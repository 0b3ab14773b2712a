"""Calendar files and subscriptions, kept expanded into plans."""

import io
from collections import Counter
from dataclasses import asdict
from datetime import timedelta
from functools import partial
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.ingestion.models import Calendar, Import, Plan
from apps.ingestion.readers import calendar as ical
from apps.ingestion.readers import limits, messages
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.reading import Reading
from apps.ingestion.readers.records import Occurrence
from apps.ingestion.report import Report
from apps.patients.models import Patient

FETCH_EVERY = timedelta(hours=1)
EXPAND_EVERY = timedelta(days=7)
MOST_SUBSCRIPTIONS = 20
_ROWS_PER_WRITE = 500


def calendar_import(*, origin: Import, reading: Reading, report: Report) -> None:
    found = ical.occurrences(reading.calendar, origin.patient.zone, report.skipped)
    known = set(Plan.objects.filter(patient=origin.patient).values_list("key", "start", "end", "title"))
    current = [one for one in found if not one.cancelled]
    report.count("plans", kept=len({(o.key, o.start, o.end, o.title) for o in current} - known), of=len(current))
    report.skipped[messages.CANCELLED] += len(found) - len(current)
    report.planned_s += [one.start.timestamp() for one in current]
    name = ical.calendar_name(reading.calendar) or reading.name.rpartition("/")[2][:100]
    calendar = Calendar.objects.create(
        patient=origin.patient, origin=origin, name=name, text=reading.calendar, refreshed_at=timezone.now()
    )
    _plans_replace(calendar, found)


def calendar_subscribe(*, patient: Patient, url: str) -> Calendar:
    """Fetches it at once, so that a wrong address is refused while the carer is still looking."""
    url = url.strip()
    if url.lower().startswith(("webcal://", "webcals://")):
        url = "https://" + url.partition("://")[2]
    if not url.lower().startswith(("http://", "https://")):
        raise AppError(_("A calendar’s address begins with https:// or webcal://."))
    subscribed = [calendar.url for calendar in Calendar.objects.filter(patient=patient, origin=None).defer("text")]
    if url in subscribed:
        raise AppError(_("That calendar is already followed."))
    if len(subscribed) >= MOST_SUBSCRIPTIONS:
        raise AppError(_("At most %(count)s calendars can be followed.") % {"count": MOST_SUBSCRIPTIONS})
    text = _fetch(url)
    name = ical.calendar_name(text) or (urlsplit(url).hostname or "")[:100]
    with transaction.atomic():
        calendar = Calendar.objects.create(patient=patient, name=name, url=url, text=text)
        calendar_refresh_soon(calendar=calendar)
    return calendar


def _fetch(url: str) -> str:
    from apps.core.outbound import fetch_public  # `requests` is slow to import.

    data = fetch_public(url, max_bytes=limits.MAX_CALENDAR_BYTES)
    entry, reading = Entry("", partial(io.BytesIO, data), len(data)), Reading("", lambda device, fixes: None)
    if not ical.recognises(entry):
        raise AppError(_("That address gives a web page, not a calendar. Use the one that is called iCal or ICS."))
    ical.read(entry, reading)
    return reading.calendar


def calendar_refresh_soon(*, calendar: Calendar) -> None:
    job_enqueue("ingestion.refresh_calendar", patient_id=calendar.patient_id, key=str(calendar.id))


def calendars_queue_due() -> None:
    now = timezone.now()
    due = Q(origin=None, refreshed_at__lt=now - FETCH_EVERY) | Q(refreshed_at__lt=now - EXPAND_EVERY)
    for calendar in Calendar.objects.filter(due, patient__memorial=False).only("patient_id"):
        calendar_refresh_soon(calendar=calendar)


def calendar_refresh(*, calendar: Calendar) -> None:
    """If the fetch fails, the plans that are known stay, and the calendar shows the reason."""
    now, error, text, last = timezone.now(), "", calendar.text, calendar.refreshed_at
    try:
        if calendar.url and last:
            text = _fetch(calendar.url)
        if text != calendar.text or last is None or last.date() != now.date():
            _plans_replace(calendar, ical.occurrences(text, calendar.patient.zone, Counter()))
    except AppError as failure:
        error, text = str(failure)[:300], calendar.text
    Calendar.objects.filter(id=calendar.id).update(text=text, error=error, refreshed_at=now)


def _plans_replace(calendar: Calendar, found: list[Occurrence]) -> None:
    """Writes only what differs."""
    wanted = {one.key: asdict(one) | {"attendees": list(one.attendees)} for one in found}
    # Many feeds drop entries once they are past; the diary still wants those.
    feed_starts = min((one.start for one in found), default=timezone.now())
    history_before = min(feed_starts, timezone.now() - timedelta(days=1))
    stale = []
    for row in calendar.plans.values("id", *Occurrence.__slots__):
        plan_id = row.pop("id")
        if wanted.get(row["key"]) == row:
            del wanted[row["key"]]
        elif row["key"] in wanted or row["end"] > history_before:
            stale.append(plan_id)
    fresh = [Plan(patient_id=calendar.patient_id, calendar=calendar, **fields) for fields in wanted.values()]
    for first in range(0, max(len(stale), len(fresh)), _ROWS_PER_WRITE):
        with transaction.atomic():
            Plan.objects.filter(id__in=stale[first : first + _ROWS_PER_WRITE]).delete()
            Plan.objects.bulk_create(fresh[first : first + _ROWS_PER_WRITE])
