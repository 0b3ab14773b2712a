"""The e-mails that relatives get. Every link opens a page; none answers by itself."""

from email.mime.image import MIMEImage
from typing import Any
from urllib.parse import urlencode

from django.core.mail import EmailMultiAlternatives
from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.addresses import absolute_url, who_can_open
from apps.friendsourcing.feed import shared_events
from apps.friendsourcing.models import Answer, Note
from apps.media.copies import picture_bytes
from apps.patients.links import link_url, relative_link_ensure
from apps.patients.models import Link, Person
from apps.patients.visibility import Audience
from apps.questions.asking import WEEK, questions_for
from apps.questions.models import Preferences, Question
from apps.questions.scenes import Scene, scenes_of, with_scenes

MOST_ITEMS = 6
MOST_CHOICES = 5


def invitation(person: Person) -> EmailMultiAlternatives | None:
    link = relative_link_ensure(person=person)
    asked = with_scenes(questions_for(person)[:MOST_ITEMS], Audience.of_link(link))
    if not asked or not Preferences.of(person).wants_email:
        return None
    items = [{"scene": scene, "heading": one.text, "buttons": _buttons(link, one)} for one, scene in asked]
    return _letter(link, _("Can you help with %(name)s’s diary?") % {"name": person.patient.name}, items, [])


def digest(person: Person) -> EmailMultiAlternatives | None:
    link, since = relative_link_ensure(person=person), timezone.now() - WEEK
    audience = Audience.of_link(link)
    added_to = Answer.objects.standing().filter(patient=person.patient, created_at__gte=since).values("event")
    events = shared_events(audience).filter(Q(start__gte=since) | Q(id__in=added_to), is_confirmed=True)
    items = [{"scene": scene} for scene in scenes_of(events[:MOST_ITEMS], audience).values()]
    notes = Note.objects.filter(person=person, created_at__gte=since).exclude(kind=Note.Kind.TEXT)
    if not (items or notes) or not Preferences.of(person).wants_digest:
        return None
    words = list(dict.fromkeys(note.words for note in notes))
    return _letter(link, _("%(name)s’s week") % {"name": person.patient.name}, items, words)


def _buttons(link: Link, question: Question) -> list[tuple[str, str]]:
    page = absolute_url(reverse("friendsourcing:question", args=[link.token, question.id]))
    choices = question.rules.choices(question)
    offered = [(one.label, one.key) for one in choices] if len(choices) <= MOST_CHOICES else []
    return [
        *((label, f"{page}?{urlencode({'choice': key})}") for label, key in offered),
        (_("Another answer") if offered else _("Answer"), page),
        (_("I don’t know"), f"{page}?pass=yes"),
    ]


def _letter(link: Link, subject: str, items: list[dict[str, Any]], notes: list[str]) -> EmailMultiAlternatives:
    assert link.person
    scenes: list[Scene] = [item["scene"] for item in items]
    pictures = {one.id: picture_bytes(one, "thumb") for scene in scenes if (one := scene.picture)}
    stop_url = absolute_url(reverse("friendsourcing:unsubscribe", args=[link.token]))
    context = {
        "subject": " ".join(subject.split()),
        "person": link.person,
        "items": items,
        "notes": notes,
        "picture_ids": [picture_id for picture_id, content in pictures.items() if content],
        "page_url": link_url(link),
        "reach": who_can_open(stop_url),
        "stop_url": stop_url,
    }
    letter = EmailMultiAlternatives(
        str(context["subject"]),
        render_to_string("friendsourcing/letter.txt", context),
        to=[link.person.email],
        headers={"List-Unsubscribe": f"<{stop_url}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"},
    )
    letter.attach_alternative(render_to_string("friendsourcing/letter.mail", context), "text/html")
    letter.mixed_subtype = "related"  # type: ignore[attr-defined]
    for picture_id, content in pictures.items():
        if content:
            image = MIMEImage(content, "jpeg")
            image["Content-ID"] = f"<{picture_id}>"
            letter.attach(image)
    return letter
