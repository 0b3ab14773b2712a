"""The carer's queue."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.jobs import is_working
from apps.patients.access import Request, carer_view, go_back, row_for
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Purpose
from apps.patients.visibility import Audience, Role
from apps.questions import states
from apps.questions.asking import relatives_of
from apps.questions.models import Ask, Question, State
from apps.questions.scenes import Scene, with_scenes

PAGE_SIZE = 20
LISTS = {
    "held": [State.HELD],
    "asking": [State.QUEUED, State.SENT],
    "closed": [State.ANSWERED, State.EXPIRED, State.WITHDRAWN],
}


@carer_view
def queue(request: Request, patient: Patient) -> HttpResponse:
    states.states_refresh(patient=patient)
    questions = states.questions_of(patient).exclude(event=None, media=None)
    by_state = dict(questions.order_by().values_list("state").annotate(Count("id")))
    counts = {name: sum(by_state.get(state, 0) for state in listed) for name, listed in LISTS.items()}
    shown = request.GET.get("show", "")
    if shown not in LISTS:
        shown = "held" if counts["held"] and not (patient.auto_share and counts["asking"]) else "asking"
    order = {"held": ["-worth"], "asking": ["-state", "-worth"], "closed": ["-closed_at"]}[shown]
    asks = Prefetch("asks", Ask.objects.select_related("person").order_by("created_at"))
    rows = questions.filter(state__in=LISTS[shown]).order_by(*order, "id").prefetch_related(asks)
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    groups: dict[UUID, tuple[Scene, list[Question]]] = {}
    for question, scene in with_scenes(page, Audience(patient, Role.CARER)):
        groups.setdefault(scene.subject.id, (scene, []))[1].append(question)
    context = {
        "shown": shown,
        "counts": counts,
        "page": page,
        "groups": groups.values(),
        "ordinary": list(filter(_is_ordinary, page)),
        "has_relatives": relatives_of(patient).exists(),
        "has_consent": has_consent(patient, Purpose.FAMILY),
        "is_working": not groups and is_working(patient.id),
    }
    return render(request, "questions/queue.html", context)


@carer_view
@require_POST
def approve(request: Request, patient: Patient) -> HttpResponse:
    questions = [row_for(patient, Question, one) for one in request.POST.getlist("question")[:PAGE_SIZE]]
    if len(questions) > 1:
        questions = list(filter(_is_ordinary, questions))  # One may have been held since the page was drawn.
    states.questions_approve(patient=patient, user=request.user, questions=questions)
    messages.success(request, _("Shared. The family will be asked a few at a time."))
    return _back(request, patient)


@carer_view
@require_POST
def sending(request: Request, patient: Patient) -> HttpResponse:
    states.auto_share_set(patient=patient, on=request.POST.get("automatic") == "yes")
    messages.success(request, _("Automatic sending is on.") if patient.auto_share else _("Questions now wait for you."))
    return _back(request, patient)


@carer_view
@require_POST
def change(request: Request, patient: Patient, question_id: UUID) -> HttpResponse:
    question = get_object_or_404(states.questions_of(patient), id=question_id)
    match request.POST.get("action"):
        case "hold":
            states.question_hold(question=question)
            messages.success(request, _("Held. Nobody sees it until you ask it."))
        case "withdraw":
            states.question_withdraw(question=question)
            messages.success(request, _("Withdrawn. You can find it under Closed."))
        case "reword":
            states.question_reword(question=question, text=request.POST.get("text", ""))
            messages.success(request, _("Saved."))
        case _unknown:
            raise Http404
    return _back(request, patient)


def _back(request: Request, patient: Patient) -> HttpResponse:
    return go_back(request, reverse("questions:queue", args=[patient.id]))


def _is_ordinary(question: Question) -> bool:
    """What may be sensitive, or has yet to be checked, is never shared in a batch."""
    subject = question.event or question.media
    if subject is None or (question.event and not question.event.is_screened):
        return False
    return not (subject.is_held or question.is_kept_back or subject.share is False)
