from django.db import models

from apps.core.fields import EncryptedTextField
from apps.ingestion.models.imports import Import
from apps.patients.models import PatientRow


class Calendar(PatientRow):
    """An imported file or a subscription. Its text is kept so that repeating entries go on repeating."""

    origin = models.ForeignKey(Import, models.CASCADE, null=True, related_name="calendars")
    name = models.CharField(max_length=100)
    url = EncryptedTextField(blank=True)  # Whoever has it can read the whole calendar.
    text = models.TextField(blank=True)
    refreshed_at = models.DateTimeField(null=True)
    error = models.CharField(max_length=300, blank=True)

    class Meta:
        ordering = ["name", "id"]


class Plan(PatientRow):
    """One occurrence of a calendar entry: an intention, not proof that anyone went."""

    calendar = models.ForeignKey(Calendar, models.CASCADE, related_name="plans")
    key = models.CharField(max_length=32)  # the same in every copy, and after a move
    start = models.DateTimeField()
    end = models.DateTimeField()
    all_day = models.BooleanField(default=False)
    title = models.CharField(max_length=200, blank=True)
    location = models.CharField(max_length=200, blank=True)
    attendees = models.JSONField(default=list)
    cancelled = models.BooleanField(default=False)
    revised_s = models.FloatField(default=0)

    class Meta:
        indexes = [models.Index(fields=["patient", "end"]), models.Index(fields=["patient", "key"])]
