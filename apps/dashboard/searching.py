"""Finds events, people, places, pictures and stories by their words, whatever the case and accents.

SQLite and PostgreSQL share no way to ignore accents, so the texts, which are few beside the diary, are compared here.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q

from apps.core.text import plain
from apps.events.models import Claim, ClaimKind, Event, Place
from apps.media.models import Media
from apps.ontology import place_types
from apps.patients.models import Patient, Person

MOST_WORDS = 8
MOST_SHOWN = 20


@dataclass(frozen=True)
class Found:
    people: list[Person]
    places: list[Place]
    stories: list[Claim]
    pictures: list[Media]
    events: Q


def search(patient: Patient, query: str) -> Found | None:
    """Every word must be found. An event has the words of its title, place, people and stories, and its year."""
    words = plain(query).split()[:MOST_WORDS]
    if not words:
        return None
    own = {"patient": patient}
    people = {one: plain(f"{one.name} {one.relationship}") for one in Person.objects.filter(**own, is_listed=True)}
    named = Place.objects.filter(**own, merged_into=None).exclude(name="")
    places = {one: plain(f"{one.name} {place_types.label(one.type)}") for one in named}
    events = Event.objects.listed().filter(**own)
    titles = {title: plain(title) for title in events.exclude(title="").values_list("title", flat=True).distinct()}
    told = Claim.objects.standing().filter(**own, kind=ClaimKind.STORY).exclude(event__state="deleted")
    rows = told.order_by("-created_at").values_list("id", "event__merged_into", "event", "value")
    stories = {(pk, whole or event): plain(value.get("text", "")) for pk, whole, event, value in rows}
    photos = Media.objects.filter(**own, is_removed=False).exclude(kind=Media.Kind.AUDIO)
    captions = {title: plain(title) for title in photos.exclude(title="").values_list("title", flat=True).distinct()}

    wanted = Q()
    for word in words:
        tagged = Event.people.through.objects.filter(person__in=_having(people, [word])).values("event")
        anywhere = Q(title__in=_having(titles, [word])) | Q(place__in=_having(places, [word])) | Q(id__in=tagged)
        anywhere |= Q(id__in={event for _pk, event in _having(stories, [word]) if event})
        if word.isdecimal() and len(word) == 4 and word[:2] in ("18", "19", "20"):
            first, last = (datetime(int(word) + step, 1, 1, tzinfo=patient.zone) for step in (0, 1))
            anywhere |= Q(start__lt=last, end__gte=first)
        wanted &= anywhere
    story_ids = [pk for pk, _event in _having(stories, words)[:MOST_SHOWN]]
    return Found(
        people=_having(people, words)[:MOST_SHOWN],
        places=_having(places, words)[:MOST_SHOWN],
        stories=list(Claim.objects.filter(id__in=story_ids).select_related("author", "user").order_by("-created_at")),
        pictures=list(photos.filter(title__in=_having(captions, words)).order_by("-start")[:MOST_SHOWN]),
        events=wanted,
    )


def _having(texts: dict[Any, str], words: list[str]) -> list[Any]:
    return [key for key, text in texts.items() if all(word in text for word in words)]
