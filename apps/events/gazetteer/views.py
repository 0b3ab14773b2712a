"""The admin's page for where place names come from."""

from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.events.gazetteer.maps import extract_add, extract_remove, lookups_set
from apps.events.models import Extract, Lookups, OverpassCell
from apps.patients.access import Request, admin_view


@admin_view
def sources(request: Request) -> HttpResponse:
    if request.method == "POST":
        lookups_set(overpass_on="overpass" in request.POST, wikipedia_on="wikipedia" in request.POST)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    context = {
        "extracts": Extract.objects.all(),
        "lookups": Lookups.load(),
        "waiting": OverpassCell.objects.exclude(wanted_at=None).count(),
        "overpass_host": urlsplit(settings.OVERPASS_URL).hostname,
    }
    return render(request, f"gazetteer/{'extracts' if 'HX-Request' in request.headers else 'settings'}.html", context)


@admin_view
@require_POST
def upload(request: Request) -> HttpResponse:
    if not (files := request.FILES.getlist("files")):
        raise AppError(_("Choose an extract to upload."))
    for file in files:
        extract_add(file=file)
    return redirect("events:place_names")


@admin_view
@require_POST
def remove(request: Request) -> HttpResponse:
    try:
        extract_remove(extract=get_object_or_404(Extract, id=request.POST.get("extract")))
    except ValidationError as error:
        raise Http404 from error
    messages.success(request, _("Removed. Names that people have confirmed stay."))
    return redirect("events:place_names")
