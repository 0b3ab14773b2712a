from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from apps.friendsourcing.channels.telegram_pairing import pairing_change, pairing_state
from apps.patients.models import Patient, Person, User


def render_with_pairing(
    request: HttpRequest,
    template: str,
    context: dict[str, Any],
    *,
    patient: Patient | None = None,
    person: Person | None = None,
    user: User | None = None,
) -> HttpResponse:
    """A page that includes `parts/telegram.html`, for a family's group, a relative's chat or a carer's."""
    owner = {"patient": patient, "person": person, "user": user}
    if pairing_change(request.POST.get("action", ""), **owner):
        return redirect(f"{request.path}#telegram")
    return render(request, template, context | {"telegram": pairing_state(**owner)})
