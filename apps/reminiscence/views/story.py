"""The carer's pages for the life story."""

from itertools import groupby
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Case, Prefetch, Q, When
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.events.models import Claim, ClaimKind, Event
from apps.media.models import Media
from apps.patients.access import Request, carer_view
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Person, Purpose
from apps.patients.visibility import Audience, Role
from apps.reminiscence import life_story
from apps.reminiscence.forms.story import MemoryForm, SongForm
from apps.reminiscence.models import Chapter, Memory, Song
from apps.reminiscence.sessions import session_start
from apps.reminiscence.telling import photo_when

PER_PAGE = 60


def _with_pictures(patient: Patient) -> Any:
    pictures = Media.objects.filter(is_removed=False).exclude(kind=Media.Kind.AUDIO).order_by("start", "id")
    return life_story.memories_of(patient).prefetch_related(Prefetch("event__media", pictures, "pictures"))


def _people(patient: Patient, events: list[Event]) -> list[Person]:
    tagged = Event.people.through.objects.filter(event__in=events).values("person")
    return list(Person.objects.filter(Q(is_listed=True) | Q(id__in=tagged), patient=patient))


@carer_view
def story(request: Request, patient: Patient) -> HttpResponseBase:
    memories = _with_pictures(patient)
    order = Case(*(When(chapter=key, then=index) for index, key in enumerate(Chapter.values)), default=len(Chapter))
    page = Paginator(memories.order_by(order, *memories.query.order_by), PER_PAGE).get_page(request.GET.get("page"))
    chapters = [(Chapter(key).label if key else "", list(rows)) for key, rows in groupby(page, lambda one: one.chapter)]
    context = {
        "page": page,
        "chapters": chapters,
        "people": Person.objects.filter(patient=patient, is_listed=True),
        "songs": Song.objects.filter(patient=patient),
        "offers": sum(rows.count() for rows in life_story.family_offers(patient)),
        "song_form": SongForm(),
        "links": Claim.objects.standing()
        .filter(patient=patient, kind=ClaimKind.STORY, person__isnull=False, value__has_key="url")
        .prefetch_related("author"),
        "untold": life_story.memories_of(patient).filter(event__title="", event__start=None).count(),
    }
    return render(request, "reminiscence/story.html", context)


@carer_view
@require_POST
def pictures_add(request: Request, patient: Patient) -> HttpResponseBase:
    files, added = request.FILES.getlist("pictures"), 0
    if not 0 < len(files) <= life_story.MOST_PICTURES:
        raise AppError(_("Choose between 1 and %(most)s pictures at a time.") % {"most": life_story.MOST_PICTURES})
    for file in files:
        try:
            life_story.picture_add(user=request.user, patient=patient, file=file)
            added += 1
        except AppError as error:
            messages.error(request, f"{file.name}: {error}")
    return redirect("reminiscence:story_describe" if added else "reminiscence:story", patient.id)


@carer_view
@require_POST
def offers_adopt(request: Request, patient: Patient) -> HttpResponseBase:
    life_story.offers_adopt(user=request.user, patient=patient)
    return redirect("reminiscence:story", patient.id)


@carer_view
def describe(request: Request, patient: Patient) -> HttpResponseBase:
    """One form for all the pictures that have neither a title nor a date yet."""
    memories = _with_pictures(patient).prefetch_related("event__people")
    if request.method == "POST":
        sent = request.POST.getlist("memory")
        rows = [one for one in memories if str(one.id) in sent]
    else:
        rows = list(
            memories.filter(event__title="", event__start=None).order_by("-created_at")[: life_story.MOST_PICTURES]
        )[::-1]
    if not rows:
        return redirect("reminiscence:story", patient.id)
    known = _people(patient, [one.event for one in rows])
    forms = [
        MemoryForm(
            request.POST or None,
            event=one.event,
            known=known,
            prefix=str(one.id),
            suggested=next(map(photo_when, one.event.pictures), None),
        )
        for one in rows
    ]
    if request.method == "POST" and all([form.is_valid() for form in forms]):  # noqa: C419 (each must show its errors)
        for one, form in zip(rows, forms, strict=True):
            details = form.details(patient) | {"favourite": one.favourite}
            life_story.memory_describe(user=request.user, event=one.event, share="share" in request.POST, **details)
        if "look" in request.POST:
            session = session_start(audience=Audience(patient, Role.COMPANY), choice="story", user=request.user)
            return redirect("reminiscence:session", patient.id, session.id)
        messages.success(request, _("Saved. They are ready to look at together."))
        return redirect("reminiscence:story", patient.id)
    may_share = has_consent(patient, Purpose.FAMILY) and not patient.auto_share
    return render(
        request, "reminiscence/describe.html", {"rows": list(zip(rows, forms, strict=True)), "may_share": may_share}
    )


@carer_view
def memory(request: Request, patient: Patient, event_id: UUID | None = None) -> HttpResponseBase:
    """Writes a new memory, changes one, or brings an event of the diary into the life story."""
    event = get_object_or_404(Event.objects.active(), patient=patient, id=event_id) if event_id else None
    form = MemoryForm(request.POST or None, event=event, known=_people(patient, [event] if event else []))
    if form.is_valid():
        try:
            _memory_save(request, patient, event, form)
        except AppError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("Saved in the life story."))
            return redirect("reminiscence:story", patient.id)
    context = {
        "form": form,
        "event": event,
        "picture": event and event.media.filter(is_removed=False).exclude(kind=Media.Kind.AUDIO).first(),
        "stories": event
        and Claim.objects.standing().filter(event=event, kind=ClaimKind.STORY).select_related("author", "user"),
    }
    return render(request, "reminiscence/memory.html", context)


def _memory_save(request: Request, patient: Patient, event: Event | None, form: MemoryForm) -> None:
    if event is None and not form.cleaned_data["title"]:
        raise AppError(_("Say in a few words what the memory is."))
    file = request.FILES.get("files")
    voice = life_story.upload_store(patient, file, [Media.Kind.AUDIO]) if file else None
    with transaction.atomic():
        event = event or life_story.memory_create(user=request.user, patient=patient).event
        life_story.memory_describe(user=request.user, event=event, voice=voice, **form.details(patient))


@carer_view
@require_POST
def memory_leave(request: Request, patient: Patient, event_id: UUID) -> HttpResponseBase:
    get_object_or_404(Memory, patient=patient, event=event_id).delete()
    messages.success(request, _("It has left the life story, and is still in the diary."))
    return redirect("reminiscence:story", patient.id)


@carer_view
@require_POST
def song_add(request: Request, patient: Patient) -> HttpResponseBase:
    form = SongForm(request.POST, request.FILES, instance=Song(patient=patient))
    if not form.is_valid():
        raise AppError(_("Give the song’s title, and a recording that is not empty, or none."))
    life_story.song_add(user=request.user, song=form.instance, recording=form.cleaned_data["file"])
    return redirect(reverse("reminiscence:story", args=[patient.id]) + "#music")


@carer_view
@require_POST
def song_remove(request: Request, patient: Patient, song_id: UUID) -> HttpResponseBase:
    get_object_or_404(Song, patient=patient, id=song_id).delete()
    return redirect(reverse("reminiscence:story", args=[patient.id]) + "#music")
