import time
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core import addresses
from apps.core.errors import AppError
from apps.core.forms import posted
from apps.core.models import Site
from apps.patients.access import Request, admin_view
from apps.patients.forms.site import OwnTilesForm, PublicAddressForm
from apps.patients.models import Consent, Patient

OPENSTREETMAP = {
    "tiles_url": "https://tile.openstreetmap.org/{z}/{x}/{y}.png",
    "tiles_attribution": "© OpenStreetMap contributors",
}
REVIEW_NOTICE = timedelta(days=14)
SERVER_FOLLOWS_S = 3


@admin_view
def admin_patients(request: Request) -> HttpResponse:
    due = Consent.objects.filter(ended_at=None, review_on__lte=timezone.localdate() + REVIEW_NOTICE)
    context = {
        "everyone": Patient.objects.order_by("unit", "name").prefetch_related("carers"),
        "reviews": due.select_related("patient").order_by("review_on", "patient__name"),
    }
    return render(request, "patients/admin_patients.html", context)


@admin_view
def admin_map(request: Request) -> HttpResponse:
    site = request.site
    is_osm = site.tiles_url == OPENSTREETMAP["tiles_url"]
    own = {} if is_osm else {"tiles_url": site.tiles_url, "tiles_attribution": site.tiles_attribution}
    form = OwnTilesForm(posted(request, "own"), initial=own)
    presets = {"osm": OPENSTREETMAP, "off": dict.fromkeys(OPENSTREETMAP, "")}
    if chosen := form.cleaned_data if form.is_valid() else presets.get(request.POST.get("action", "")):
        Site.objects.update(**chosen)
        messages.success(request, _("Maps now show streets.") if chosen["tiles_url"] else _("Streets are off."))
        return redirect("patients:admin_map")
    return render(request, "patients/admin_map.html", {"form": form, "is_osm": is_osm})


@admin_view
def connect(request: Request) -> HttpResponse:
    site, address = request.site, addresses.network_address()
    form = PublicAddressForm(posted(request, "public"), initial={"public_url": site.public_url})
    if form.is_valid():
        Site.objects.update(**form.cleaned_data)
        messages.success(request, _("Saved. New links use %(url)s.") % {"url": addresses.base_url()})
        return redirect("patients:connect")
    if posted(request, "open") or posted(request, "close"):
        if posted(request, "open") and not address:
            raise AppError(_("This computer is not on a home network. Connect it to your Wi-Fi and try again."))
        _network_set(site, address if posted(request, "open") else "")
        return redirect("patients:connect")
    context = {
        "form": form,
        "site": site,
        "is_open": bool(site.network_address) and f"//{site.network_address}:" in site.served_url,
        "has_moved": site.network_address not in ("", address),
        "fixed_url": settings.BASE_URL,
        "base_url": addresses.base_url(),
        "port": site.served_url.rpartition(":")[2] or settings.DEFAULT_PORT,
    }
    return render(request, "patients/connect.html", context)


def _network_set(site: Site, address: str) -> None:
    Site.objects.update(network_address=address)
    # The server follows within a second; waiting lets the next page show the result.
    deadline = time.monotonic() + SERVER_FOLLOWS_S
    while site.served_url and Site.load().served_url == site.served_url and time.monotonic() < deadline:
        time.sleep(0.1)
