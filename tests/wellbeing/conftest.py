import pytest

from apps.patients.consent import consent_record
from apps.patients.models import Purpose
from tests.wellbeing.signals import HOME


@pytest.fixture
def watched(patient):
    """Someone with consent for all three signals."""
    patient.home_lat, patient.home_lon = HOME
    patient.save()
    for purpose in (Purpose.ROUTES, Purpose.ACTIVITY, Purpose.FALLS):
        consent_record(patient=patient, purpose=purpose, decided_by="Artur")
    return patient
