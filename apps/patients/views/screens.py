from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.patients import links
from apps.patients.access import Request, carer_view, go_back, public_view
from apps.patients.models import Link, Patient
from apps.patients.problems import link_closed


@carer_view
def screens(request: Request, patient: Patient) -> HttpResponse:
    if request.method == "POST":
        label = request.POST.get("label", "").strip()[:100]
        links.screen_link_create(patient=patient, label=label or _("A screen"))
        return redirect("patients:screens", patient.id)
    paired = links.open_links().filter(patient=patient, person=None).order_by("-created_at")
    asked = request.GET.get("code")
    rows = [
        {"link": link, "path": links.link_path(link), "url": links.link_url(link) if _needs_code(link, asked) else ""}
        for link in paired
    ]
    return render(request, "patients/screens.html", {"screens": rows})


def _needs_code(link: Link, asked: str | None) -> bool:
    """A screen that is paired has no more use for its code, which would pair any other."""
    return link.last_used_at is None or str(link.id) == asked


@carer_view
@require_POST
def screen_unpair(request: Request, patient: Patient, link_id: UUID) -> HttpResponse:
    links.link_revoke(link=get_object_or_404(Link, patient=patient, person=None, id=link_id))
    messages.success(request, _("That screen is unpaired."))
    return go_back(request)


@public_view
def screen_pair(request: Request, screen_token: str) -> HttpResponse:
    link = links.link_open(screen_token, screen=True)
    if link is None:
        return link_closed(request)
    response = redirect("reminiscence:screen_home")
    links.screen_pair(response, link)
    return response
