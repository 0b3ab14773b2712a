"""What relatives give unasked. Each offer waits for a carer, since nobody has chosen it for the person yet."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.dates import When
from apps.core.errors import AppError
from apps.events.claims import Statement
from apps.events.edits import describe
from apps.events.models import ClaimKind, Event, State
from apps.friendsourcing.answers import PRIVATE_PAGE, Source, answer_save, text_check
from apps.friendsourcing.models import Answer, Wait
from apps.media.models import Media
from apps.patients.models import Patient, Person


@transaction.atomic
def memory_offer(
    *,
    patient: Patient,
    author: Person | None,
    title: str,
    when: When,
    story: str = "",
    media: Sequence[Media] = (),
    source: Source = PRIVATE_PAGE,
) -> Answer:
    event = Event.objects.create(patient=patient, zone=patient.timezone, state=State.UNFOUNDED)
    story = text_check(story)
    said = [
        (event, ClaimKind.HAPPENED, {"yes": True}),
        *describe(event, when=when, title=title, media=media, story=story),
    ]
    said += [(event, ClaimKind.STORY, {"text": "", "media_id": str(one.id)}) for one in media if one.kind == "audio"]
    value = {"text": _joined(title, when.text(patient.timezone), story), "media_ids": [str(one.id) for one in media]}
    return _offer(Answer(patient=patient, author=author, kind="memory", value=value, event=event), said, source)


@transaction.atomic
def pictures_offer(
    *,
    patient: Patient,
    author: Person | None,
    media: Sequence[Media],
    when: When | None = None,
    caption: str = "",
    source: Source = PRIVATE_PAGE,
) -> Answer:
    if not media:
        raise AppError(_("Choose at least one picture."))
    when = when if when and when.start else None
    said: list[Statement] = []
    for one in media:
        said += [(one, ClaimKind.HAPPENED, {"yes": True}), *describe(one, when=when, title=caption or None)]
    text = _joined(caption, when.text(patient.timezone) if when else "")
    value = {"text": text, "media_ids": [str(one.id) for one in media]}
    return _offer(Answer(patient=patient, author=author, kind="pictures", value=value), said, source)


@transaction.atomic
def link_offer(*, author: Person, url: str, text: str = "", source: Source = PRIVATE_PAGE) -> Answer:
    """The address is kept as text and never fetched."""
    try:
        URLValidator(schemes=["http", "https"])(url)
    except ValidationError as error:
        raise AppError(_("That is not a web address. Copy it from the song’s or video’s page.")) from error
    value = {"text": text_check(text), "url": url}
    answer = Answer(patient=author.patient, author=author, kind="link", value=value)
    return _offer(answer, [(author, ClaimKind.STORY, value)], source)


def _offer(answer: Answer, statements: list[Statement], source: Source) -> Answer:
    answer.channel, answer.ref, answer.wait = source.channel, source.ref, Wait.OFFER
    return answer_save(answer, statements)


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
