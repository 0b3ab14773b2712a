from calendar import Calendar
from datetime import date

from dateutil.relativedelta import relativedelta
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.dates import MONTHS
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from apps.core.dates import Precision
from apps.dashboard import diary
from apps.dashboard.changes import events_accept
from apps.dashboard.diary import DAY
from apps.dashboard.views.responses import carer, chosen_events, done, event_rows, page_url
from apps.events.models import Event
from apps.patients.access import Request, carer_view
from apps.patients.consent import consent_require, has_consent
from apps.patients.models import Patient, Purpose

WEEK = 7 * DAY


def _latest_photo_date(patient: Patient) -> date | None:
    start = diary.dated_photos(patient).order_by("-start").values_list("start", flat=True).first()
    return start.astimezone(patient.zone).date() if start else None


@carer_view
def calendar(request: Request, patient: Patient, day: date | None = None) -> HttpResponse:
    if request.GET.get("year", "").isdecimal() and request.GET.get("month", "").isdecimal():
        year, month = (request.GET[part][:4] for part in ("year", "month"))
        return redirect(page_url(request, "month", f"{year:0>4}-{month[:2]:0>2}-01"))
    first = (day or diary.latest_date(patient) or _latest_photo_date(patient) or diary.today(patient)).replace(day=1)
    dates = list(Calendar().itermonthdates(first.year, first.month))
    days = diary.days_at_a_glance(patient, dates[0], dates[-1])
    in_month = [one for one in days if one.date.month == first.month]
    events = {event for one in in_month for event in one.events}
    roughly_then = diary.listed_events(patient).filter(
        precision__in=[Precision.MONTH, Precision.SEASON], start__lt=in_month[-1].end, end__gte=in_month[0].start
    )
    context = {
        "first": first,
        "weeks": [days[at : at + 7] for at in range(0, len(days), 7)],
        "previous": first - relativedelta(months=1),
        "next": first + relativedelta(months=1),
        "today": diary.today(patient),
        "months": MONTHS.items(),
        "event_count": len(events),
        "earlier": None if events else diary.latest_date(patient, before=in_month[0].start),
        "roughly_then": event_rows(roughly_then.order_by("start").values_list("id", flat=True)[:20]),
    }
    return render(request, "dashboard/calendar.html", context)


@carer_view
def week(request: Request, patient: Patient, day: date) -> HttpResponse:
    monday = diary.monday_of(day)
    seen: set[Event] = set()
    days = []
    listed = diary.for_listing(Event.objects.filter(is_background=False), *diary.STATUS_FIELDS)
    for one in diary.days_between(patient, monday, monday + 6 * DAY, listed):
        days.append((one, [event for event in one.events if event not in seen]))
        seen.update(one.events)
    context = {
        "monday": monday,
        "sunday": monday + 6 * DAY,
        "days": [(one, events) for one, events in days if events],
        "previous": monday - WEEK,
        "next": monday + WEEK,
        "unconfirmed": sum(not event.is_confirmed for event in seen),
        "may_share": has_consent(patient, Purpose.FAMILY),
    }
    return render(request, "dashboard/week.html", context)


@require_POST
@carer_view
def confirm(request: Request, patient: Patient) -> HttpResponse:
    """Confirms the events that the carer saw and left ticked, never one that arrived since."""
    events = chosen_events(request)
    if "share" in request.POST:
        consent_require(patient, Purpose.FAMILY)
    action_id = events_accept(by=carer(request), events=events, share="share" in request.POST)
    text = ngettext("%(count)d event confirmed.", "%(count)d events confirmed.", len(events))
    return done(request, text % {"count": len(events)}, action_id)
