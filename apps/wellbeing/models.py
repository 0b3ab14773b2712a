from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.core.storage import patient_folder
from apps.patients.models import Notice, PatientRow


class Worn(models.TextChoices):
    WAIST = "waist", _("At the waist")
    WRIST = "wrist", _("On the wrist")


class Route(PatientRow):
    """A way that a carer says the person knows."""

    name = models.CharField(max_length=100)
    lines = models.JSONField()  # lists of [lat, lon]
    length_m = models.FloatField()
    # Set if it was made by calling this walk fine.
    walk = models.OneToOneField("UnusualWalk", models.SET_NULL, null=True, related_name="route")

    class Meta:
        ordering = ["-created_at", "id"]


class KnownWays(PatientRow):
    """Derived from the routes and the recent trips."""

    points = models.BinaryField(default=b"")
    days_with_trips = models.PositiveIntegerField(default=0)
    is_ready = models.BooleanField(default=False)
    # Digests of what was last learned from, looked through and watched, so that unchanged data is not read again.
    learned_from = models.CharField(max_length=64, blank=True)
    checked_days = models.JSONField(default=dict)
    watched_fixes = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient"], name="one_set_of_known_ways")]


class UnusualWalk(PatientRow):
    """One episode. Its id is also the action id of the holds that it puts on the diary."""

    class Kind(models.TextChoices):
        OFF_ROUTE = "off_route", _("Walked away from the familiar routes")
        CIRCLING = "circling", _("Walked round in circles")

    kind = models.CharField(max_length=10, choices=Kind)
    start = models.DateTimeField()
    end = models.DateTimeField()
    lat = models.FloatField()
    lon = models.FloatField()
    was_fine = models.BooleanField(default=False)
    notice = models.ForeignKey(Notice, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-start", "id"]
        indexes = [models.Index(fields=["patient", "-start"])]


def upload_path(upload: Any, _name: str) -> str:
    return f"{patient_folder(upload.patient_id)}/motion/{upload.id}"


class MotionUpload(PatientRow):
    class State(models.TextChoices):
        WAITING = "waiting"
        NEEDS_START = "needs_start"
        DONE = "done"
        FAILED = "failed"

    name = models.CharField(max_length=200)
    file = models.FileField(upload_to=upload_path, max_length=200, blank=True)  # Deleted once it has been read.
    worn = models.CharField(max_length=5, choices=Worn)
    start = models.DateTimeField(null=True)
    state = models.CharField(max_length=12, choices=State, default=State.WAITING)
    problem = models.TextField(blank=True)
    kept_s = models.PositiveIntegerField(default=0)
    skipped_rows = models.PositiveIntegerField(default=0)
    lost_packets = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-created_at", "id"]


class MotionBatch(PatientRow):
    """Samples from a sensor. They are kept only while the batches around them need them as context."""

    source = models.CharField(max_length=60)
    worn = models.CharField(max_length=5, choices=Worn)
    start_s = models.FloatField()
    end_s = models.FloatField()
    samples = models.BinaryField()  # little-endian doubles: time, x, y, z
    is_read = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["patient", "is_read", "start_s"])]


class MotionDay(PatientRow):
    """What one source showed in each second of a UTC day."""

    day = models.DateField()
    source = models.CharField(max_length=60)
    upload = models.ForeignKey(MotionUpload, models.CASCADE, null=True, related_name="days")
    codes = models.BinaryField()  # zlib; a byte a second
    frame = models.JSONField(null=True)  # How the device was last turned.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "day", "source"], name="one_motion_day_a_source")]


class ActivityDay(PatientRow):
    """Derived: a local day, from all sources."""

    day = models.DateField()
    worn_s = models.PositiveIntegerField()
    active_s = models.PositiveIntegerField()
    sitting_s = models.PositiveIntegerField()
    long_spells = models.JSONField(default=list)  # [start, end] in Unix time

    class Meta:
        ordering = ["-day"]
        constraints = [models.UniqueConstraint(fields=["patient", "day"], name="one_activity_day")]


class ActivityGoal(PatientRow):
    minutes_a_day = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient"], name="one_activity_goal")]


class PossibleFall(PatientRow):
    at = models.DateTimeField()
    source = models.CharField(max_length=60)
    upload = models.ForeignKey(MotionUpload, models.CASCADE, null=True, related_name="falls")
    strength = models.FloatField()
    still_after = models.BooleanField(default=False)
    notice = models.ForeignKey(Notice, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-at", "id"]
        indexes = [models.Index(fields=["patient", "-at"])]


class BatteryForecast(PatientRow):
    made_at = models.DateTimeField()
    days = models.PositiveSmallIntegerField(default=0)
    choices = models.JSONField(default=dict)  # Empty until the trace has been detailed enough.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient"], name="one_battery_forecast")]
