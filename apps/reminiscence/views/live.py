"""What the person's pages share, whether a paired screen or a signed-in carer opened them."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponseBase, HttpResponseNotModified
from django.shortcuts import render
from django.utils import translation

from apps.core.paths import path_to
from apps.events.models import Claim
from apps.patients.models import AuditEntry, Patient
from apps.patients.visibility import Audience, Role

STALE_S = 20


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
            return path_to(f"reminiscence:{name}", self.audience.patient.id, *args)
        return path_to("media:screen_file" if name == "file" else f"reminiscence:screen_{name}", *args)


def _stamp(patient: Patient) -> str:
    """Differs as soon as anyone has changed anything. What only workers change is caught by its clock."""
    changes = (AuditEntry.objects.filter(patient=patient, changed=True), Claim.objects.filter(patient=patient))
    latest = [rows.order_by("-created_at").values_list("id", flat=True).first() for rows in changes]
    return f'"{latest[0]}.{latest[1]}.{int(time.time()) // STALE_S}"'


def render_live(request: HttpRequest, door: Door, name: str, build: Callable[[], dict[str, Any]]) -> HttpResponseBase:
    """The whole page or, when an open page asks, only its live part. Most asks cost two small queries."""
    patient = door.audience.patient
    with translation.override(patient.language):
        if "X-Live" not in request.headers:
            return render(request, f"reminiscence/screen/{name}.html", {**build(), "door": door})
        stamp = _stamp(patient)
        if request.headers.get("If-None-Match", "").removeprefix("W/") == stamp:
            response: HttpResponseBase = HttpResponseNotModified()
        else:
            response = render(request, f"reminiscence/screen/{name}_live.html", {**build(), "door": door})
    response["ETag"], response["X-Now-Ms"] = stamp, round(time.time() * 1000)
    return response
