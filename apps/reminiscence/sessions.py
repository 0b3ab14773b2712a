"""Starting a session, and keeping what happened in it."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.patients.models import Patient, User
from apps.patients.visibility import Audience, Role
from apps.reminiscence.cards import Card, cards_dress, cards_for
from apps.reminiscence.choices import ids_in, resting
from apps.reminiscence.composing import compose
from apps.reminiscence.models import Response, Session, Showing
from apps.reminiscence.routes import route_cards

REST = {Response.SKIPPED: timedelta(days=30), Response.UNSETTLED: timedelta(days=90)}


def session_start(*, audience: Audience, choice: str, user: User | None = None) -> Session:
    cards = compose(audience, choice)
    with_company = audience.role == Role.COMPANY
    return Session.objects.create(
        patient=audience.patient, choice=choice[:60], cards=cards, user=user, with_company=with_company
    )


def session_cards(session: Session, audience: Audience) -> list[Card]:
    at_rest = resting(audience.patient)
    cards = cards_for([key for key in session.cards if key not in at_rest], audience)
    by_key = {card.key: card for card in cards}
    stops = {pk: by_key[f"event:{pk}"] for pk in ids_in(session.cards, "route") if f"event:{pk}" in by_key}
    steps = [step for step in route_cards(stops, audience) if step.key not in at_rest] if stops else []
    return cards_dress(cards + steps, audience, seed=str(session.id))


@transaction.atomic
def cards_seen(*, session: Session, keys: Iterable[str]) -> None:
    showings = [
        Showing(patient_id=session.patient_id, session=session, card=key) for key in set(keys) & set(session.cards)
    ]
    Showing.objects.bulk_create(showings, ignore_conflicts=True)
    if session.showings.count() >= min(2, len(session.cards)) > 0:
        Session.objects.filter(id=session.id).update(took_place=True)


@transaction.atomic
def response_mark(*, session: Session, card: str, response: str) -> None:
    """An empty response takes the earlier one back."""
    if card not in session.cards or response not in ("", *Response.values):
        raise AppError(_("That card is not part of this session."))
    rest = REST.get(Response(response)) if response else None
    marks = {"response": response, "rests_until": timezone.now() + rest if rest else None}
    showing, _new = Showing.objects.update_or_create(
        patient_id=session.patient_id, session=session, card=card, defaults=marks
    )
    Session.objects.filter(id=session.id).update(took_place=True)
    if response == Response.ENJOYED:
        # The wait leaves time to take a slip of the finger back.
        job_enqueue("reminiscence.thank", patient_id=session.patient_id, key=str(showing.id), delay_s=120)


def rest_end(*, patient: Patient, card: str) -> None:
    Showing.objects.filter(patient=patient, card=card).update(rests_until=None)
