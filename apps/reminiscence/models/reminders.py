from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.core.fields import EncryptedTextField
from apps.core.models import Singleton
from apps.ingestion.models import Calendar
from apps.media.models import Media
from apps.patients.models import Link, PatientRow, Person
from apps.reminiscence.algorithms import fitting
from apps.routines.models import Routine


class Trigger(models.TextChoices):
    AT_TIME = fitting.AT_TIME, _("At a time")
    AT_HOME = fitting.AT_HOME, _("While at home")
    BEFORE_OUTING = fitting.BEFORE_OUTING, _("Before a usual outing")
    COMING_BACK = fitting.COMING_BACK, _("On coming back")


class Reminder(PatientRow):
    text = models.CharField(max_length=140)
    trigger = models.CharField(max_length=14, choices=Trigger, default=Trigger.AT_TIME)
    # Once on this day, or else on these weekdays (Monday is 0), or else daily. A routine brings its own days and time.
    day = models.DateField(null=True, blank=True)
    weekdays = models.JSONField(default=list, blank=True)
    start = models.TimeField(null=True, blank=True)
    end = models.TimeField(null=True, blank=True)
    routine = models.ForeignKey(Routine, models.CASCADE, null=True, blank=True, related_name="+")
    important = models.BooleanField(default=False)
    sender = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    channel_ref = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["start", "created_at"]


class Step(PatientRow):
    reminder = models.ForeignKey(Reminder, models.CASCADE, related_name="steps")
    position = models.PositiveSmallIntegerField()
    text = models.CharField(max_length=140)
    picture = models.ForeignKey(Media, models.SET_NULL, null=True, related_name="reminder_steps")

    class Meta:
        ordering = ["position"]


class Acknowledgement(PatientRow):
    """Someone tapped Done. That is all it shows."""

    key = models.CharField(max_length=80)
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "key"], name="one_acknowledgement")]


class AllowedSender(PatientRow):
    person = models.OneToOneField(Person, models.CASCADE, related_name="allowed_sender")


class ShownCalendar(PatientRow):
    """A calendar may hold what the person should not read alone, so a carer chooses each one."""

    calendar = models.OneToOneField(Calendar, models.CASCADE, related_name="shown")


class PushSettings(Singleton):
    enabled = models.BooleanField(default=False)
    contact = models.EmailField(blank=True)
    public_key = models.CharField(max_length=100, blank=True)
    private_key = EncryptedTextField(blank=True)


class PushSubscription(PatientRow):
    link = models.ForeignKey(Link, models.CASCADE, related_name="+")
    endpoint_sha256 = models.CharField(max_length=64, db_index=True)
    # The browser's subscription as JSON. Whoever holds it can recognise that phone.
    details = EncryptedTextField()
    sent_keys = models.JSONField(default=list)
    not_before = models.DateTimeField(null=True)
    problem = models.CharField(max_length=200, blank=True)
