"""Where devices send. Each answer is the one that the app's retry logic needs; docs/phones.md has the table."""

import logging
import time
from typing import Any

from django.core.cache import cache
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from apps.ingestion.live.arrivals import files_receive
from apps.ingestion.live.devices import device_of, unknown_device
from apps.ingestion.live.inbox import report_receive
from apps.ingestion.live.protocols import PROTOCOLS
from apps.ingestion.live.protocols.base import Message
from apps.ingestion.models import Device
from apps.patients.access import device_view
from apps.patients.problems import link_closed

MAX_MESSAGE_BYTES = 4 * 2**20
MESSAGES_A_MINUTE = 60_000
UPLOADS_A_MINUTE = 600


def too_fast(device: Device, limit: int) -> bool:
    """Counted in memory: the database's rate limit would cost more than the fix itself."""
    key = f"sent:{device.id}:{time.time() // 60}"
    cache.add(key, 0, 120)
    return cache.incr(key) > limit


def try_later() -> JsonResponse:
    # Never 429: OwnTracks on an iPhone deletes a message that gets any 4xx.
    return JsonResponse({"error": "The server is busy."}, status=503, headers={"Retry-After": "60"})


@device_view
@csrf_exempt
def positions(request: HttpRequest, kind: str, device_secret: str = "") -> HttpResponse:
    protocol = PROTOCOLS[kind]
    try:
        device = device_of(request, kind, device_secret)
        if device is None:
            return unknown_device()
        if too_fast(device, MESSAGES_A_MINUTE):
            return try_later()
        body, settings = request.read(MAX_MESSAGE_BYTES + 1), {}
        if len(body) > MAX_MESSAGE_BYTES:
            Device.objects.filter(id=device.id).update(problem=Device.Problem.TOO_LARGE)
        else:
            query: dict[str, Any] = request.GET.dict()
            settings = report_receive(device=device, report=protocol.read(Message(body, query, time.time())))
    except DatabaseError:
        logging.getLogger(__name__).exception("A phone's message could not be stored")
        return try_later()
    return JsonResponse(protocol.reply(settings), safe=False)


@device_view
@csrf_exempt
def photos(request: HttpRequest, device_secret: str = "") -> HttpResponse:
    """Takes a form with files or one bare file. A browser gets a page to send from; it shows nothing of the diary."""
    device = device_of(request, Device.Kind.PHOTOS, device_secret)
    as_page = bool(device_secret) and "text/html" in request.headers.get("Accept", "")
    if device is None:
        return link_closed(request) if as_page else unknown_device()
    with translation.override(device.patient.language):
        if request.method not in ("POST", "PUT"):
            if not as_page:
                return JsonResponse({"stored": 0, "refused": []})
            return _sender_page(request, device, stored=request.GET.get("sent", ""))
        if too_fast(device, UPLOADS_A_MINUTE):
            return try_later()
        files: list[tuple[str, Any]] = [(request.GET.get("name", ""), request)]
        if request.content_type == "multipart/form-data":
            files = [(file.name or "", file) for field in request.FILES for file in request.FILES.getlist(field)]
        arrivals = files_receive(device=device, files=files)
        refused = [{"name": one.name, "reason": one.problem} for one in arrivals if one.problem]
        stored = len(arrivals) - len(refused)
        if not as_page:
            return JsonResponse({"stored": stored, "refused": refused}, status=200 if stored else 422)
        if stored and not refused:
            return redirect(f"{request.path}?sent={stored}")
        refused = refused or [{"name": "", "reason": _("No photo came with that. Choose one and try again.")}]
        return _sender_page(request, device, stored=f"{stored}", refused=refused)


def _sender_page(request: HttpRequest, device: Device, *, stored: str, **more: Any) -> HttpResponse:
    count = int(stored) if stored.isdecimal() and len(stored) < 5 else 0
    return render(request, "ingestion/live/sender.html", {"secret": device.secret, "stored": count, **more})


@device_view
def photos_manifest(request: HttpRequest, device_secret: str) -> HttpResponse:
    """Installing the sender's page as an app puts it in the phone's share menu."""
    if device_of(request, Device.Kind.PHOTOS, device_secret) is None:
        return unknown_device()
    page = reverse("ingestion:photo_sender", args=[device_secret])
    accepted = {"name": "files", "accept": ["image/*", "video/*", "audio/*"]}
    manifest = {
        "name": "RememberMe",
        "start_url": page,
        "scope": page,
        "display": "standalone",
        "background_color": "#faf6ef",
        "theme_color": "#faf6ef",
        "icons": [{"src": static("img/sender.png"), "sizes": "512x512", "type": "image/png"}],
        "share_target": {
            "action": page,
            "method": "POST",
            "enctype": "multipart/form-data",
            "params": {"files": [accepted]},
        },
    }
    return JsonResponse(manifest, content_type="application/manifest+json")
