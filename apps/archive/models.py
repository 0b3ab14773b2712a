from django.db import models

from apps.core.models import Row, Singleton
from apps.patients.models import PatientRow, User


class BackupSchedule(Singleton):
    is_on = models.BooleanField(default=True)


class Export(PatientRow):
    """A patient's archive: being made until it has a file."""

    file = models.FileField(max_length=300, blank=True)
    size_bytes = models.BigIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(default=0)


class Transfer(Row):
    """An archive from another installation, on its way in."""

    file = models.FileField(max_length=300)
    carer = models.ForeignKey(User, models.CASCADE, related_name="+")
    problem = models.TextField(blank=True)
