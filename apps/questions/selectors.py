"""What other apps read of questions."""

from typing import Any

from django.db.models import Q, QuerySet

from apps.events.models import Event
from apps.patients.models import Patient
from apps.questions.models import OPEN_STATES, Question
from apps.questions.states import questions_of, states_refresh


def export_rows(patient: Patient) -> list[dict[str, Any]]:
    states_refresh(patient=patient)
    return [
        {"kind": one.kind, "text": one.text, "state": one.state, "event": one.event_id and str(one.event_id)}
        for one in questions_of(patient).order_by("event__start", "event__id", "media__sha256", "kind")
    ]


def open_questions_about(event: Event) -> QuerySet[Question]:
    about = Q(event=event) | Q(about_id=event.place_id)
    return questions_of(event.patient).filter(about, state__in=OPEN_STATES)
