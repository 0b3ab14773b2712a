from typing import Any

from django.http import HttpRequest
from django.utils.html import escape

from apps.patients.access import patients_of
from apps.patients.models import User


def page_context(request: HttpRequest) -> dict[str, Any]:
    user, site, link = (getattr(request, name, None) for name in ("user", "site", "link"))
    return {
        "patient": getattr(request, "patient", None),
        "link": link,
        # Called only by templates that list them, which spares the others a session look-up.
        "patients": lambda: patients_of(user) if isinstance(user, User) and link is None else [],
        # Leaflet takes the credit as HTML.
        "tiles": {"url": site.tiles_url, "attribution": escape(site.tiles_attribution)}
        if site and site.tiles_url
        else None,
    }
