"""What the person's pages share, whether a paired screen or a signed-in carer opened them."""

import time
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.utils.cache import get_conditional_response, set_response_etag

from apps.patients.models import Patient
from apps.patients.visibility import Audience, Role


@dataclass(frozen=True)
class Door:
    """The same pages have one set of addresses for paired screens and another for carers."""

    audience: Audience

    @classmethod
    def with_company(cls, patient: Patient) -> "Door":
        return cls(Audience(patient, Role.COMPANY))

    @property
    def has_company(self) -> bool:
        return self.audience.role == Role.COMPANY

    def url(self, name: str, *args: Any) -> str:
        if self.has_company:
            return reverse(f"reminiscence:{name}", args=[self.audience.patient.id, *args])
        return reverse("media:screen_file" if name == "file" else f"reminiscence:screen_{name}", args=args)


def render_live(request: HttpRequest, door: Door, name: str, context: dict[str, Any]) -> HttpResponseBase:
    """The whole page, or, when an open page asks, only its live part and only if that has changed."""
    context = {**context, "door": door}
    with translation.override(door.audience.patient.language):
        if "X-Live" not in request.headers:
            return render(request, f"reminiscence/screen/{name}.html", context)
        part = set_response_etag(render(request, f"reminiscence/screen/{name}_live.html", context))
    response = get_conditional_response(request, etag=part["ETag"], response=part) or part
    response["X-Now-Ms"] = round(time.time() * 1000)
    return response
