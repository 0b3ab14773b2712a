"""Fills the one-page profile and the missing-person sheet."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Q
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from apps.core.geo import distance_m
from apps.events.mentions import names_hidden
from apps.events.models import Place
from apps.ingestion.tracks import track_read, track_span
from apps.patients.access import carers_of
from apps.patients.models import Patient, Person
from apps.patients.visibility import Audience, Role, visible
from apps.reminiscence.briefing import profile_of
from apps.reminiscence.models import Profile, Song
from apps.reminiscence.paper.content import FactSheet, Masthead, Section
from apps.reminiscence.printouts import portrait
from apps.routines.selectors import routines_for

NEAR_M = 150
MOST_LINES = 10


def _written(profile: Profile, *names: str) -> list[Section]:
    return [Section(str(getattr(Profile, name).field.verbose_name), getattr(profile, name)) for name in names]


def _stamp(moment: datetime, patient: Patient) -> str:
    return format_date(moment.astimezone(patient.zone), _("l j F Y") + ", H:i")


def _about(patient: Patient, profile: Profile) -> str:
    called = _("Likes to be called %(name)s.") % {"name": profile.preferred_name} if profile.preferred_name else ""
    born = _("Born in %(year)s.") % {"year": patient.birth_year} if patient.birth_year else ""
    return f"{called} {born}".strip()


def _contact(person: Person) -> str:
    return ", ".join(filter(None, [person.name, person.relationship, person.phone]))


def profile_sheet(patient: Patient) -> FactSheet:
    """It may lie by the person's bed, so it holds only what they may see, and not the topics to avoid."""
    audience, profile = Audience(patient, Role.PERSON), profile_of(patient)
    is_hidden = names_hidden(audience)
    people = visible(Person.objects.filter(has_died=False).exclude(relationship=""), audience)
    routines = [f"{one.name}: {one.when_text}" for one in routines_for(audience)]
    songs = [", ".join(filter(None, [song.title, song.artist])) for song in Song.objects.filter(patient=patient)]
    listed = {
        _("People who matter"): [_contact(one) for one in people],
        _("A usual week"): routines,
        _("Favourite music"): songs,
    }
    sections = _written(profile, "background", "enjoys", "habits", "worries", "calms", "communication")
    sections[2:2] = [
        Section(title, "\n".join([line for line in lines if not is_hidden(line)][:MOST_LINES]))
        for title, lines in listed.items()
        if lines
    ]
    title = _("Getting to know %(name)s") % {"name": patient.name}
    footer = _("Printed on %(date)s") % {"date": _stamp(timezone.now(), patient)}
    return FactSheet(
        Masthead(title, _about(patient, profile), patient.language, footer, portrait(audience)), None, sections
    )


def last_position(patient: Patient) -> str:
    span = track_span(patient)
    fixes = track_read(patient, span[1] - timedelta(days=1), span[1]) if span else None
    if not fixes:
        return _("No phone has reported a position.")
    lat, lon, accuracy_m = fixes.lat[-1], fixes.lon[-1], fixes.accuracy_m[-1]
    at = datetime.fromtimestamp(fixes.time_s[-1], patient.zone)
    where = f"{lat:.5f}, {lon:.5f}" + (f" (± {accuracy_m:.0f} m)" if accuracy_m > 0 else "")
    named: Any = Place.objects.filter(patient=patient, merged_into=None).exclude(name="").exclude(lat=None)
    nearest = min(
        ((distance_m(lat, lon, *at_place), name) for name, *at_place in named.values_list("name", "lat", "lon")),
        default=None,
    )
    if nearest and nearest[0] < NEAR_M:
        where += ", " + _("near %(place)s") % {"place": nearest[1]}
    age = _("%(age)s ago, on %(date)s") % {"age": timesince(at), "date": _stamp(at, patient)}
    return f"{where}\n{age}\n" + _("This is where the phone was. It may have been left behind.")


def missing_sections(patient: Patient) -> list[Section]:
    """For those who search, so nothing is left out: a place too painful to show may be just where someone goes."""
    profile, lately = (
        profile_of(patient),
        Q(events__state="active", events__start__gte=timezone.now() - timedelta(days=365)),
    )
    known = (
        Place.objects.filter(patient=patient, merged_into=None)
        .annotate(visits=Count("events", filter=lately))
        .order_by("-visits", "name")
    )
    telling_types = ("home", "former_home", "workplace", "cemetery", "family_home")
    places = list(known.filter(Q(name__gt="") | Q(visits__gte=3)))
    places = [one for rank, one in enumerate(places) if rank < MOST_LINES or one.type in telling_types]
    routines = [f"{one.name}: {one.when_text}" for one in routines_for(Audience(patient, Role.CARER))]
    people = Person.objects.filter(patient=patient, is_listed=True, has_died=False).exclude(phone="")
    contacts = [
        *map(_contact, people[:6]),
        *(_("%(name)s, carer") % {"name": user.name} for user in carers_of(patient)[:3]),
    ]
    return [
        *_written(profile, "description", "health", "address", "calms", "communication", "travel"),
        Section(_("Who to call"), "\n".join(contacts)),
        Section(_("Places that matter"), "\n".join(_place_line(one) for one in places)),
        Section(_("A usual week"), "\n".join(routines[:MOST_LINES])),
        *_written(profile, "former_addresses", "found_before"),
        Section(_("Last seen: when, where, and wearing what"), ""),
    ]


def _place_line(place: Place) -> str:
    name = place.name or (_("Home") if place.is_home else _("Often visited"))
    return name if place.lat is None else f"{name} ({place.lat:.4f}, {place.lon:.4f})"


def missing_sheet(patient: Patient) -> FactSheet:
    subtitle = _("Lives with dementia and may need help.") + " " + _about(patient, profile_of(patient))
    footer = _("Private: for the police and those who search. Printed on %(date)s") % {
        "date": _stamp(timezone.now(), patient)
    }
    masthead = Masthead(
        _("Help to find %(name)s") % {"name": patient.name},
        subtitle,
        patient.language,
        footer,
        portrait(Audience(patient, Role.CARER)),
    )
    return FactSheet(masthead, Section(_("Last known position"), last_position(patient)), missing_sections(patient))
