from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from apps.archive.erasure import patient_erase
from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.patients.models import Consent, Patient, Purpose, User
from apps.patients.services import patient_create

BUILD_JOB = "dashboard.demo"


@transaction.atomic
def demo_start(*, carers: Iterable[User]) -> Patient:
    """The demo's patient, whose diary a worker then fills. There is one demo at most."""
    patient = Patient.objects.filter(is_demo=True).first()
    if patient is None:
        patient = patient_create(
            name="Arthur",
            timezone="Europe/London",
            birth_year=1945,
            is_demo=True,
            auto_share=True,
            consent_by="Arthur",
            basis=Consent.Basis.OWN,
            purposes=(Purpose.LOCATION, Purpose.FAMILY, Purpose.ROUTES),
        )
        job_enqueue(BUILD_JOB, patient_id=patient.id)
    patient.carers.add(*carers)
    return patient


def demo_author(patient: Patient) -> User:
    """The name on the made-up carer's edits. It is no account: nobody can sign in as it."""
    nobody = {"name": "Helen", "is_active": False, "password": "!"}
    return User.objects.get_or_create(username=f"demo-{patient.id}", defaults=nobody)[0]


@transaction.atomic
def demo_remove(*, patient: Patient) -> None:
    if not patient.is_demo:
        raise AppError(_("Only the demo can be removed this way."))
    demo_author(patient).delete()
    patient_erase(patient=patient)
