from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.patients.models import PatientRow, User


class Session(PatientRow):
    """It keeps only the keys of its cards. Their content is looked up, through visibility, each time it is shown."""

    class Mood(models.TextChoices):
        HAPPY = "happy", _("Happy")
        CALM = "calm", _("Calm")
        TIRED = "tired", _("Tired")
        UNSETTLED = "unsettled", _("Unsettled")

    class Engagement(models.TextChoices):
        TALKED = "talked", _("Talked")
        LOOKED = "looked", _("Looked and listened")
        DECLINED = "declined", _("Preferred not to")

    choice = models.CharField(max_length=60)
    cards = models.JSONField(default=list)
    with_company = models.BooleanField(default=False)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # False until a card has been turned or a note made, so that a stray tap is not a session.
    took_place = models.BooleanField(default=False)
    mood = models.CharField(max_length=10, choices=Mood, blank=True)
    engagement = models.CharField(max_length=10, choices=Engagement, blank=True)
    note = models.TextField(max_length=2000, blank=True)

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["patient", "-created_at"])]


class Response(models.TextChoices):
    ENJOYED = "enjoyed", _("Enjoyed")
    SKIPPED = "skipped", _("Skipped")
    UNSETTLED = "unsettled", _("Unsettled")


class Showing(PatientRow):
    session = models.ForeignKey(Session, models.CASCADE, related_name="showings")
    card = models.CharField(max_length=60)
    response = models.CharField(max_length=10, choices=Response, blank=True)
    rests_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "card"], name="one_showing_a_session")]
        indexes = [
            models.Index(fields=["patient", "created_at"]),
            models.Index(fields=["patient", "rests_until"]),
            models.Index(fields=["patient", "response"]),
        ]
