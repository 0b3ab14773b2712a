"""Kind words to relatives. They show on the private page and in the digest."""

from django.utils import timezone

from apps.friendsourcing.models import Answer, Chat, Message, Note
from apps.friendsourcing.queueing import message_queue
from apps.media.models import Media
from apps.patients.models import Person, User


def note_send(*, person: Person, text: str, episode: str) -> None:
    """A reply to something that they sent, once for each episode. It also goes to their private chat, if any."""
    if note := _note(person, Note.Kind.TEXT, episode, text=text):
        for chat in Chat.objects.filter(person=person).exclude(chat_id=None):
            to = {"chat": chat, "person": person, "about_id": note.id}
            message_queue("telegram", Message.Purpose.NOTE, f"{note.id}:{chat.id}", patient=person.patient, **to)


def enjoyed_tell(*, media: Media) -> None:
    """At most once a month for a picture."""
    if media.contributor:
        _note(media.contributor, Note.Kind.ENJOYED, f"{media.id}:{timezone.now():%Y-%m}", media=media)


def thanks_give(*, answer: Answer, sender: Person | User) -> None:
    if answer.author and answer.author != sender:
        signed = {"sender": sender} if isinstance(sender, Person) else {"text": sender.name}
        episode = f"{answer.id}:{sender.id}"
        key = {"patient": answer.patient, "person": answer.author, "kind": Note.Kind.THANKS, "episode": episode}
        Note.objects.get_or_create(**key, defaults={"answer": answer, **signed})


def _note(person: Person, kind: Note.Kind, episode: str, **details: object) -> Note | None:
    if person.has_died or person.patient.memorial:
        return None
    key = {"patient": person.patient, "person": person, "kind": kind, "episode": episode[:200]}
    return Note.objects.get_or_create(**key, defaults=details)[0]
