"""The one function that decides what each audience sees.

The rules name the fields of later apps in query look-ups, so that they all stand here together.
They are evaluated in every query, so a change holds everywhere at once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from django.apps import apps
from django.db import models
from django.db.models import Count, Exists, Model, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from apps.core.prepared import Blank, Prepared
from apps.patients.models import Consent, Level, Link, Patient, Person, Purpose

M = TypeVar("M", bound=Model)
# A rule is turned into SQL once for each role, so whatever else it depends on must be one of these.
PATIENT = Blank("patient", models.UUIDField())
PORTRAIT = Blank("portrait", models.UUIDField())
AUTO_SHARE = Blank("auto_share", models.BooleanField())
RELATIVE = Blank("relative", models.UUIDField())
NOW = Blank("now", models.DateTimeField())


class Role(StrEnum):
    CARER = "carer"
    FAMILY = "family"
    PERSON = "person"  # alone at a screen, or holding a printout
    COMPANY = "company"  # the person, with a carer beside them
    PUBLIC = "public"

    @property
    def hidden_levels(self) -> list[Level]:
        return [Level.NEVER] if self == Role.COMPANY else [Level.NEVER, Level.COMPANY]

    @property
    def is_outside(self) -> bool:
        return self in (Role.FAMILY, Role.PUBLIC)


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
        return self.role.hidden_levels

    @property
    def is_outside(self) -> bool:
        return self.role.is_outside


def visible(rows: QuerySet[M], audience: Audience) -> QuerySet[M]:
    """Narrows events, places, people, media or claims to what the audience may see."""
    rows = rows.filter(patient=audience.patient)
    if audience.role == Role.CARER:
        return rows
    values = {
        PATIENT.name: audience.patient.id,
        PORTRAIT.name: audience.patient.photo_id,
        AUTO_SHARE.name: audience.patient.auto_share,
        RELATIVE.name: audience.relative and audience.relative.id,
        NOW.name: timezone.now(),
    }
    return rows.filter(Prepared(rows.model, RULES[rows.model._meta.label], audience.role, values))


def _rows(label: str) -> Any:
    return apps.get_model(label).objects.all()


def _consented(role: Role) -> Q:
    if not role.is_outside:
        return Q()
    purpose = Purpose.PUBLIC if role == Role.PUBLIC else Purpose.FAMILY
    return Q(Exists(Consent.objects.filter(patient=PATIENT, purpose=purpose, ended_at=None)))


def _shared(role: Role, automatically_if: Q) -> Q:
    automatic = Q(AUTO_SHARE, share=None) & automatically_if
    return Q(share=True) | automatic if role == Role.FAMILY else Q(share=True)


def _with_hidden_person(label: str, role: Role) -> Q:
    tags = apps.get_model(label).people.through.objects
    owner = {label.rpartition(".")[2].lower(): OuterRef("pk")}
    return Q(Exists(tags.filter(person__visibility__in=role.hidden_levels, **owner)))


def _kept_back(role: Role) -> Q:
    """Events that hide their pictures with them."""
    hidden = role.hidden_levels
    marked = Q(is_held=True) | Q(visibility__in=hidden) | Q(place__visibility__in=hidden)
    # Until the checks have run, a new outing may yet turn out to be a clinic, or one on which they were lost.
    marked |= Q(is_screened=False, share=None)
    return marked | _with_hidden_person("events.Event", role)


def _event(role: Role) -> Q:
    over = Q(is_ongoing=False) & ~Q(precision="time", end__gt=NOW)
    # Relatives are asked about events that nobody has confirmed; the person never sees one.
    vouched = Q() if role == Role.FAMILY else Q(is_confirmed=True)
    shared = _shared(role, Q()) if role.is_outside else Q()
    listed = Q(state="active", is_background=False)
    return listed & over & vouched & shared & _consented(role) & ~_kept_back(role)


def _place(role: Role) -> Q:
    return Q(merged_into=None, is_held=False) & ~Q(visibility__in=role.hidden_levels) & _consented(role)


def _person(role: Role) -> Q:
    return Q(is_listed=True) & ~Q(visibility__in=role.hidden_levels) & _consented(role)


def _group_photo_without_consent(role: Role) -> Q:
    """Every resident in it must consent. That consent covers other families, never the public."""
    copies = _rows("reminiscence.GroupPhoto")
    willing = Consent.objects.filter(purpose=Purpose.GROUP, ended_at=None).values("patient")
    agreed = copies.filter(group=OuterRef("group"), patient__in=willing).values("group").annotate(n=Count("id"))
    own = copies.filter(media=OuterRef("pk"))
    lacking = own.exclude(tagged=Coalesce(Subquery(agreed.values("n")), 0))
    return Q(Exists(own if role == Role.PUBLIC else lacking))


def _media(role: Role) -> Q:
    its_events = _rows("events.Event").filter(media=OuterRef("pk"))
    faces = Person.objects.filter(_person(role), patient=PATIENT, photo_id=OuterRef("pk"))
    face = Q(Exists(faces)) | Q(id=PORTRAIT)
    offered = _shared(role, Q(is_confirmed=True)) if role.is_outside else Q(is_confirmed=True)
    reason_to_show = (face | offered | Q(Exists(its_events.filter(_event(role), patient=PATIENT)))) & _consented(role)
    reason_to_show |= Q(contributor=RELATIVE)
    kept_back = Q(is_removed=True) | Q(is_held=True) | Q(visibility__in=role.hidden_levels)
    kept_back |= _with_hidden_person("media.Media", role)
    # A picture would give away an ongoing visit as surely as the event would.
    kept_back |= Q(Exists(its_events.filter(_kept_back(role) | Q(is_ongoing=True, is_background=False))))
    if role.is_outside:
        kept_back |= Q(share__isnull=False, share=False) | _group_photo_without_consent(role)
        kept_back |= Q(share=None) & Q(Exists(its_events.filter(share=False)))
    return reason_to_show & ~kept_back


def _claim(role: Role) -> Q:
    """Whether the words may be shown. Callers reach claims through an event or picture that is visible."""
    shown = Q(review="accepted") & ~Q(author__visibility__in=role.hidden_levels)
    return Q(withdrawn_at=None) & (shown | Q(author=RELATIVE))


RULES: dict[str, Callable[[Role], Q]] = {
    "events.Event": _event,
    "events.Place": _place,
    "events.Claim": _claim,
    "patients.Person": _person,
    "media.Media": _media,
}
