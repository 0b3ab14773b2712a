"""What chats and comment threads have in common: who is speaking, and words that answer no question."""

import re
from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.dates import When
from apps.core.jobs import job_enqueue
from apps.events.models import Review
from apps.friendsourcing.answers import Heard, Source, source_withdraw, text_check
from apps.friendsourcing.models import Account, Comment
from apps.friendsourcing.offers import link_offer, memory_offer, pictures_offer
from apps.media.models import Media
from apps.patients.models import Patient, Person

OFFER_COMMAND = re.compile(r"(?i)/(?:memory|memoria|memória)(?:@\w+)?\b\s*")
REMINDER = re.compile(r"(?i)/?(?:remind|reminder|lembrar|lembrete)\b")
ADDRESS = re.compile(r"https?://\S+")
TITLE_LENGTH = 80


def author_of(*, patient: Patient, channel: str, external_id: object, name: str) -> Person:
    """An account that we have not met is a stranger, whatever name it shows."""
    key = {"patient": patient, "channel": channel, "external_id": str(external_id)}
    if account := Account.objects.filter(**key).select_related("person").first():
        return account.person
    name = " ".join(name.replace("\0", "").split())[:100] or _("Someone")
    stranger = Person.objects.create(patient=patient, name=name, is_listed=False)
    Account.objects.create(**key, person=stranger)
    return stranger


def is_offer(text: str) -> bool:
    return bool(OFFER_COMMAND.match(text) or ADDRESS.fullmatch(text.strip()))


def unasked_hear(
    *, patient: Patient, author: Person | None, text: str, media: Sequence[Media], source: Source, is_private: bool
) -> str:
    """Files a memory, pictures, a link, a reminder or a message for the carers. Returns what to say back."""
    source_withdraw(patient=patient, source=source)
    is_memory = bool(OFFER_COMMAND.match(text)) or any(one.kind == Media.Kind.AUDIO for one in media)
    text = text_check(OFFER_COMMAND.sub("", text, count=1))
    if is_private and author and REMINDER.match(text):
        said = {"person_id": str(author.id), "text": text.removeprefix("/"), "sent_at": timezone.now().isoformat()}
        job_enqueue("reminiscence.reminder_from_message", patient_id=patient.id, key=source.ref, payload=said)
        return ""
    if not (text or media):
        return _("Write the memory after the command, or send it with a picture.") if is_memory else ""
    if author and not media and (address := ADDRESS.search(text)):
        link_offer(author=author, url=address[0], text=ADDRESS.sub("", text).strip(), source=source)
    elif is_memory:
        first_sentence = re.split(r"[.!?\n]", text)[0][:TITLE_LENGTH]
        story = text if text.rstrip(".!?") != first_sentence else ""
        memory_offer(
            patient=patient, author=author, title=first_sentence, when=When(), story=story, media=media, source=source
        )
    elif media:
        pictures_offer(patient=patient, author=author, media=media, caption=text[:200], source=source)
    else:
        Comment.objects.create(patient=patient, author=author, text=text, channel=source.channel, ref=source.ref)
    return _("Thank you. A carer will have a look.")


def thanks_for(heard: Heard) -> str:
    if heard.did_not_know:
        return _("Thank you. That helps too.")
    if heard.answers and all(answer.review == Review.ACCEPTED for answer in heard.answers):
        return _("Thank you. It is in the diary now.")
    return _("Thank you. A carer will have a look.") if heard.answers or heard.comment else ""
