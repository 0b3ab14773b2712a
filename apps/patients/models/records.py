from django.db import models
from django.utils import timezone

from apps.patients.models.accounts import User
from apps.patients.models.patients import PatientRow, Person


class Notice(PatientRow):
    """Something that carers should hear of, once for each episode."""

    kind = models.CharField(max_length=30)
    episode = models.CharField(max_length=120)
    title = models.CharField(max_length=200)
    text = models.TextField(blank=True)
    path = models.CharField(max_length=300, blank=True)
    evidence = models.JSONField(default=dict)
    happened_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)
    was_fine = models.BooleanField(default=False)

    class Meta:
        ordering = ["-happened_at"]
        constraints = [models.UniqueConstraint(fields=["patient", "kind", "episode"], name="one_notice_an_episode")]


class AuditEntry(PatientRow):
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    actor = models.CharField(max_length=120)
    changed = models.BooleanField()
    route = models.CharField(max_length=100)
    # The route's arguments, without any secret, and the form's action where that tells deeds apart.
    subject = models.JSONField(default=dict)

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["patient", "-created_at"])]
