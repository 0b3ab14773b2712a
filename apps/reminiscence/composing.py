"""Gathers the candidates for a choice and has them put in order."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import numpy as np
from django.db.models import Exists, Max, OuterRef, Q
from django.utils import timezone

from apps.events.models import Event
from apps.patients.models import Person
from apps.patients.visibility import Audience, visible
from apps.reminiscence.algorithms.composition import (
    RECENT_DAYS,
    REPEAT_DAYS,
    YOUTH_YEARS,
    Candidate,
    draw,
    life_period,
    mix,
)
from apps.reminiscence.choices import enjoyed, events_of, ids_in, in_story, resting, showable
from apps.reminiscence.life_story import loose_pictures
from apps.reminiscence.models import Showing, Song
from apps.reminiscence.themes import prompts_for

CARDS = 12
# Enough to choose well from, however long the diary is.
SAMPLE = 200
IN_ORDER = ("yesterday", "day", "week", "on_this_day", "story", "chapter")


class Gatherer:
    def __init__(self, audience: Audience) -> None:
        self.audience, self.patient, self.now = audience, audience.patient, timezone.now()
        self.enjoyed, self.resting = Counter(enjoyed(self.patient)), resting(self.patient)
        lately = Showing.objects.filter(patient=self.patient, created_at__gt=self.now - timedelta(days=REPEAT_DAYS))
        self.shown_at = dict(lately.values_list("card").annotate(Max("created_at")))
        self.showable = showable(audience)
        self.starts: dict[str, datetime | None] = {}

    def _days_ago(self, then: datetime | None) -> float | None:
        return (self.now - then) / timedelta(days=1) if then else None

    def _period(self, start: datetime | None) -> str:
        born = self.patient.birth_year
        return life_period(age_years=start.year - born if start and born else None, days_ago=self._days_ago(start))

    def one(
        self, key: str, group: str, has_picture: bool = True, favourite: bool = False, topic: str = ""
    ) -> list[Candidate]:
        if key in self.resting:
            return []
        return [
            Candidate(
                key, group, has_picture, favourite, self.enjoyed[key], self._days_ago(self.shown_at.get(key)), topic
            )
        ]

    def events(self, wanted: Q, *, vary_places: bool = True) -> list[Candidate]:
        """The sample is drawn first, so that visibility is worked out for it alone."""
        sample = Event.objects.listed().filter(wanted, patient=self.patient, is_confirmed=True).order_by("?")[:SAMPLE]
        fields = ["id", "start", "place", "has_picture", "memory", "memory__favourite"]
        found = []
        for pk, start, place, has_picture, memory, favourite in self.showable.filter(id__in=sample).values_list(
            *fields
        ):
            key, period = f"event:{pk}", self._period(start)
            self.starts[key] = start
            # With no year of birth to go by, the life story takes the turns of youth.
            group = "youth" if memory and period == "later" and not self.patient.birth_year else period
            topic = str(place) if place and vary_places and not memory else ""
            found += self.one(key, group, has_picture or bool(memory), bool(favourite), topic)
        return found

    def photos(self, wanted: Q) -> list[Candidate]:
        rows = (
            visible(loose_pictures(self.patient).filter(wanted), self.audience)
            .order_by("?")
            .values_list("id", "start")[:SAMPLE]
        )
        return [one for pk, start in rows for one in self.one(f"photo:{pk}", self._period(start))]

    def people(self, wanted: Q) -> list[Candidate]:
        known = visible(Person.objects.filter(wanted), self.audience).exclude(photo_id=None, relationship="")
        return [one for person in known for one in self.one(f"person:{person.id}", "person", bool(person.photo_id))]

    def songs(self) -> list[Candidate]:
        return [
            one for song in Song.objects.filter(patient=self.patient) for one in self.one(f"song:{song.id}", "song")
        ]

    def themes(self, theme: str = "") -> list[Candidate]:
        prompts = (prompt for prompt in prompts_for(self.patient.birth_year) if theme in ("", prompt.theme))
        return [one for prompt in prompts for one in self.one(f"theme:{prompt.key}", "theme", topic=prompt.picture)]

    def everything(self) -> list[Candidate]:
        dear = in_story(self.patient) | Q(id__in=ids_in(self.enjoyed, "event"))
        youth_ends = datetime((self.patient.birth_year or 1900) + YOUTH_YEARS[1] + 1, 1, 1, tzinfo=UTC)
        recent = Q(start__gte=self.now - timedelta(days=RECENT_DAYS))
        pictured = Q(Exists(Event.media.through.objects.filter(event=OuterRef("pk"))))
        parts = (dear, Q(start__lt=youth_ends) | Q(start=None) | recent, pictured)
        sampled = {one.key: one for part in parts for one in self.events(part)}
        if len(sampled) < SAMPLE:
            sampled |= {one.key: one for one in self.events(~pictured)}
        return [*sampled.values(), *self.photos(Q()), *self.people(Q()), *self.songs(), *self.themes()]


def compose(audience: Audience, choice: str) -> list[str]:
    wanted = events_of(audience.patient, choice)
    kind, _, detail = choice.partition(":")
    gather, rng = Gatherer(audience), np.random.default_rng()
    if kind == "mix":
        return [one.key for one in mix(gather.everything(), CARDS, rng)]
    pool = gather.events(wanted, vary_places=kind != "place")
    opening = gather.people(Q(id=detail)) if kind == "person" else []
    match kind:
        case "person":
            pool += gather.photos(Q(people=detail))
        case "favourites":
            others = (*gather.photos(Q(id__in=ids_in(gather.enjoyed, "photo"))), *gather.people(Q()), *gather.songs())
            pool += [one for one in others if one.times_enjoyed]
        case "music":
            pool = gather.songs()
        case "theme":
            pool = gather.themes(detail)
    keys = [one.key for one in opening + draw(pool, CARDS, rng)]
    if kind in IN_ORDER:
        keys.sort(key=lambda key: gather.starts[key] or gather.now)
    if kind in ("yesterday", "day"):
        # Pictures first, maps second.
        keys += [f"route:{pk}" for pk in ids_in(keys, "event")]
    return keys
