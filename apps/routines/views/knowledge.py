from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from apps.events.models import Event, Place
from apps.ontology import place_types
from apps.patients.access import Request, carer_view
from apps.patients.models import Patient, Person
from apps.routines import knowledge
from apps.routines.forms import QuestionForm

_PAGE = 20
_ANSWERED_AT_ONCE = 50  # Events. With more, the page comes first and fetches its answer.


@carer_view
@require_safe
def explore(request: Request, patient: Patient) -> HttpResponse:
    form = QuestionForm(request.GET if "ask" in request.GET else None, patient)
    context: dict[str, Any] = {"patient": patient, "form": form}
    if form.is_valid():
        question, is_fetched = knowledge.Question(**form.cleaned_data), "HX-Request" in request.headers
        context["asked"] = _question_text(question)
        if is_fetched or not knowledge.events_asked_about(patient, question)[_ANSWERED_AT_ONCE:].exists():
            context |= _answer(request, patient, question.ask, knowledge.question_answer(patient, question))
        if is_fetched:
            return render(request, "routines/parts/answer.html", context)
    counts = knowledge.type_counts(patient)
    context |= {
        "suggested": [(_question_text(one), _question_query(one)) for one in knowledge.questions_suggest(patient)],
        "branches": [_node(key, counts) for key in place_types.BRANCHES],
        "untyped_count": counts[""],
    }
    return render(request, "routines/explore.html", context)


@carer_view
@require_safe
def place_type(request: Request, patient: Patient, type_key: str) -> HttpResponse:
    if type_key not in place_types.PLACE_TYPES:
        raise Http404
    counts = knowledge.type_counts(patient)
    events = knowledge.events_at(patient, type_key).order_by(F("start").desc(nulls_last=True), "id")
    page = Paginator(events.select_related("place").prefetch_related("people"), _PAGE).get_page(request.GET.get("page"))
    context = {
        "patient": patient,
        "node": _node(type_key, counts),
        "above": [_node(key, counts) for key in place_types.lineage(type_key)[:-1]],
        "below": [_node(key, counts) for key in place_types.children(type_key)],
        "page": page,
        "events": page,
    }
    return render(request, "routines/place_type.html", context)


@carer_view
@require_safe
def owl(request: Request, patient: Patient) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="rememberme.owl"'}
    return HttpResponse(knowledge.owl_document(patient), content_type="application/rdf+xml", headers=headers)


def _node(key: str, counts: dict[str, int]) -> dict[str, Any]:
    visited = sorted(
        (leaf for leaf in place_types.subtree(key) if leaf in place_types.LEAVES and counts[leaf]),
        key=lambda leaf: -counts[leaf],
    )
    label = place_types.label(key)
    return {
        "key": key,
        "label": label,
        "count": counts[key],
        "visited": visited[:3],
        "look": Place(name=label, type=key),
    }


def _question_text(question: knowledge.Question) -> str:
    parts = [
        knowledge.ASKS[question.ask],
        question.place_type and f"({place_types.label(question.place_type)})",
        question.person and _("with %(name)s") % {"name": question.person.name},
        knowledge.PERIODS[question.period],
    ]
    if question.ask == "visits" and question.place_type:
        parts[:2] = [_("%(type)s: visits") % {"type": place_types.label(question.place_type)}]
    return " ".join(str(part) for part in parts if part)


def _question_query(question: knowledge.Question) -> str:
    return urlencode({**vars(question), "person": question.person.id if question.person else ""})


def _answer(request: Request, patient: Patient, ask: str, rows: list[tuple[Any, ...]]) -> dict[str, Any]:
    page = Paginator(rows, _PAGE).get_page(request.GET.get("page"))
    if ask == "weekdays":
        named: list[Any] = [WEEKDAYS[row[0]] for row in page]
    else:
        models: dict[str, Any] = {
            "visits": Event.objects.select_related("place").prefetch_related("people"),
            "company": Person.objects,
            "places": Place.objects,
        }
        found = models[ask].filter(patient=patient).in_bulk([row[0] for row in page])
        named = [found[UUID(row[0])] for row in page]
    if ask == "visits":
        return {"page": page, "events": named}
    counted = [(subject, row[1]) for subject, row in zip(named, page, strict=True)]
    return {"page": page, "ask": ask, "counted": counted, "most": max((row[1] for row in rows), default=1)}
