"""What a new admin has not yet turned on, offered on the overview so that nobody misses it."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.addresses import base_url, reach_of
from apps.core.models import Site
from apps.events.models.gazetteer import Extract, Lookups
from apps.patients.models import Patient, User

# Leaving something off is a choice too, so the offers end by themselves.
OFFERED_FOR = timedelta(days=14)


@dataclass(frozen=True)
class Offer:
    url_name: str
    icon: str
    title: str
    text: str


def setup_offers(user: User, patient: Patient, site: Site) -> list[Offer]:
    if not user.is_admin or patient.is_demo or patient.memorial or timezone.now() - patient.created_at > OFFERED_FOR:
        return []
    offers = []
    if not site.network_address and reach_of(base_url()) == "computer":
        text = _("So that a tablet, a phone and the family can reach this.")
        offers.append(Offer("patients:connect", "wifi", _("Connect other devices"), text))
    if not (Lookups.load().overpass_on or Extract.objects.exists()):
        text = _("From a map file that stays here, or looked up online.")
        offers.append(Offer("events:place_names", "map-pin", _("Have place names suggested"), text))
    if not site.tiles_url:
        text = _("Maps work without them. See first what it reveals.")
        offers.append(Offer("patients:admin_map", "map", _("Show streets on maps"), text))
    return offers
