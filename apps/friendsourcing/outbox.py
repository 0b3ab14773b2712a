"""Sending each message at most once, and taking down what should no longer be up.

A message is marked as being sent before the call. If nothing says how the call ended, it stays unsent
unless the service can show that it never arrived. Carers are told, so that they can pass the question on.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.db.models import Case, F, Q, QuerySet, When
from django.utils import timezone, translation

from apps.core.models import Site
from apps.friendsourcing.channels import TRANSPORTS
from apps.friendsourcing.channels.base import Transport
from apps.friendsourcing.clients.errors import ChannelError, DisconnectedError, OutageError, TryLaterError, UnsureError
from apps.friendsourcing.models import Channel, Message
from apps.friendsourcing.undelivered import message_give_up
from apps.media.models import Media
from apps.patients.models import Patient
from apps.patients.visibility import Audience, Role, visible
from apps.questions.asking import relatives_of
from apps.questions.models import Preferences, Question
from apps.questions.states import shown_to

State, Purpose = Message.State, Message.Purpose
# Longer than any call, so a message still marked as being sent was interrupted.
INTERRUPTED_AFTER = timedelta(minutes=5)
STALE_AFTER = timedelta(days=3)
# A notice never waits behind more than this many other messages.
BATCH = 5


def working_channels() -> QuerySet[Channel]:
    return Channel.objects.none() if Site.load().paused else Channel.objects.filter(needs_reconnect=False)


def transports() -> list[Transport]:
    return [TRANSPORTS[one.name](one) for one in working_channels().filter(rest_until__lte=timezone.now())]


def problem_note(channel: Channel, error: ChannelError, *, rest: bool = True) -> None:
    changes: dict[str, object] = {
        "problem": str(error),
        "problem_is_passing": isinstance(error, TryLaterError | UnsureError),
        "needs_reconnect": isinstance(error, DisconnectedError),
    }
    if rest and isinstance(error, TryLaterError):
        changes["rest_until"] = timezone.now() + timedelta(seconds=error.wait_s)
    # A call that began before the admin reconnected must not undo that.
    Channel.objects.filter(id=channel.id, created_at=channel.created_at).update(**changes)


def messages_plan(*, patient: Patient) -> None:
    if not (patient.memorial or patient.is_demo):
        for transport in transports():
            transport.plan(patient)


def messages_send() -> bool:
    """Sends a batch on each channel, notices first. True if more are ready."""
    now, has_more = timezone.now(), False
    for message in Message.objects.filter(state=State.SENDING, tried_at__lt=now - INTERRUPTED_AFTER):
        message_give_up(message=message, was=State.SENDING, state=State.UNSURE)
    for message in Message.objects.filter(state=State.WAITING, created_at__lt=now - STALE_AFTER):
        message_give_up(message=message, was=State.WAITING, state=State.CANCELLED)
    for transport in transports():
        waiting = Message.objects.filter(channel=transport.name, state=State.WAITING).select_related("patient")
        notices_first = waiting.order_by(
            Case(When(purpose=Purpose.NOTICE, then=0), default=1), "attempts", "created_at"
        )
        ready = [one for one in notices_first.select_related("person__preferences") if not _is_quiet(one)]
        try:
            for message in ready[:BATCH]:
                _send(transport, message)
            has_more |= len(ready) > BATCH
        except OutageError as error:
            problem_note(transport.channel, error)
    return has_more


def messages_tidy() -> None:
    for transport in transports():
        _for_each(transport, State.UNSURE, transport.recover)
        _for_each(transport, State.SENT, partial(_take_down_if_due, transport))


def answers_collect() -> None:
    for transport in transports():
        _for_each(transport, State.SENT, transport.collect)


def _for_each(transport: Transport, state: str, act: Callable[[Message], None]) -> None:
    """Goes through the posted questions. A refusal about one does not hold up the others."""
    posted = Message.objects.filter(channel=transport.name, purpose=Purpose.QUESTION, state=state)
    for message in posted.filter(tried_at__gt=timezone.now() - transport.removable_for).select_related("patient"):
        try:
            act(message)
        except ChannelError as error:
            problem_note(transport.channel, error)
            if isinstance(error, OutageError):
                return


def _take_down_if_due(transport: Transport, message: Message) -> None:
    if not _may_stay(transport, message):
        transport.take_down(message)
        Message.objects.filter(id=message.id).update(state=State.TAKEN_DOWN)


def _is_quiet(message: Message) -> bool:
    wakes_nobody = TRANSPORTS[message.channel].audience == Role.PUBLIC
    if message.purpose in (Purpose.NOTICE, Purpose.NOTE) or wakes_nobody or message.patient is None:
        return False
    preferences = Preferences.of(message.person) if message.person else Preferences(patient=message.patient)
    return preferences.is_quiet(timezone.now())


def _may_stay(transport: Transport, message: Message) -> bool:
    patient = message.patient
    is_old = transport.shown_for and timezone.now() - message.created_at > transport.shown_for
    if patient is None or message.is_unwanted or is_old:
        return False
    pictures = visible(Media.objects.filter(Q(id=message.about_id)), Audience(patient, transport.audience))
    question = Question.objects.filter(shown_to(patient, transport.audience), messages=message)
    return question.exists() and (message.about_id is None or pictures.exists())


def _is_wanted(transport: Transport, message: Message) -> bool:
    patient, person = message.patient, message.person
    if patient is None or patient.memorial or patient.is_demo:
        return False
    if person and (person not in relatives_of(patient) or Preferences.of(person).is_unsubscribed):
        return False
    return message.purpose != Purpose.QUESTION or _may_stay(transport, message)


def _send(transport: Transport, message: Message) -> None:
    row = Message.objects.filter(id=message.id)
    claimed = {"state": State.SENDING, "tried_at": timezone.now(), "attempts": F("attempts") + 1}
    if not row.filter(state=State.WAITING).update(**claimed):
        return
    language = (message.person and message.person.language) or (message.patient and message.patient.language)
    try:
        with translation.override(language or None):
            external_id = transport.deliver(message) if _is_wanted(transport, message) else None
    except (TryLaterError, DisconnectedError):
        row.update(state=State.WAITING)
        raise
    except UnsureError as error:
        message_give_up(message=message, was=State.SENDING, state=State.UNSURE, error=str(error))
        raise
    except ChannelError as error:
        message_give_up(message=message, was=State.SENDING, state=State.FAILED, error=str(error))
        problem_note(transport.channel, error)
    else:
        row.update(state=State.SENT if external_id else State.CANCELLED, external_id=external_id or "")
        if external_id and transport.channel.problem:
            Channel.objects.filter(id=transport.channel.id).update(problem="")
