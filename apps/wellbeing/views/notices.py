from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.patients.access import Request, carer_view, go_back
from apps.patients.consent import consents
from apps.patients.models import Notice, Patient
from apps.patients.notices import open_notices
from apps.wellbeing.inbox import ANSWERS, look_of, notice_answer
from apps.wellbeing.models import ActivityDay, MotionUpload, PossibleFall

SHOWN = 20


@carer_view
def notices(request: Request, patient: Patient) -> HttpResponse:
    earlier = Paginator(Notice.objects.filter(patient=patient).exclude(closed_at=None), SHOWN)
    page, waiting = earlier.get_page(request.GET.get("page")), open_notices(patient)
    context = {
        "patient": patient,
        "waiting": [(notice, *look_of(notice)) for notice in waiting[:SHOWN]],
        "more_waiting": max(waiting.count() - SHOWN, 0),
        "earlier": [(notice, *look_of(notice)) for notice in page],
        "page": page,
    }
    return render(request, "wellbeing/notices.html", context)


def answer_in(request: Request) -> str:
    """Undo buttons post to an address and send no fields."""
    answer = request.POST.get("answer") or request.GET.get("answer", "")
    if answer not in ANSWERS:
        raise AppError(_("Choose one of the answers."))
    return answer


@carer_view
@require_POST
def answer(request: Request, patient: Patient, notice_id: UUID) -> HttpResponse:
    notice, given = get_object_or_404(Notice, patient=patient, id=notice_id), answer_in(request)
    notice_answer(notice=notice, answer=given)
    if given != "open":
        lesson = look_of(notice)[2] if given == "fine" else ""
        messages.success(request, str(lesson or _("Marked as seen.")), extra_tags=f"{request.path}?answer=open")
    return go_back(request, reverse("wellbeing:notices", args=[patient.id]))


@carer_view
def settings(request: Request, patient: Patient) -> HttpResponse:
    context = {
        "patient": patient,
        "on": set(consents(patient).values_list("purpose", flat=True)),
        "has_motion": any(
            m.objects.filter(patient=patient).exists() for m in (ActivityDay, PossibleFall, MotionUpload)
        ),
    }
    return render(request, "wellbeing/settings.html", context)
