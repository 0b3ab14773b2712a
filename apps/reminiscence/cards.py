"""Turns card keys into what is shown. Every screen and printout gets its memories here, through `visible`."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import Model
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from apps.core.dates import When
from apps.events.mentions import names_hidden
from apps.events.models import Claim, ClaimKind, Event, Place
from apps.media.models import Media
from apps.patients.models import Person
from apps.patients.visibility import Audience, visible
from apps.reminiscence import telling
from apps.reminiscence.invitations import invitation, subject_of
from apps.reminiscence.models import Song
from apps.reminiscence.themes import PROMPTS


@dataclass(frozen=True)
class Story:
    text: str
    teller: Person | None
    teller_name: str
    is_own: bool
    voice: Media | None


@dataclass
class Card:
    key: str
    title: str
    subject: str
    icon: str = "sun"
    # What is told under the title: who, where, and last when.
    lines: list[str] = field(default_factory=list)
    when: When = field(default_factory=When)
    zone: str = "UTC"
    people: list[Person] = field(default_factory=list)
    pictures: list[Media] = field(default_factory=list)
    stories: list[Story] = field(default_factory=list)
    sound: Media | None = None
    drawing: str = ""
    route: list[dict[str, Any]] = field(default_factory=list)
    invitation: str = ""

    @property
    def photos(self) -> list[Media]:
        return [one for one in self.pictures if one.kind == Media.Kind.PHOTO]

    @property
    def voiced(self) -> Story | None:
        return next((story for story in self.stories if story.voice), None)


def cards_for(keys: Sequence[str], audience: Audience) -> list[Card]:
    """In the order of the keys, without those that the audience may not see. The queries do not grow with them."""
    ids: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        kind, _colon, row_id = key.partition(":")
        ids[kind].append(row_id)
    cards = {card.key: card for kind, build in BUILDERS.items() if ids[kind] for card in build(ids[kind], audience)}
    is_hidden = names_hidden(audience)
    shown = [
        cards[key] for key in keys if key in cards and not is_hidden(" ".join([cards[key].title, *cards[key].lines]))
    ]
    for card in shown:
        card.stories = [story for story in card.stories if not is_hidden(story.text)]
    return shown


def cards_dress(cards: list[Card], audience: Audience, *, seed: str) -> list[Card]:
    """For a screen: one picture first, two stories at most, the date, and an invitation.

    The seed picks them, so that a card does not change while it is being looked at.
    """
    subjects: Counter[str] = Counter()
    for card in cards:
        turn = zlib.crc32(f"{seed}{card.key}".encode())
        card.pictures, card.stories = _turned(card.pictures, turn), _turned(card.stories, turn)[:2]
        dated = telling.when_told(card.when, card.zone, telling.local_today(audience.patient))
        card.lines = [line for line in (*card.lines, dated) if line]
        card.invitation = invitation(
            card.subject,
            audience.patient.stage,
            turn=zlib.crc32(seed.encode()),
            repeat=subjects[card.subject],
            has_picture=bool(card.pictures or card.drawing) and not card.route,
            name=card.title,
        )
        subjects[card.subject] += 1
    return cards


def _turned(items: list[Any], turn: int) -> list[Any]:
    first = turn % len(items) if items else 0
    return items[first:] + items[:first]


def _seen(model: type[Model], ids: Iterable[Any], audience: Audience) -> dict[UUID, Any]:
    wanted = set(filter(None, ids))
    return {row.pk: row for row in visible(model._default_manager.filter(pk__in=wanted), audience)} if wanted else {}


def _members(relation: Any, owner_ids: Iterable[UUID], audience: Audience) -> dict[UUID, list[Any]]:
    """The visible rows at the far end of a many-to-many relation, for each owner."""
    near, far = relation.field.m2m_field_name(), relation.field.m2m_reverse_field_name()
    pairs = list(relation.through.objects.filter(**{f"{near}__in": owner_ids}).values_list(near, far))
    rows = _seen(relation.field.related_model, (row_id for _owner, row_id in pairs), audience)
    members = defaultdict(list)
    for owner_id, row_id in pairs:
        if row_id in rows:
            members[owner_id].append(rows[row_id])
    return members


def _stories(about: str, ids: Iterable[UUID], audience: Audience) -> dict[UUID | None, list[Story]]:
    told = Claim.objects.filter(kind=ClaimKind.STORY, **{f"{about}__in": ids})
    claims = list(visible(told, audience).select_related("author", "user"))
    voices = {str(pk): one for pk, one in _seen(Media, (c.value.get("media_id") for c in claims), audience).items()}
    stories = defaultdict(list)
    for claim in claims:
        text, voice = claim.value.get("text", ""), voices.get(claim.value.get("media_id"))
        voice = voice if voice and voice.kind == Media.Kind.AUDIO else None
        is_own = bool(claim.value.get("own_telling"))
        name = audience.patient.name if is_own else claim.author_name
        # The words that came with a link make no sense without it.
        if (text or voice) and not (claim.person_id and "url" in claim.value):
            stories[claim.subject_id].append(Story(text, None if is_own else claim.author, name, is_own, voice))
    return stories


def _event_cards(ids: list[str], audience: Audience) -> Iterable[Card]:
    events = list(visible(Event.objects.filter(id__in=ids), audience).select_related("memory"))
    found = [event.id for event in events]
    places = _seen(Place, (event.place_id for event in events), audience)
    people, media = _members(Event.people, found, audience), _members(Event.media, found, audience)
    # What was said about a merged part is about the whole.
    whole = dict(Event.objects.filter(merged_into__in=found).values_list("id", "merged_into"))
    stories = _stories("event", [*found, *whole], audience)
    for part_id, whole_id in whole.items():
        stories[whole_id] += stories[part_id]
    on_pictures = _stories("media", [one.id for files in media.values() for one in files], audience)
    for event in events:
        stories[event.id] += [story for one in media[event.id] for story in on_pictures[one.id]]
        place = places.get(event.place_id) if event.place_id else None
        where = place.name if place else ""
        company = sorted(people[event.id], key=lambda person: person.name)
        files = sorted(media[event.id], key=lambda one: (one.start or one.created_at, one.id))
        pictures = [one for one in files if one.kind != Media.Kind.AUDIO]
        if not (event.title or where or company or pictures or stories[event.id]):
            continue
        memory = getattr(event, "memory", None)
        yield Card(
            key=f"event:{event.id}",
            title=event.title
            or where
            or (_("From your album") if pictures else _("Time together") if company else _("A story")),
            subject=subject_of(
                title=event.title,
                place_type=place.type if place else "",
                chapter=memory.chapter if memory else "",
                has_people=bool(company),
                has_picture=bool(pictures),
            ),
            icon="map-pin" if where else "quote" if stories[event.id] else "users",
            lines=[telling.who(company), f"{where}." if where and event.title not in ("", where) else ""],
            when=event.when,
            zone=event.zone,
            people=company,
            pictures=pictures,
            stories=stories[event.id],
            sound=next((one for one in files if one.kind == Media.Kind.AUDIO), None),
        )


def _photo_cards(ids: list[str], audience: Audience) -> Iterable[Card]:
    photos = _seen(Media, ids, audience)
    people, stories = _members(Media.people, photos, audience), _stories("media", photos, audience)
    for photo in photos.values():
        yield Card(
            key=f"photo:{photo.id}",
            title=photo.title or _("From your album"),
            subject="picture",
            lines=[telling.who(people[photo.id])],
            when=telling.photo_when(photo),
            zone=photo.zone,
            people=people[photo.id],
            pictures=[photo],
            stories=stories[photo.id],
        )


def _person_cards(ids: list[str], audience: Audience) -> Iterable[Card]:
    people = _seen(Person, ids, audience)
    faces = _seen(Media, (person.photo_id for person in people.values()), audience)
    stories = _stories("person", people, audience)
    for person in people.values():
        face = faces.get(person.photo_id)
        yield Card(
            key=f"person:{person.id}",
            title=person.name,
            # No invitation may suggest talking to someone who has died.
            subject="departed" if person.has_died else "person",
            icon="user-round",
            lines=[f"{capfirst(telling.relation(person))}." if person.relationship.strip() else ""],
            pictures=[face] if face else [],
            stories=stories[person.id],
        )


def _song_cards(ids: list[str], audience: Audience) -> Iterable[Card]:
    songs = list(Song.objects.filter(patient=audience.patient, id__in=ids))
    recordings = _seen(Media, (song.recording_id for song in songs), audience)
    for song in songs:
        sound = recordings.get(song.recording_id) if song.recording_id else None
        lines = [song.artist, song.note or _("One of your favourite songs.")]
        yield Card(f"song:{song.id}", song.title, "music" if sound else "song", "music", lines, sound=sound)


def _theme_cards(keys: list[str], audience: Audience) -> Iterable[Card]:
    for prompt in (PROMPTS[key] for key in keys if key in PROMPTS):
        drawing = f"img/themes/{prompt.picture}.webp"
        yield Card(
            f"theme:{prompt.key}", str(prompt.title), prompt.subject, lines=[str(prompt.telling)], drawing=drawing
        )


BUILDERS: dict[str, Callable[[list[str], Audience], Iterable[Card]]] = {
    "event": _event_cards,
    "photo": _photo_cards,
    "person": _person_cards,
    "song": _song_cards,
    "theme": _theme_cards,
}
