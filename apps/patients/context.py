from typing import Any

from django.http import HttpRequest
from django.utils.html import escape

from apps.patients.access import patients_of
from apps.patients.consent import consents
from apps.patients.models import User
from apps.patients.notices import open_notices


def page_context(request: HttpRequest) -> dict[str, Any]:
    user, site, link, patient = (getattr(request, name, None) for name in ("user", "site", "link", "patient"))
    return {
        "patient": patient,
        "purposes": lambda: set(consents(patient).values_list("purpose", flat=True)) if patient else set(),
        "has_notices": lambda: bool(patient and open_notices(patient).exists()),
        "link": link,
        # Called only by templates that list them, which spares the others a session look-up.
        "patients": lambda: patients_of(user) if isinstance(user, User) and link is None else [],
        # Leaflet takes the credit as HTML.
        "tiles": {"url": site.tiles_url, "attribution": escape(site.tiles_attribution)}
        if site and site.tiles_url
        else None,
    }
