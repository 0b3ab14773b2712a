"""One-tap changes to the diary. Each answers with an offer to undo it."""

from uuid import UUID
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_list_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.dashboard.changes import confirming, planned
from apps.dashboard.forms import PlaceForm, SplitForm
from apps.dashboard.views.responses import carer, chosen_events, cleaned, done, page_url
from apps.events import edits
from apps.events.claims import action_undo, claim_add, claims_add
from apps.events.models import Claim, ClaimKind, Event, Place
from apps.media.models import Media
from apps.media.storing import media_store
from apps.patients.access import Request, carer_view, go_back, row_for
from apps.patients.consent import consent_require
from apps.patients.models import Patient, Person, Purpose

SUBJECTS = {"event_id": Event, "place_id": Place, "person_id": Person}


@require_POST
@carer_view
def undo(request: Request, patient: Patient, action_id: UUID) -> HttpResponse:
    get_list_or_404(Claim, patient=patient, action_id=action_id)
    action_undo(patient=patient, action_id=action_id)
    messages.success(request, _("Undone."))
    return go_back(request, page_url(request, "overview"))


@require_POST
@carer_view
def delete(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    action_id = edits.event_delete(by=carer(request), event=row_for(patient, Event, event_id))
    return done(request, _("Removed from the diary."), action_id)


@require_POST
@carer_view
def restore(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    action_id = edits.events_confirm(by=carer(request), events=[row_for(patient, Event, event_id)])
    return done(request, _("It is in the diary again."), action_id)


@require_POST
@carer_view
def merge(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    events = [row_for(patient, Event, event_id), *chosen_events(request)]
    return done(request, _("Merged into one event."), edits.events_merge(by=carer(request), events=events))


@require_POST
@carer_view
def split(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    event = row_for(patient, Event.objects.active(), event_id)
    with timezone.override(ZoneInfo(event.zone)):
        at = cleaned(SplitForm(request.POST))["at"]
    _later, action_id = edits.event_split(by=carer(request), event=event, at=at)
    return done(request, _("Split in two. This is the first part."), action_id)


@require_POST
@carer_view
def share(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    event, on = row_for(patient, Event, event_id), request.POST.get("share") == "yes"
    if on:
        consent_require(patient, Purpose.FAMILY)
    action_id = edits.events_share(by=carer(request), events=[event], on=on)
    return done(request, _("Shared with the family.") if on else _("Kept from the family."), action_id)


@require_POST
@carer_view
def visibility(request: Request, patient: Patient, **subject_id: UUID) -> HttpResponse:
    [(name, row_id)] = subject_id.items()
    subject = row_for(patient, SUBJECTS[name], row_id)
    action_id = edits.visibility_set(by=carer(request), subject=subject, level=request.POST.get("level", ""))
    return done(request, _("Saved. It holds on every screen at once."), action_id)


@require_POST
@carer_view
def remove_picture(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    event, picture = row_for(patient, Event, event_id), row_for(patient, Media, request.POST.get("media"))
    gone = edits.member(picture, present=False)
    action_id = claim_add(by=carer(request), subject=event, kind=ClaimKind.MEDIA, **gone)
    return done(request, _("Taken out of this event. It is still among the photos."), action_id)


@require_POST
@carer_view
def add_pictures(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    event, pictures = row_for(patient, Event.objects.active(), event_id), []
    for file in request.FILES.getlist("files"):
        try:
            pictures.append(media_store(patient=patient, file=file, name=file.name or "")[0])
        except AppError as error:
            messages.error(request, f"{file.name}: {error}")
    if not pictures:
        return go_back(request, page_url(request, "event", event.id))
    restored = [(picture, ClaimKind.HAPPENED, {"yes": True}) for picture in pictures if picture.is_removed]
    action_id = claims_add(by=carer(request), statements=[*edits.describe(event, media=pictures), *restored])
    return done(request, _("Added to this event."), action_id)


@require_POST
@carer_view
def follow_plan(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    event = row_for(patient, Event.objects.active(), event_id)
    if (plan := planned(event)) is None:
        raise AppError(_("The calendar has nothing for this time any more."))
    statements = [*edits.describe(event, title=plan[0], people=plan[1]), confirming(event)]
    return done(request, _("Saved."), claims_add(by=carer(request), statements=statements))


@require_POST
@carer_view
def next_door(request: Request, patient: Patient, event_id: UUID) -> HttpResponse:
    event = row_for(patient, Event.objects.active(), event_id)
    data = cleaned(PlaceForm(request.POST))
    action_id = edits.place_separate(by=carer(request), event=event, name=data["name"], place_type=data["type"])
    return done(request, _("From now on each visit goes to the nearer of the two."), action_id)
