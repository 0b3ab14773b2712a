from datetime import datetime

from django.db import transaction

from apps.patients.models import Notice, Patient
from apps.wellbeing.models import KnownWays, Route, UnusualWalk
from apps.wellbeing.routes import learning_request


@transaction.atomic
def positions_expire(patient: Patient, before: datetime) -> None:
    """What was copied from expired fixes goes with them. Held outings stay held, and carers' own routes stay."""
    walks = UnusualWalk.objects.filter(patient=patient, end__lt=before)
    Route.objects.filter(walk__in=walks).delete()
    Notice.objects.filter(id__in=walks.values("notice")).update(path="")
    walks.delete()
    if KnownWays.objects.filter(patient=patient).update(points=b"", is_ready=False, learned_from=""):
        learning_request(patient)
