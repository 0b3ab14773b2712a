"""A tablet that goes from resident to resident."""

from django.db import transaction

from apps.patients.links import link_open, link_revoke, screen_link_create
from apps.patients.models import Link, Patient

LABEL = "Shared tablet"


def is_resident(patient: Patient) -> bool:
    """Not every care home has units, but a family looks after a couple at most."""
    return bool(patient.unit) or Patient.objects.filter(is_demo=False)[2:].exists()


@transaction.atomic
def tablet_hand_over(*, patient: Patient, held_token: str) -> Link:
    """The link that the tablet held stops working, so that no page left in its history opens."""
    held = link_open(held_token, screen=True)
    if held and held.label == LABEL:
        link_revoke(link=held)
    return screen_link_create(patient=patient, label=LABEL)
