"""The Today screen for a spare tablet, and the same page for the person's own phone."""

import json
from datetime import UTC, datetime
from typing import Any

from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from apps.patients.access import Request, public_view, screen_view
from apps.patients.models import Link
from apps.patients.visibility import Audience
from apps.reminiscence.models import PushSettings
from apps.reminiscence.push import subscription_save
from apps.reminiscence.reminders import reminder_acknowledge
from apps.reminiscence.shared_tablet import is_resident
from apps.reminiscence.today import today_for
from apps.reminiscence.views.live import Door, render_live

# What the pages load without naming it in their own markup.
ALSO_KEPT = [
    "js/reminiscence/live.js",
    "vendor/figtree/figtree-latin-wght-normal.woff2",
    "vendor/fraunces/fraunces-latin-soft-normal.woff2",
]


def _page(request: Request, link: Link, *, on_phone: bool) -> HttpResponseBase:
    audience = Audience.of_link(link)

    def build() -> dict[str, Any]:
        push_key = push.public_key if on_phone and (push := PushSettings.load()).enabled else ""
        return {
            "today": today_for(audience, on_phone=on_phone),
            "on_phone": on_phone,
            "push_key": push_key,
            "has_staff": lambda: not on_phone and is_resident(link.patient),
        }

    return render_live(request, Door(audience), "today", build)


@screen_view
@require_GET
def screen_today(request: Request, link: Link) -> HttpResponseBase:
    return _page(request, link, on_phone=False)


@screen_view
@require_GET
def screen_phone(request: Request, link: Link) -> HttpResponseBase:
    return _page(request, link, on_phone=True)


@screen_view
@require_POST
def screen_done(request: Request, link: Link) -> HttpResponseBase:
    try:
        at = datetime.fromtimestamp(int(request.POST.get("at", "")) / 1000, UTC)
    except (ValueError, OverflowError, OSError):
        at = timezone.now()
    reminder_acknowledge(patient=link.patient, key=request.POST.get("key", ""), at=at)
    return HttpResponse(status=204)


@screen_view
@require_POST
def screen_subscribe(request: Request, link: Link) -> HttpResponseBase:
    subscription_save(link=link, details=request.POST.get("subscription", ""))
    return HttpResponse(status=204)


@screen_view
@require_GET
def screen_manifest(request: Request, link: Link) -> HttpResponseBase:
    icon = {"src": static("img/reminders.png"), "sizes": "512x512", "type": "image/png", "purpose": "any maskable"}
    colours = {"background_color": "#faf6ef", "theme_color": "#faf6ef"}
    manifest = {
        "name": _("Today"),
        "start_url": reverse("reminiscence:screen_phone"),
        "scope": "/s/",
        "display": "standalone",
    }
    return JsonResponse({**manifest, **colours, "icons": [icon]}, content_type="application/manifest+json")


@public_view
@require_GET
def worker(request: Request) -> HttpResponseBase:
    """A service worker rules only the addresses below its own, so it cannot be a static file."""
    pages = [reverse("reminiscence:screen_today"), reverse("reminiscence:screen_phone")]
    context = {
        "pages": json.dumps(pages),
        "kept": json.dumps([*pages, *map(static, ALSO_KEPT)]),
        "phone_page": pages[1],
    }
    return render(request, "reminiscence/screen/worker.js", context, content_type="text/javascript")
