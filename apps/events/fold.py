"""What is true of an event, place or picture, given what was detected and what was said. No rows are touched."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from apps.core.dates import Precision, When
from apps.events.models import Claim, ClaimKind, Event, Origin, Place, State
from apps.events.testimony import Testimony
from apps.media.models import Media
from apps.ontology.place_types import HOME, is_sensitive
from apps.patients.models import Level

CONFIDENT = 0.8
STALE_AFTER = timedelta(days=1)
VOUCHING_ANSWERS = (ClaimKind.PLACE, ClaimKind.PERSON, ClaimKind.MEDIA)

# From an id to that place, or to the one that it was merged into.
PlaceOf = Callable[[Any], Place | None]


@dataclass(frozen=True)
class Folded:
    fields: dict[str, Any]
    members: dict[str, set[str]] = field(default_factory=dict)


def event_fold(parts: list[Event], said: Testimony, place_of: PlaceOf) -> Folded:
    """`parts` is the event, then those merged into it; `said` is about any of them."""
    event = parts[0]
    own = said.about(event)
    detected_places = [place for part in parts if (place := place_of(part.detected_place_id))]
    claimed_place = place_of(own.value(ClaimKind.PLACE, "id") or said.value(ClaimKind.PLACE, "id"))
    place = claimed_place or _first(detected_places)
    located = _first(part for part in parts if part.detected_lat is not None)
    when = _when(parts, said)
    titled = own.last(ClaimKind.TITLE) or said.last(ClaimKind.TITLE)
    vouched = any(said.about(part).value(ClaimKind.HAPPENED, "yes") for part in parts)
    answered = any(claim.value.get("present", True) for claim in said.all(*VOUCHING_ANSWERS) if not claim.by_carer)
    confident_stay = {Origin.STAY, Origin.VISIT} & set(event.origins) and (event.confidence or 0) >= CONFIDENT
    familiar = confident_stay and place and place.name and not is_sensitive(place.type)
    # A relative who names another place must not thereby release a visit to what may be a clinic.
    held = [one for one in (*detected_places, claimed_place) if one and one.is_held]
    learned = [one.held_since for one in held if one.held_since]
    learned += [claim.created_at for claim in said.all(ClaimKind.PLACE)[-1:] if claimed_place in held]
    fields = {
        "state": _state(event, own),
        "merged_into_id": None,
        "start": when.start,
        "end": when.end,
        "precision": when.precision,
        "lat": located.detected_lat if located else place and place.lat,
        "lon": located.detected_lon if located else place and place.lon,
        "place_id": place and place.id,
        "title": titled.value["text"] if titled else _first(part.detected_title for part in parts) or "",
        "is_confirmed": bool(vouched or answered or familiar),
        # Giving time at home a title or another place makes it an event.
        "is_background": all(part.detected_background for part in parts) and not (titled or claimed_place),
        "is_ongoing": any(_goes_on(part, said) for part in parts),
        "is_held": said.holds(sensitive=bool(held), since=learned) or _has_held_part(parts, said, place_of),
        "share": _share(parts, said),
        "visibility": _visibility(parts, said),
    }
    members = {
        "people": said.members(ClaimKind.PERSON, (one for part in parts for one in part.detected_people_ids)),
        "media": said.members(ClaimKind.MEDIA, (one for part in parts for one in part.detected_media_ids)),
    }
    return Folded(fields, members)


def place_fold(parts: list[Place], said: Testimony) -> Folded:
    place = parts[0]
    named = said.about(place).last(ClaimKind.NAME) or said.last(ClaimKind.NAME)
    name, claimed_type = (named.value["text"], named.value["type"]) if named else ("", "")
    place_type = claimed_type or (HOME if any(part.detected_home for part in parts) else "")
    # Only a carer's word on the type clears a guess.
    cleared = named and named.by_carer and claimed_type
    suspect = not cleared and any(part.may_be_sensitive or is_sensitive(part.guess_type) for part in parts)
    sensitive = place_type != HOME and (suspect or is_sensitive(place_type))
    namings = [claim.created_at for claim in said.all(ClaimKind.NAME) if is_sensitive(claim.value["type"])]
    held_since = min(namings) if is_sensitive(place_type) else None
    return Folded(
        {
            "merged_into_id": None,
            "name": name,
            "type": place_type,
            "is_held": said.holds(sensitive=sensitive, since=[held_since] if held_since else []),
            "held_since": held_since,
            "visibility": _visibility(parts, said),
        }
    )


def media_fold(media: Media, said: Testimony) -> Folded:
    dated = said.dated()
    detected = When(media.detected_start, media.detected_end, media.detected_precision)
    when = When.from_json(dated.value) if dated else detected
    kept = said.value(ClaimKind.HAPPENED, "yes")
    fields = {
        "start": when.start,
        "end": when.end,
        "precision": when.precision,
        "title": said.value(ClaimKind.TITLE, "text", media.detected_title),
        "rotation": sum(claim.value["degrees"] for claim in said.all(ClaimKind.ROTATE)) % 360,
        "is_confirmed": kept is True,
        "is_removed": kept is False,
        "is_held": said.holds(),
        "share": said.value(ClaimKind.SHARE, "on"),
        "visibility": _visibility([media], said),
    }
    return Folded(fields, {"people": said.members(ClaimKind.PERSON)})


def _first(values: Iterable[Any]) -> Any:
    return next(filter(None, values), None)


def _goes_on(event: Event, said: Testimony) -> bool:
    """A track can end for good during a stay. Giving it an end, or a carer's confirming it a day later, closes it."""
    if not event.detected_ongoing or event.detected_end is None or said.last(ClaimKind.TIME):
        return False
    late = event.detected_end + STALE_AFTER
    return not any(claim.by_carer and claim.created_at > late for claim in said.all(ClaimKind.HAPPENED))


def _state(event: Event, own: Testimony) -> State:
    happened = own.value(ClaimKind.HAPPENED, "yes")
    if happened is False:
        return State.DELETED
    # An event that was seen once and has been spoken of outlives its observations.
    return State.ACTIVE if happened or event.detected_start else State.UNFOUNDED


def _when(parts: list[Event], said: Testimony) -> When:
    """The span of all parts, unless the time was set after the last merge."""
    whens = [_own_when(part, said.about(part)) for part in parts]
    if _said_of_the_whole(parts, said, ClaimKind.TIME):
        return whens[0]
    known = [when for when in whens if when.start and when.end]
    if not known:
        return When()
    finest = min((when.precision for when in known), key=Precision.values.index)
    spans = [(when.start, when.end) for when in known if when.precision == finest and when.start and when.end]
    return When(min(start for start, _ in spans), max(end for _, end in spans), finest)


def _own_when(event: Event, own: Testimony) -> When:
    if dated := own.dated():
        return When.from_json(dated.value)
    return When(event.detected_start, event.detected_end, event.detected_precision) if event.detected_start else When()


def _said_of_the_whole(parts: list[Any], said: Testimony, kind: ClaimKind) -> Claim | None:
    latest = said.about(parts[0]).last(kind)
    is_after_merging = latest and all(merge.created_at < latest.created_at for merge in said.all(ClaimKind.MERGE))
    return latest if is_after_merging else None


def _share(parts: list[Event], said: Testimony) -> bool | None:
    """Merging shares no part that was not shared."""
    if latest := _said_of_the_whole(parts, said, ClaimKind.SHARE):
        return latest.value["on"]
    choices = {said.about(part).value(ClaimKind.SHARE, "on") for part in parts}
    return False if False in choices else None if None in choices else True


def _has_held_part(parts: list[Event], said: Testimony, place_of: PlaceOf) -> bool:
    """A decision about one part does not release another that is merged with it later."""
    decisions = (ClaimKind.SHARE, ClaimKind.VISIBILITY)
    if len(parts) == 1 or any(_said_of_the_whole(parts, said, kind) for kind in decisions):
        return False
    return any(event_fold([part], said.about(part), place_of).fields["is_held"] for part in parts)


def _visibility(parts: list[Any], said: Testimony) -> str:
    """Merging never reveals: the strictest part's level holds until a carer sets one for the whole."""
    if latest := _said_of_the_whole(parts, said, ClaimKind.VISIBILITY):
        return latest.value["level"]
    levels = (said.about(part).value(ClaimKind.VISIBILITY, "level", Level.SHOW) for part in parts)
    return max(levels, key=Level.values.index)
