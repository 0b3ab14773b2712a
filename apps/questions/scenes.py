"""What is shown beside a question or in the feed: when, what, who and a picture. Never a position."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import F
from django.utils.translation import gettext as _

from apps.core.dates import Precision
from apps.events.labels import event_title, plain_title
from apps.events.mentions import names_hidden
from apps.events.models import Event
from apps.media.models import Media
from apps.patients.models import Person
from apps.patients.visibility import Audience, visible
from apps.questions.models import Question


@dataclass(frozen=True)
class Scene:
    subject: Event | Media
    title: str
    when: str
    pictures: list[Media]
    people: list[Person]

    @property
    def picture(self) -> Media | None:
        return self.pictures[0] if self.pictures else None

    @property
    def is_event(self) -> bool:
        return isinstance(self.subject, Event)

    @property
    def carers_title(self) -> str:
        """As the diary words it, which may be a guess."""
        return event_title(self.subject) if isinstance(self.subject, Event) else self.title or _("An old picture")

    @property
    def heading(self) -> str:
        return self.title or (plain_title(self.subject) if isinstance(self.subject, Event) else _("A memory"))

    @property
    def caption(self) -> str:
        return " · ".join(filter(None, [self.title, self.when]))


def scenes_of(subjects: Iterable[Event | Media], audience: Audience) -> dict[UUID, Scene]:
    """For subjects that the audience may see. Select each event's `place`."""
    subjects = list(subjects)
    events = [one.id for one in subjects if isinstance(one, Event)]
    pictures = {one.id: [one] for one in subjects if isinstance(one, Media)}
    people: dict[UUID, list[Person]] = defaultdict(list)
    for relation, ids in (("events", events), ("media", list(pictures))):
        for person in visible(Person.objects.filter(**{f"{relation}__in": ids}), audience).annotate(of=F(relation)):
            people[person.of].append(person)
    attached = Media.objects.filter(events__in=events, is_removed=False).exclude(kind=Media.Kind.AUDIO)
    for media in visible(attached, audience).annotate(of=F("events")).order_by("kind", "start", "id"):
        pictures.setdefault(media.of, []).append(media)
    is_hidden = names_hidden(audience)
    titles = {one.id: "" if is_hidden(title := _title(one)) else title for one in subjects}
    return {
        one.id: Scene(one, titles[one.id], _when(one), pictures.get(one.id, []), people[one.id]) for one in subjects
    }


def with_scenes(questions: Iterable[Question], audience: Audience) -> list[tuple[Question, Scene]]:
    questions = [one for one in questions if one.event or one.media]
    scenes = scenes_of({one.subject for one in questions}, audience)
    return [(one, _unprompting(scenes[one.subject.id], one, audience)) for one in questions]


def _unprompting(scene: Scene, question: Question, audience: Audience) -> Scene:
    if not (audience.is_outside and question.wants_check and question.rules.fills):
        return scene
    blank: dict[str, Any] = {question.rules.fills: ""}
    return replace(scene, **blank)


def _title(subject: Event | Media) -> str:
    place = subject.place if isinstance(subject, Event) else None
    return subject.title or (place.name if place else "")


def _when(subject: Event | Media) -> str:
    """With the hours, since a relative cannot otherwise tell one morning's outings apart."""
    day = subject.when.text(subject.zone)
    if subject.precision != Precision.TIME or subject.start is None or subject.end is None:
        return day
    start, end = (
        f"{one.astimezone(ZoneInfo(subject.zone)):%H:%M}"
        for one in (subject.start, min(subject.end, subject.start + timedelta(days=1)))
    )
    return f"{day}, {start}" if start == end else f"{day}, {start}–{end}"
