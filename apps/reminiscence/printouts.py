"""Fills the life book and the newsletter. Paper goes where no carer is, so it never holds "only with company"."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby

from django.utils.dateformat import format as format_date
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.media.copies import picture_bytes
from apps.media.models import Media
from apps.patients.models import Patient, Person
from apps.patients.visibility import Audience, Role, visible
from apps.reminiscence import telling
from apps.reminiscence.cards import Card, cards_for
from apps.reminiscence.choices import events_of, on_days, resting, showable
from apps.reminiscence.models import Chapter, Song
from apps.reminiscence.paper import content

MOST_PHOTOS = 400
MOST_ENTRIES = 400
PHOTOS_AN_ENTRY = 5
NEWS_ENTRIES = 30


def portrait(audience: Audience) -> bytes | None:
    return (
        picture_bytes(visible(Media.objects.filter(id=audience.patient.photo_id), audience).first())
        if audience.patient.photo_id
        else None
    )


def _entry(card: Card, most_photos: int) -> content.Entry:
    pictures = [jpeg for photo in card.pictures[:most_photos] if (jpeg := picture_bytes(photo))]
    caption = " ".join(filter(None, [telling.when_told(card.when, card.zone, None), *card.lines]))
    caption = caption.rstrip(".") if caption.count(".") == 1 else caption
    stories = [(story.text, story.teller_name) for story in card.stories if story.text]
    return content.Entry(card.title, caption, pictures, stories)


def _faces(audience: Audience) -> list[content.Face]:
    people = visible(Person.objects.exclude(photo_id=None, relationship=""), audience)
    at_rest = resting(audience.patient)
    cards = cards_for([key for one in people if (key := f"person:{one.id}") not in at_rest], audience)
    return [
        content.Face(card.title, card.lines[0].rstrip("."), picture_bytes(next(iter(card.photos), None)))
        for card in cards
    ]


def life_book(patient: Patient) -> bytes:
    """The life story by chapters, then whatever else was a favourite."""
    from apps.reminiscence.paper import book  # fpdf2 is slow to import.

    audience = Audience(patient, Role.PERSON)
    chosen = showable(audience).filter(events_of(patient, "story") | events_of(patient, "favourites"))
    order = [*Chapter.values, ""]
    rows = sorted(
        chosen.values_list("id", "memory__chapter", "start"),
        key=lambda row: (order.index(row[1] or ""), row[2] is None, row[2] or 0),
    )
    if len(rows) > MOST_ENTRIES:
        raise AppError(
            _("A book holds up to %(most)s memories. Take some out of the life story first.") % {"most": MOST_ENTRIES}
        )
    chapter_of = {f"event:{pk}": chapter or "" for pk, chapter, _start in rows}
    cards = cards_for(list(chapter_of), audience)
    each = next(
        most
        for most in range(PHOTOS_AN_ENTRY, 0, -1)
        if sum(len(card.pictures[:most]) for card in cards) <= MOST_PHOTOS
    )

    def chapters() -> Iterator[content.Chapter]:
        for key, group in groupby(cards, lambda card: chapter_of[card.key]):
            title = (
                str(Chapter(key).label) if key else _("More memories") if any(chapter_of.values()) else _("Memories")
            )
            yield content.Chapter(title, (_entry(card, each) for card in group))
        if songs := cards_for([f"song:{song.id}" for song in Song.objects.filter(patient=patient)], audience):
            yield content.Chapter(
                _("Favourite music"), [content.Entry(song.title, "\n".join(filter(None, song.lines))) for song in songs]
            )

    cover = portrait(audience) or next((picture_bytes(card.photos[0]) for card in cards if card.photos), None)
    masthead = content.Masthead(
        patient.name, _("A life in pictures and stories"), patient.language, patient.name, cover
    )
    return book.life_book(masthead, chapters(), _("Family and friends"), _faces(audience))


def newsletter(patient: Patient, *, days: int, for_family: bool) -> bytes:
    """The family's edition holds only what has been shared with them, and that the person could be shown too."""
    from apps.reminiscence.paper import book  # fpdf2 is slow to import.

    audience = Audience(patient, Role.FAMILY if for_family else Role.PERSON)
    last = telling.local_today(patient)
    first = last - timedelta(days=days - 1)
    events = showable(audience).filter(on_days(patient, first, last), is_confirmed=True)
    rows = events.order_by("-has_picture", "-start").values_list("start", "id")[:NEWS_ENTRIES]
    cards = cards_for([f"event:{pk}" for _start, pk in sorted(rows)], audience)
    if not cards:
        raise AppError(
            _("Nothing from these days has been shared with the family yet.")
            if for_family
            else _("Nothing from these days is confirmed yet.")
        )
    for card in cards if for_family else ():
        card.lines[0] = telling.who(card.people, by_name=True)
    title = (_("%(name)s’s week") if days <= 7 else _("%(name)s’s month")) % {"name": telling.called(patient)}
    span = capfirst(
        _("%(first)s to %(last)s") % {"first": format_date(first, _("j F")), "last": format_date(last, _("j F Y"))}
    )
    entries = [_entry(card, 1) for card in cards]
    brief = [f"{one.title}: {one.caption}" for one in entries if not (one.pictures or one.stories)]
    entries = [one for one in entries if one.pictures or one.stories]
    entries += [content.Entry(_("In brief"), "\n".join(brief))] if brief else []
    return book.newsletter(content.Masthead(title, str(span), patient.language, title), entries)
