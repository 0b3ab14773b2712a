"""What has been said about an event, place or person, in words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core.dates import When
from apps.events.labels import place_title
from apps.events.models import Claim, ClaimKind, Place, Review
from apps.patients.models import Level, Patient, Person


@dataclass
class Action:
    """The claims that were made in one go, and are undone in one go."""

    claim: Claim
    sentences: list[str]


def actions_of(patient: Patient, claims: Iterable[Claim]) -> list[Action]:
    claims = [claim for claim in claims if claim.kind != ClaimKind.HOLD]  # A hold ends by a decision, not by Undo.
    names: dict[str, str] = {}
    if person_ids := _ids(claims, ClaimKind.PERSON):
        names |= {str(person.id): person.name for person in Person.objects.filter(patient=patient, id__in=person_ids)}
    namings: Iterable[Claim] = []
    if ids := _ids(claims, ClaimKind.PLACE):
        names |= {str(place.id): place_title(place) for place in Place.objects.filter(patient=patient, id__in=ids)}
        namings = Claim.objects.filter(patient=patient, kind=ClaimKind.NAME, place__in=ids, review=Review.ACCEPTED)
    actions: dict[Any, list[Claim]] = {}
    for claim in claims:
        actions.setdefault((claim.action_id, claim.author_id), []).append(claim)
    return [
        Action(group[0], _sentences(group, names | _names_then(group[-1], namings), patient.timezone))
        for group in actions.values()
    ]


def _ids(claims: list[Claim], kind: ClaimKind) -> set[Any]:
    return {claim.value["id"] for claim in claims if claim.kind == kind}


def _names_then(said: Claim, namings: Iterable[Claim]) -> dict[str, str]:
    """What the speaker called each place. Renaming it later must not put other words in their mouth."""
    return {
        str(naming.place_id): naming.value["text"]
        for naming in namings
        if naming.action_id == said.action_id
        or (
            naming.created_at <= said.created_at and not (naming.withdrawn_at and naming.withdrawn_at < said.created_at)
        )
    }


def _sentences(claims: list[Claim], names: dict[str, str], zone: str) -> list[str]:
    present = [claim for claim in claims if claim.kind == ClaimKind.PERSON and claim.value["present"]]
    sentences = list(dict.fromkeys(_sentence(claim, names, zone) for claim in claims if claim not in present))
    if company := sorted({names.get(claim.value["id"], _("someone")) for claim in present}):
        text = ngettext("%(names)s was there.", "%(names)s were there.", len(company))
        sentences.append(text % {"names": get_text_list([*company], _("and"))})
    return sentences


def _sentence(claim: Claim, names: dict[str, str], zone: str) -> str:
    value = claim.value
    name = {"name": names.get(value.get("id"), _("someone"))}
    match claim.kind:
        case ClaimKind.HAPPENED if value.get("alone"):
            return _("Nobody else was there.")
        case ClaimKind.HAPPENED:
            return _("Confirmed it.") if value["yes"] else _("Removed it.")
        case ClaimKind.TIME:
            return _("Set the time: %(when)s.") % {"when": When.from_json(value).text(zone) or _("not known")}
        case ClaimKind.TITLE | ClaimKind.NAME:
            return _("Called it “%(text)s”.") % value if value["text"] else _("Cleared the title.")
        case ClaimKind.PLACE:
            return _("It was at %(name)s.") % name
        case ClaimKind.PERSON:
            return _("%(name)s was not there.") % name
        case ClaimKind.MEDIA:
            return _("Added a picture.") if value["present"] else _("Took a picture out.")
        case ClaimKind.STORY:
            return f"“{value['text']}”" if value.get("text") else _("Recorded a story.")
        case ClaimKind.HOME:
            return _("Made it home from %(since)s.") % value
        case ClaimKind.MERGE:
            return _("Merged two into one.")
        case ClaimKind.SPLIT:
            return _("Split it in two.")
        case ClaimKind.SHARE:
            return _("Shared it with the family.") if value["on"] else _("Kept it from the family.")
        case ClaimKind.VISIBILITY:
            return _("Chose “%(level)s”.") % {"level": Level(value["level"]).label}
    return _("Changed it.")
