"""Visits, activities and outings: planned once, for one person or for several residents."""

from collections.abc import Sequence
from datetime import date, time, timedelta
from uuid import UUID, uuid4

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from apps.core.dates import Precision, When
from apps.core.errors import AppError
from apps.events.claims import Author, claims_add
from apps.events.edits import describe, event_add, event_delete, events_share, place_ensure
from apps.events.models import Event, State
from apps.media.models import Media
from apps.patients.access import carers_of
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Purpose, User
from apps.patients.services import person_ensure
from apps.reminiscence.algorithms.day_parts import moment
from apps.reminiscence.life_story import upload_store
from apps.reminiscence.models import Activity, Attendance, GroupPhoto
from apps.reminiscence.telling import local_today

USUAL_LENGTH = timedelta(hours=1)


@transaction.atomic
def activity_plan(
    *,
    residents: Sequence[Patient],
    kind: str,
    title: str,
    day: date,
    time: time | None = None,
    weekly: bool = False,
    visitor: str = "",
    place_name: str = "",
    group: UUID | None = None,
) -> UUID:
    group = group or uuid4()
    for patient in residents:
        person = person_ensure(patient=patient, name=visitor) if visitor else None
        if person and person.has_died:
            raise AppError(_("%(name)s is marked as having died.") % {"name": person.name})
        Activity.objects.create(
            patient=patient,
            group=group,
            kind=kind,
            title=title,
            visitor=person,
            place_name=place_name,
            day=day,
            time=time,
            weekly=weekly,
        )
    return group


def activity_join(*, activity: Activity, residents: Sequence[Patient], day: date, weekly: bool) -> None:
    """For those who were not expected: on that day, or from then on."""
    details = {name: getattr(activity, name) for name in ("group", "kind", "title", "time", "place_name")}
    visitor = activity.visitor.name if activity.visitor else ""
    activity_plan(residents=residents, day=day, weekly=weekly, visitor=visitor, **details)


@transaction.atomic
def attendance_set(*, user: User, activity: Activity, day: date, came: bool, share: bool = False) -> Event | None:
    """Puts it in that resident's diary, or takes it out again. Saying the same twice changes nothing."""
    patient, by = activity.patient, Author(user=user)
    if not activity.is_on(day) or day > local_today(patient):
        raise AppError(_("It has not taken place on that day."))
    attendance, _is_new = Attendance.objects.get_or_create(patient=patient, activity=activity, day=day)
    event = attendance.event
    if event and (not came or event.state == State.DELETED):
        event_delete(by=by, event=event)
        event = None
    if came and event is None:
        start = moment(day, activity.time, patient.zone) if activity.time else None
        when = (
            When(start, start + USUAL_LENGTH, Precision.TIME)
            if start
            else When.period(Precision.DAY, day.year, day.month, day.day, zone=patient.zone)
        )
        place = place_ensure(by=by, patient=patient, name=activity.place_name) if activity.place_name else None
        people = [activity.visitor] if activity.visitor and not activity.visitor.has_died else []
        event, _action = event_add(by=by, patient=patient, when=when, title=activity.title, place=place, people=people)
    if event and share and not event.share:
        events_share(by=by, events=[event])
    attendance.event = event
    attendance.save(update_fields=["event"])
    return event


def group_photo_add(*, user: User, file: UploadedFile, tagged: Sequence[Event]) -> list[Patient]:
    """Each resident in it gets a copy of their own. Returns those whose consent is lacking.

    While any is, no family sees it. A relative who is also a carer sees all of a diary, so it is left out of theirs.
    """
    lacking = [one.patient for one in tagged if len(tagged) > 1 and not has_consent(one.patient, Purpose.GROUP)]
    staff = [set(carers_of(patient)) for patient in lacking]
    copies: dict[Event, Media | None] = {}
    for event in tagged:
        file.seek(0)
        among_staff = all(set(carers_of(event.patient)) <= theirs for theirs in staff)
        copies[event] = upload_store(event.patient, file, [Media.Kind.PHOTO]) if among_staff else None
    group = uuid4()
    with transaction.atomic():
        for event, media in copies.items():
            if len(tagged) > 1:
                GroupPhoto.objects.create(patient=event.patient, media=media, group=group, tagged=len(tagged))
            claims_add(by=Author(user=user), statements=describe(event, media=[media] if media else []))
    return lacking
