from functools import cache
from typing import Any

from django.http import HttpRequest
from django.utils.html import escape

from apps.core.navigation import SEVERAL
from apps.patients.access import patients_of
from apps.patients.consent import consents
from apps.patients.models import Patient, User
from apps.patients.notices import open_notices

MOST_IN_MENU = 8


def page_context(request: HttpRequest) -> dict[str, Any]:
    """Whatever needs a query is a function, which only the templates that show it call."""
    user, site, link, patient = (getattr(request, name, None) for name in ("user", "site", "link", "patient"))

    @cache
    def patients() -> list[Patient]:
        if link or not isinstance(user, User):
            return []
        return list(patients_of(user).order_by("is_demo", "name", "id")[:MOST_IN_MENU])

    @cache
    def navigation_facts() -> set[str]:
        purposes = set(consents(patient).values_list("purpose", flat=True)) if patient else set()
        return purposes | ({SEVERAL} if sum(not one.is_demo for one in patients()) > 1 else set())

    return {
        "patient": patient,
        "navigation_facts": navigation_facts,
        "has_notices": lambda: bool(patient and open_notices(patient).exists()),
        "link": link,
        "patients": patients,
        # Leaflet takes the credit as HTML.
        "tiles": {"url": site.tiles_url, "attribution": escape(site.tiles_attribution)}
        if site and site.tiles_url
        else None,
    }
