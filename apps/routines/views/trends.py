from datetime import date

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from apps.patients.access import Request, carer_view
from apps.patients.models import Patient
from apps.routines.models import Departure, Summary, Verdict
from apps.routines.pictures import trend_chart, week_value
from apps.routines.selectors import is_catching_up

_RANGES = {"13": _("Three months"), "52": _("A year"), "260": _("Five years")}
_MEASURES = (
    ("out_s", _("Time out of home"), _("a day"), "good"),
    ("places", _("Places visited"), _("a week"), "accent"),
    ("people", _("People seen"), _("a week"), "info"),
)


@carer_view
@require_safe
def trends(request: Request, patient: Patient) -> HttpResponse:
    chosen = request.GET["weeks"] if request.GET.get("weeks") in _RANGES else "13"
    every_week = Summary.objects.filter(patient=patient).values_list("weeks", flat=True).first() or []
    # The present week is only begun, and would always look like a drop.
    weeks = every_week[-int(chosen) - 1 : -1]
    charts = [
        {"measure": measure, "title": title, "unit": unit, "tone": tone, **trend_chart(weeks, measure)}
        for measure, title, unit, tone in (_MEASURES if weeks else ())
    ]
    departures = Departure.objects.filter(patient=patient).exclude(routine__verdict=Verdict.DISMISSED)
    context = {
        "patient": patient,
        "departures": departures.select_related("patient", "routine__place"),
        "ranges": _RANGES if len(every_week) > 14 else {},
        "chosen": chosen,
        "charts": charts,
        "rows": [
            {**week, "monday": date.fromisoformat(week["monday"]), "out_s": week_value(week, "out_s")}
            for week in weeks[::-1]
        ],
        "is_working": is_catching_up(patient),
    }
    return render(request, "routines/trends.html", context)
