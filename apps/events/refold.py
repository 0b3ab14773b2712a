"""Writes the fold's results. Nothing else writes the folded fields of a stored row."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from apps.core.batches import batches
from apps.events.fold import Folded, PlaceOf, event_fold, media_fold, place_fold
from apps.events.models import Claim, ClaimKind, Event, Place, State
from apps.events.testimony import Testimony
from apps.media.models import Media
from apps.patients.models import Level, Person

# Keeps each write transaction short.
BATCH = 300

# Rows that change alike, as all visits to a place do when it is named, share one statement.
Updates = dict[tuple[tuple[str, Any], ...], list[UUID]]


def events_refold(event_ids: Iterable[UUID]) -> None:
    place_of = place_finder()
    _refold(Event, event_ids, lambda parts, said: event_fold(parts, said, place_of), {"state": State.MERGED})


def places_refold(place_ids: Iterable[UUID]) -> None:
    """Their events follow, since a place's name and sensitivity bear on every visit."""
    changed = _refold(Place, place_ids, place_fold)
    for batch in batches(sorted(set(changed)), BATCH):
        visits = Event.objects.filter(Q(place__in=batch) | Q(detected_place__in=batch)).values_list("id", flat=True)
        named = Claim.objects.filter(kind=ClaimKind.PLACE, value__id__in=[str(one) for one in batch])
        events_refold({*visits, *named.values_list("event_id", flat=True)})


def media_refold(media_ids: Iterable[UUID]) -> None:
    _refold(Media, media_ids, lambda parts, said: media_fold(parts[0], said))


def people_refold(person_ids: Iterable[UUID]) -> None:
    _refold(
        Person,
        person_ids,
        lambda _, said: Folded({"visibility": said.value(ClaimKind.VISIBILITY, "level", Level.SHOW)}),
    )


def subjects_refold(claims: Iterable[Claim]) -> None:
    claims = list(claims)
    people_refold(claim.person_id for claim in claims if claim.person_id)
    media_refold(claim.media_id for claim in claims if claim.media_id)
    places_refold(claim.place_id for claim in claims if claim.place_id)
    events_refold(claim.event_id for claim in claims if claim.event_id)


def place_finder(expected: Iterable[UUID | None] = ()) -> PlaceOf:
    """The expected places are loaded together, and any other when it is first asked for."""
    places = Place.objects.select_related("merged_into")
    loaded = places.in_bulk(set(filter(None, expected)))

    @cache
    def place_of(place_id: Any) -> Place | None:
        place = (loaded.get(place_id) or places.filter(id=place_id).first()) if place_id else None
        return place and (place.merged_into or place)

    return place_of


def _refold(
    model: Any, ids: Iterable[UUID], fold: Callable[[Any, Testimony], Folded], when_merged: dict[str, Any] | None = None
) -> list[UUID]:
    """Returns the ids of the rows that changed, with those that share a merge with them."""
    changed = []
    for batch in batches(sorted(set(ids)), BATCH):
        with transaction.atomic():
            rows, claims = _with_merged(model, batch)
            members: dict[str, dict[UUID, set[str]]] = defaultdict(dict)
            updates: Updates = defaultdict(list)
            for parts in _groups(rows, claims):
                folded = fold(parts, Testimony(claim for part in parts for claim in claims[part.id]))
                absorbed = {"merged_into_id": parts[0].id, **(when_merged or {})}
                if sum(_plan(updates, part, absorbed if index else folded.fields) for index, part in enumerate(parts)):
                    changed += [part.id for part in parts]
                for relation, wanted in folded.members.items():
                    members[relation] |= {parts[0].id: wanted} | {part.id: set() for part in parts[1:]}
            for changes, row_ids in updates.items():
                model.objects.filter(id__in=row_ids).update(**dict(changes))
            for relation, wanted_by_row in members.items():
                _write_members(model, relation, wanted_by_row, rows)
    return changed


def _with_merged(model: Any, ids: list[UUID]) -> tuple[dict[UUID, Any], dict[UUID, list[Claim]]]:
    """The rows, locked, with every row that is or was merged with them, and their standing claims."""
    subject = model._meta.model_name
    rows: dict[UUID, Any] = {}
    claims: dict[UUID, list[Claim]] = defaultdict(list)
    wanted = set(ids)
    while wanted:
        found = list(model.objects.select_for_update(no_key=True).filter(id__in=wanted).order_by("id"))
        rows |= {row.id: row for row in found}
        related = {getattr(row, "merged_into_id", None) for row in found}
        if hasattr(model, "merged_into"):
            related |= set(model.objects.filter(merged_into__in=wanted).values_list("id", flat=True))
        for claim in Claim.objects.standing().filter(**{f"{subject}__in": wanted}):
            claims[getattr(claim, f"{subject}_id")].append(claim)
            related.add(UUID(claim.value["id"]) if claim.kind == ClaimKind.MERGE else None)
        wanted = {one for one in related if one} - rows.keys() - wanted
    return rows, claims


def _groups(rows: dict[UUID, Any], claims: dict[UUID, list[Claim]]) -> list[list[Any]]:
    """Each row that stands for itself, followed by those merged into it."""
    joins: dict[UUID, UUID] = {}

    def root(row_id: UUID) -> UUID:
        while row_id in joins:
            row_id = joins[row_id]
        return row_id

    merges = [claim for said in claims.values() for claim in said if claim.kind == ClaimKind.MERGE]
    for claim in sorted(merges, key=lambda claim: (claim.created_at, claim.id)):
        target = UUID(claim.value["id"])
        if claim.subject_id and target in rows and root(claim.subject_id) != root(target):
            joins[root(claim.subject_id)] = root(target)
    groups = {row_id: [row] for row_id, row in rows.items() if row_id not in joins}
    for row_id in joins:
        groups[root(row_id)].append(rows[row_id])
    return list(groups.values())


def _plan(updates: Updates, row: Any, fields: dict[str, Any]) -> bool:
    changes = tuple((name, value) for name, value in fields.items() if getattr(row, name) != value)
    if changes:
        updates[changes].append(row.id)
    return bool(changes)


def _write_members(model: Any, relation: str, wanted_by_row: dict[UUID, set[str]], rows: dict[UUID, Any]) -> None:
    field = model._meta.get_field(relation)
    through, owner, member = field.remote_field.through, field.m2m_column_name(), field.m2m_reverse_name()
    stored = through.objects.filter(**{f"{owner}__in": wanted_by_row}).values_list("id", owner, member)
    present = {(row_id, member_id): link_id for link_id, row_id, member_id in stored}
    wanted = {(row_id, UUID(one)) for row_id, members in wanted_by_row.items() for one in members}
    through.objects.filter(id__in=[link_id for pair, link_id in present.items() if pair not in wanted]).delete()
    if missing := wanted - present.keys():
        # A claim may name someone who has since been erased; it can never name another patient's row.
        known = field.related_model.objects.filter(id__in={member_id for _, member_id in missing})
        patient_of = dict(known.values_list("id", "patient_id"))
        through.objects.bulk_create(
            through(**{owner: row_id, member: member_id})
            for row_id, member_id in sorted(missing)
            if patient_of.get(member_id) == rows[row_id].patient_id
        )
