"""Which questions the family may see, and what carers decide about them."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.events.claims import Author, claims_add
from apps.events.models import ClaimKind, Event
from apps.media.models import Media
from apps.patients.consent import consent_require
from apps.patients.models import Patient, Purpose, User
from apps.patients.visibility import Audience, Role, visible
from apps.questions.models import OPEN_STATES, Question, State

EXPIRES_AFTER = timedelta(days=28)
RELEASED = Q(is_kept_back=False, is_dropped=False)
# Given that its subject is shared.
ASKABLE = RELEASED & Q(state__in=OPEN_STATES, in_conflict=False)


def questions_of(patient: Patient) -> QuerySet[Question]:
    return Question.objects.filter(patient=patient).select_related("patient", "event__place", "place", "media")


def shown_to(patient: Patient, role: Role = Role.FAMILY) -> Q:
    """Asked of the subject in every query, so that what is private never depends on a stored state."""
    audience = Audience(patient, role)
    event = Exists(visible(Event.objects.filter(id=OuterRef("event_id")), audience))
    picture = Exists(visible(Media.objects.filter(id=OuterRef("media_id")), audience))
    return (Q(event) | Q(picture)) & RELEASED


def family_questions(patient: Patient) -> QuerySet[Question]:
    return questions_of(patient).filter(shown_to(patient)).exclude(state=State.WITHDRAWN)


def askable(patient: Patient) -> QuerySet[Question]:
    return family_questions(patient).filter(ASKABLE)


def states_refresh(*, patient: Patient) -> None:
    now = timezone.now()
    open_ones = Question.objects.filter(patient=patient, state__in=OPEN_STATES).order_by()
    shown = set(open_ones.filter(shown_to(patient)).values_list("id", flat=True))
    moves: dict[str, list[Question]] = {}
    for one in open_ones.only("state", "sent_at", "in_conflict"):
        state = State.HELD if one.id not in shown else State.SENT if one.sent_at else State.QUEUED
        if one.sent_at and now - one.sent_at > EXPIRES_AFTER and not one.in_conflict:
            state = State.EXPIRED
        if state != one.state:
            moves.setdefault(state, []).append(one)
    for new_state, moved in moves.items():
        closed_at = now if new_state == State.EXPIRED else None
        open_ones.filter(id__in=[one.id for one in moved]).update(state=new_state, closed_at=closed_at)


def questions_mark_sent(*, questions: Iterable[Question]) -> None:
    rows = Question.objects.filter(id__in=[one.id for one in questions], sent_at=None)
    rows.filter(state__in=OPEN_STATES).update(state=State.SENT)
    rows.update(sent_at=timezone.now())


@transaction.atomic
def questions_approve(*, patient: Patient, user: User, questions: Iterable[Question]) -> None:
    """Shares the events and pictures that they are about, and lets them be asked."""
    consent_require(patient, Purpose.FAMILY)
    ids = [one.id for one in questions if one.event_id or one.media_id]
    rows = questions_of(patient).filter(id__in=ids)
    rows.filter(state__in=[State.WITHDRAWN, State.EXPIRED]).update(state=State.HELD, sent_at=None, closed_at=None)
    rows.update(is_kept_back=False, is_dropped=False)
    subjects = {one.subject for one in rows.exclude(shown_to(patient))}
    claims_add(by=Author(user=user), statements=[(one, ClaimKind.SHARE, {"on": True}) for one in subjects])
    if len(ids) == 1 and not rows.filter(shown_to(patient)).exists():
        raise AppError(_("This is kept from the family, or someone in it is. Change that in the diary first."))
    _follow(patient)


def question_hold(*, question: Question) -> None:
    _change(question, is_kept_back=True)


def question_withdraw(*, question: Question) -> None:
    closed = {"closed_at": timezone.now(), "wants_check": False}
    _change(question, is_dropped=True, state=State.WITHDRAWN if question.is_open else question.state, **closed)


def question_reword(*, question: Question, text: str) -> None:
    text = " ".join(text.split())
    if len(text) > 300:
        raise AppError(_("Please keep it to %(most)s characters.") % {"most": 300})
    _change(question, own_text="" if text == question.rules.wording % {"name": question.patient.name} else text)


@transaction.atomic
def auto_share_set(*, patient: Patient, on: bool) -> None:
    if on:
        consent_require(patient, Purpose.FAMILY)
    patient.auto_share = on
    patient.save(update_fields=["auto_share"])
    _follow(patient)


@transaction.atomic
def _change(question: Question, **changes: object) -> None:
    Question.objects.filter(id=question.id).update(**changes)
    _follow(question.patient)
    question.refresh_from_db()


def _follow(patient: Patient) -> None:
    states_refresh(patient=patient)
    job_enqueue("questions.ask", patient_id=patient.id, key="all")
