"""The simple habits, stated as SPARQL. A new rule is one file in queries/ and one line here."""

from datetime import timedelta
from pathlib import Path
from uuid import UUID

import numpy as np
from django.utils.translation import gettext_lazy as _

from apps.core.dates import Precision
from apps.events.knowledge import outlines_of
from apps.events.models import Event
from apps.ontology.knowledge_base import KnowledgeBase
from apps.ontology.names import INDIVIDUALS
from apps.ontology.triples import week_number
from apps.routines.algorithms.habits import RuleMatch
from apps.routines.algorithms.timeline import UNKNOWN
from apps.routines.reading import Diary, moment_of

RULES = {
    "five_days": _("The same place and hour on five days of a week"),
    "every_week": _("The same place, weekday and hour every week"),
}
_LOOK_BACK = timedelta(weeks=5)


def query_text(name: str) -> str:
    return (Path(__file__).parent / "queries" / f"{name}.rq").read_text(encoding="utf-8")


def rules_match(diary: Diary) -> list[RuleMatch]:
    past = diary.past
    now = moment_of(past.now, diary.patient.zone)
    row_of = {diary.event_id(row): row for row in np.flatnonzero(past.visits.place > UNKNOWN).tolist()}
    if not row_of:
        return []
    timed = Event.objects.listed().filter(patient=diary.patient, precision=Precision.TIME)
    recent = timed.filter(start__range=(now - _LOOK_BACK, now))
    matches = []
    with KnowledgeBase(outlines_of(recent, times=True)) as knowledge:
        for rule in RULES:
            for (events,) in knowledge.select(query_text(f"rule_{rule}"), week_number(now)):
                event_ids = [UUID(iri.removeprefix(INDIVIDUALS)) for iri in events.split()]
                if all(event_id in row_of for event_id in event_ids):
                    matches.append(RuleMatch(rule, np.sort([row_of[event_id] for event_id in event_ids])))
    return sorted(matches, key=lambda match: (-len(match.rows), -match.rows[-1]))
