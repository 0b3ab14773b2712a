from typing import Any

from django.http import HttpRequest
from django.utils.html import escape

from apps.core.navigation import SEVERAL
from apps.patients.access import patients_of
from apps.patients.consent import consents
from apps.patients.models import User
from apps.patients.notices import open_notices


def _navigation_facts(user: Any, patient: Any) -> set[str]:
    purposes = set(consents(patient).values_list("purpose", flat=True)) if patient else set()
    return purposes | ({SEVERAL} if patients_of(user).filter(is_demo=False).count() > 1 else set())


def page_context(request: HttpRequest) -> dict[str, Any]:
    user, site, link, patient = (getattr(request, name, None) for name in ("user", "site", "link", "patient"))
    return {
        "patient": patient,
        "navigation_facts": lambda: _navigation_facts(user, patient),
        "has_notices": lambda: bool(patient and open_notices(patient).exists()),
        "link": link,
        # Called only by templates that list them, which spares the others a session look-up.
        "patients": lambda: patients_of(user) if isinstance(user, User) and link is None else [],
        # Leaflet takes the credit as HTML.
        "tiles": {"url": site.tiles_url, "attribution": escape(site.tiles_attribution)}
        if site and site.tiles_url
        else None,
    }
