"""The one function that decides what each audience sees.

The rules name the fields of later apps in query look-ups, so that they all stand here together.
They are evaluated in every query, so a change holds everywhere at once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from django.apps import apps
from django.db.models import Count, Exists, Model, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from apps.patients.models import Consent, Level, Link, Patient, Person, Purpose

M = TypeVar("M", bound=Model)


class Role(StrEnum):
    CARER = "carer"
    FAMILY = "family"
    PERSON = "person"  # alone at a screen, or holding a printout
    COMPANY = "company"  # the person, with a carer beside them
    PUBLIC = "public"


@dataclass(frozen=True)
class Audience:
    patient: Patient
    role: Role
    relative: Person | None = None

    @classmethod
    def of_link(cls, link: Link) -> "Audience":
        return cls(link.patient, Role.FAMILY if link.person else Role.PERSON, link.person)

    @property
    def hidden_levels(self) -> list[Level]:
        return [Level.NEVER] if self.role == Role.COMPANY else [Level.NEVER, Level.COMPANY]

    @property
    def is_outside(self) -> bool:
        return self.role in (Role.FAMILY, Role.PUBLIC)


def visible(rows: QuerySet[M], audience: Audience) -> QuerySet[M]:
    """Narrows events, places, people, media or claims to what the audience may see."""
    rows = rows.filter(patient=audience.patient)
    return rows if audience.role == Role.CARER else rows.filter(RULES[rows.model._meta.label](audience))


def _rows(label: str) -> Any:
    return apps.get_model(label).objects.all()


def _consented(audience: Audience) -> Q:
    if not audience.is_outside:
        return Q()
    purpose = Purpose.PUBLIC if audience.role == Role.PUBLIC else Purpose.FAMILY
    return Q(Exists(Consent.objects.filter(patient=audience.patient, purpose=purpose, ended_at=None)))


def _shared(audience: Audience, automatically_if: Q) -> Q:
    automatic = audience.patient.auto_share and audience.role == Role.FAMILY
    return Q(share=True) | (Q(share=None) & automatically_if) if automatic else Q(share=True)


def _with_hidden_person(label: str, audience: Audience) -> Q:
    tags = apps.get_model(label).people.through.objects
    owner = {label.rpartition(".")[2].lower(): OuterRef("pk")}
    return Q(Exists(tags.filter(person__visibility__in=audience.hidden_levels, **owner)))


def _kept_back(audience: Audience) -> Q:
    """Events that hide their pictures with them."""
    hidden = audience.hidden_levels
    marked = Q(is_held=True) | Q(visibility__in=hidden) | Q(place__visibility__in=hidden)
    # Until the checks have run, a new outing may yet turn out to be a clinic, or one on which they were lost.
    marked |= Q(is_screened=False, share=None)
    return marked | _with_hidden_person("events.Event", audience)


def _event(audience: Audience) -> Q:
    over = Q(is_ongoing=False) & ~Q(precision="time", end__gt=timezone.now())
    # Relatives are asked about events that nobody has confirmed; the person never sees one.
    vouched = Q() if audience.role == Role.FAMILY else Q(is_confirmed=True)
    shared = _shared(audience, Q()) if audience.is_outside else Q()
    listed = Q(state="active", is_background=False)
    return listed & over & vouched & shared & _consented(audience) & ~_kept_back(audience)


def _place(audience: Audience) -> Q:
    return Q(merged_into=None, is_held=False) & ~Q(visibility__in=audience.hidden_levels) & _consented(audience)


def _person(audience: Audience) -> Q:
    return Q(is_listed=True) & ~Q(visibility__in=audience.hidden_levels) & _consented(audience)


def _group_photo_without_consent(audience: Audience) -> Q:
    """Every resident in it must consent. That consent covers other families, never the public."""
    copies = _rows("reminiscence.GroupPhoto")
    willing = Consent.objects.filter(purpose=Purpose.GROUP, ended_at=None).values("patient")
    agreed = copies.filter(group=OuterRef("group"), patient__in=willing).values("group").annotate(n=Count("id"))
    own = copies.filter(media=OuterRef("pk"))
    lacking = own.exclude(tagged=Coalesce(Subquery(agreed.values("n")), 0))
    return Q(Exists(own if audience.role == Role.PUBLIC else lacking))


def _media(audience: Audience) -> Q:
    its_events = _rows("events.Event").filter(media=OuterRef("pk"))
    faces = visible(Person.objects.filter(photo_id=OuterRef("pk")), audience)
    face = Q(Exists(faces)) | Q(id=audience.patient.photo_id)
    offered = _shared(audience, Q(is_confirmed=True)) if audience.is_outside else Q(is_confirmed=True)
    reason_to_show = (face | offered | Q(Exists(visible(its_events, audience)))) & _consented(audience)
    if audience.relative:
        reason_to_show |= Q(contributor=audience.relative)
    kept_back = Q(is_removed=True) | Q(is_held=True) | Q(visibility__in=audience.hidden_levels)
    kept_back |= _with_hidden_person("media.Media", audience)
    # A picture would give away an ongoing visit as surely as the event would.
    kept_back |= Q(Exists(its_events.filter(_kept_back(audience) | Q(is_ongoing=True, is_background=False))))
    if audience.is_outside:
        kept_back |= Q(share__isnull=False, share=False) | _group_photo_without_consent(audience)
        kept_back |= Q(share=None) & Q(Exists(its_events.filter(share=False)))
    return reason_to_show & ~kept_back


def _claim(audience: Audience) -> Q:
    """Whether the words may be shown. Callers reach claims through an event or picture that is visible."""
    shown = Q(review="accepted") & ~Q(author__visibility__in=audience.hidden_levels)
    if audience.relative:
        shown |= Q(author=audience.relative)
    return Q(withdrawn_at=None) & shown


RULES: dict[str, Callable[[Audience], Q]] = {
    "events.Event": _event,
    "events.Place": _place,
    "events.Claim": _claim,
    "patients.Person": _person,
    "media.Media": _media,
}
