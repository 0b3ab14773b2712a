"""Where the person lives now. After a move the diary holds several homes, and the profile may still pin the old one."""

from apps.events.models import Event, Place
from apps.ontology.place_types import HOME
from apps.patients.models import Patient


def present_home(patient: Patient) -> Place | None:
    """The place of the latest time at home."""
    at_home = Event.objects.active().filter(patient=patient, is_background=True, start__isnull=False)
    return Place.objects.filter(id__in=at_home.order_by("-start").values("place")[:1]).first()


def home_position(patient: Patient) -> tuple[float, float] | None:
    """Until the diary holds time at home, it is the profile's pin, else a place that was called home."""
    home = present_home(patient)
    if home is None or home.lat is None:
        if patient.home_lat is not None and patient.home_lon is not None:
            return patient.home_lat, patient.home_lon
        called_home = Place.objects.filter(patient=patient, type=HOME, merged_into=None, lat__isnull=False)
        home = called_home.order_by("-created_at").first()
    return (home.lat, home.lon) if home and home.lat is not None and home.lon is not None else None
