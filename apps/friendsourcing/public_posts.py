"""What may go on a public Page, and a carer's approval of it."""

import re
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from apps.core.addresses import base_url
from apps.core.errors import AppError
from apps.core.geo import distance_m
from apps.events.claims import Author, claim_add
from apps.events.models import ClaimKind, Event, Place
from apps.friendsourcing.models import Message
from apps.friendsourcing.queueing import message_queue
from apps.media.models import Media
from apps.ontology.place_types import HOME
from apps.patients.consent import consent_require
from apps.patients.models import Patient, Purpose, User
from apps.patients.visibility import Audience, Role, visible
from apps.questions.kinds import Choice
from apps.questions.models import Question
from apps.questions.scenes import scenes_of
from apps.questions.states import shown_to
from apps.routines.selectors import routine_event_ids

TOO_RECENT = timedelta(days=7)
NEAR_HOME_M = 1000
# So many visits are a habit, whether or not a routine has been found in them.
HABIT_VISITS = 3
MOST_CHARACTERS = 2000
COORDINATES = re.compile(r"\d{1,3}[.,]\d{3,}\D{1,8}\d{1,3}[.,]\d{3,}|\d+\s*°\s*\d+|geo:|maps\.|/maps|openstreetmap\.")
LIVE_STATES = (Message.State.WAITING, Message.State.SENDING, Message.State.SENT, Message.State.UNSURE)


def postable_require(question: Question) -> None:
    """Raises the reason why it cannot be posted, if there is one."""
    patient, subject = question.patient, question.event or question.media
    consent_require(patient, Purpose.PUBLIC)
    if subject is None or not question.is_open or patient.is_demo:
        raise AppError(_("Only an open question of a real diary can be posted."))
    # "The 2020s" ends in the future, and says nothing of the past week.
    if subject.start and subject.end and min(subject.end, subject.start + TOO_RECENT) > timezone.now() - TOO_RECENT:
        raise AppError(_("Nothing from the past week is posted in public."))
    if _is_near_home(patient, subject):
        raise AppError(_("Nothing at or near home is posted in public."))
    if isinstance(subject, Event):
        visits = Event.objects.listed().filter(place=subject.place_id, precision="time").exclude(place=None).count()
        if visits >= HABIT_VISITS or subject.id in routine_event_ids(patient):
            raise AppError(_("This is part of a routine, and routines are never posted in public."))
        if not subject.is_confirmed:
            raise AppError(_("Confirm this event in the diary before posting about it."))
    if subject.is_held:
        raise AppError(_("This may be sensitive. Decide about it in the diary first."))


def public_choices(question: Question) -> list[Choice]:
    # A list of the family's names is not for strangers.
    return [] if question.rules.picks_many else question.rules.choices(question)


def post_draft(question: Question) -> tuple[str, Media | None]:
    """Suggested words, and the picture that the public would see."""
    choices = "\n".join(f"{number}. {one.label}" for number, one in enumerate(public_choices(question), 1))
    start, zone = question.subject.start, question.subject.zone
    # A day and an hour would show when the person is away from home.
    when = question.subject.when.text(zone) if question.subject.precision not in ("time", "day") else ""
    dated = capfirst(when) or (str(start.year) if start else "")
    parts = [question.text, dated, choices, _("Please answer in a comment.")]
    with transaction.atomic():
        _share(question, Author())
        picture = _public_picture(question)
        transaction.set_rollback(True)
    return "\n\n".join(filter(None, parts)), picture


@transaction.atomic
def post_approve(*, question: Question, user: User, text: str, picture_id: str) -> Message:
    """Queues exactly these words, and the picture only if it is still the one that the carer saw."""
    Question.objects.select_for_update(no_key=True).get(id=question.id)
    postable_require(question)
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    if not 0 < len(text) <= MOST_CHARACTERS:
        raise AppError(_("A post needs between 1 and %(most)s characters.") % {"most": MOST_CHARACTERS})
    if COORDINATES.search(text) or base_url() in text or re.search(r"/r/[\w-]{40}", text):
        raise AppError(_("A public post cannot hold a position or a link to this diary."))
    if question.messages.filter(channel="facebook", state__in=LIVE_STATES).exists():
        raise AppError(_("This question has already been posted."))
    _share(question, Author(user=user))
    if not Question.objects.filter(shown_to(question.patient, Role.PUBLIC), id=question.id).exists():
        raise AppError(_("This is held, or hidden from others. Change that first."))
    picture = _public_picture(question)
    if picture_id and (picture is None or str(picture.id) != picture_id):
        raise AppError(_("The picture has changed. Please look at the post again."))
    # Numbers count only while the approved text still lists them as we did.
    choices = public_choices(question)
    is_listed = all(f"{number}. {one.label}" in text for number, one in enumerate(choices, 1))
    details = {"text": text, "choices": [[one.key, one.label] for one in choices if is_listed]}
    about = {"patient": question.patient, "question": question, "about_id": picture_id or None}
    message = message_queue("facebook", Message.Purpose.QUESTION, str(uuid4()), **about, **details)
    if message is None:
        raise AppError(_("An admin has to connect a Facebook Page first."))
    return message


def _share(question: Question, by: Author) -> None:
    if question.subject.share is None:
        claim_add(by=by, subject=question.subject, kind=ClaimKind.SHARE, on=True)


def _public_picture(question: Question) -> Media | None:
    public, subject = Audience(question.patient, Role.PUBLIC), question.subject
    if not visible(type(subject).objects.filter(id=subject.id), public).exists():
        return None
    pictures = scenes_of([subject], public)[subject.id].pictures
    return next((one for one in pictures if one.kind == "photo" and not _is_near_home(question.patient, one)), None)


def _is_near_home(patient: Patient, subject: Event | Media) -> bool:
    if isinstance(subject, Event) and subject.place and subject.place.is_home:
        return True
    homes = [*Place.objects.filter(patient=patient, type=HOME).values_list("lat", "lon")]
    return any(
        distance_m(subject.lat, subject.lon, lat, lon) < NEAR_HOME_M
        for lat, lon in [*homes, (patient.home_lat, patient.home_lon)]
        if lat is not None and lon is not None and subject.lat is not None and subject.lon is not None
    )
