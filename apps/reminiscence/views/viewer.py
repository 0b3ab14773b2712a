"""The viewer, on a paired screen and beside a carer."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_GET, require_POST

from apps.core.errors import AppError
from apps.media.serving import media_response
from apps.patients.access import Request, carer_view, screen_view
from apps.patients.models import Link, Patient
from apps.patients.visibility import Audience
from apps.reminiscence.choices import choices_for, covers_add
from apps.reminiscence.life_story import telling_keep
from apps.reminiscence.models import Session
from apps.reminiscence.sessions import cards_seen, response_mark, session_cards, session_start
from apps.reminiscence.views.live import Door, render_live

# With a way on and a way back, that makes five choices.
TILES = 3


def _session(door: Door, session_id: UUID) -> Session:
    return get_object_or_404(Session, id=session_id, patient=door.audience.patient, with_company=door.has_company)


def _start(request: Request, door: Door) -> HttpResponseBase:
    user = request.user if door.has_company else None
    session = session_start(audience=door.audience, choice=request.POST.get("choice", "mix"), user=user)
    return redirect(door.url("session", session.id))


def _show(request: Request, door: Door, session_id: UUID) -> HttpResponseBase:
    session = _session(door, session_id)

    def build() -> dict[str, Any]:
        return {
            "session": session,
            "cards": session_cards(session, door.audience),
            "has_map": any(key.startswith("route:") for key in session.cards),
            "responses": lambda: dict(session.showings.values_list("card", "response")),
        }

    return render_live(request, door, "session", build)


def _tiles(audience: Audience, asked: str) -> dict[str, Any]:
    choices = choices_for(audience, most_people=6, most_places=3)
    last = (len(choices) - 1) // TILES
    page = min(int(asked), last) if asked.isdecimal() and len(asked) < 4 else 0
    tiles = choices[page * TILES : (page + 1) * TILES]
    covers_add(tiles, audience)
    return {"tiles": tiles, "page": page, "has_more": page < last}


def _seen(request: Request, door: Door, session_id: UUID) -> HttpResponseBase:
    cards_seen(session=_session(door, session_id), keys=request.POST.getlist("card"))
    return HttpResponse(status=204)


@screen_view
@require_GET
def screen_home(request: Request, link: Link) -> HttpResponseBase:
    door = Door(Audience.of_link(link))
    return render_live(request, door, "home", lambda: _tiles(door.audience, request.GET.get("page", "")))


@screen_view
@require_POST
def screen_start(request: Request, link: Link) -> HttpResponseBase:
    return _start(request, Door(Audience.of_link(link)))


@screen_view
@require_GET
def screen_session(request: Request, link: Link, screen_session_id: UUID) -> HttpResponseBase:
    return _show(request, Door(Audience.of_link(link)), screen_session_id)


@screen_view
@require_POST
def screen_seen(request: Request, link: Link, screen_session_id: UUID) -> HttpResponseBase:
    return _seen(request, Door(Audience.of_link(link)), screen_session_id)


@carer_view
@require_POST
def start(request: Request, patient: Patient) -> HttpResponseBase:
    return _start(request, Door.with_company(patient))


@carer_view
@require_GET
def session(request: Request, patient: Patient, session_id: UUID) -> HttpResponseBase:
    return _show(request, Door.with_company(patient), session_id)


@carer_view
@require_POST
def seen(request: Request, patient: Patient, session_id: UUID) -> HttpResponseBase:
    return _seen(request, Door.with_company(patient), session_id)


@carer_view
@require_GET
def file(request: Request, patient: Patient, media_id: UUID, size: str) -> HttpResponseBase:
    return media_response(request, audience=Door.with_company(patient).audience, media_id=media_id, size=size)


@carer_view
@require_POST
def respond(request: Request, patient: Patient, session_id: UUID) -> HttpResponseBase:
    current = _session(Door.with_company(patient), session_id)
    response_mark(session=current, card=request.POST.get("card", ""), response=request.POST.get("response", ""))
    return HttpResponse(status=204)


@carer_view
@require_POST
def tell(request: Request, patient: Patient, session_id: UUID) -> HttpResponseBase:
    current, form = _session(Door.with_company(patient), session_id), request.POST
    try:
        telling_keep(
            user=request.user,
            session=current,
            card=form.get("card", ""),
            text=form.get("text", ""),
            voice=request.FILES.get("files"),
        )
    except AppError as error:
        return HttpResponse(str(error), status=422, content_type="text/plain; charset=utf-8")
    return HttpResponse(status=204)
