"""What files and phones reported. Each import keeps its own copy; reading removes the repeats."""

from django.db import models

from apps.ingestion.models.imports import Import
from apps.media.models import Media
from apps.patients.models import PatientRow, Person


class TrackDay(PatientRow):
    """One source's fixes of one UTC day, packed by `algorithms.packing`."""

    day = models.DateField()
    source = models.CharField(max_length=100)
    origin = models.ForeignKey(Import, models.CASCADE, null=True, related_name="track_days")
    count = models.PositiveIntegerField()
    roaming_m = models.FloatField()
    data = models.BinaryField()
    spans = models.BinaryField()  # when the source was reporting

    class Meta:
        indexes = [models.Index(fields=["patient", "day"])]
        constraints = [
            models.UniqueConstraint(fields=["origin", "day", "source"], name="one_imported_day"),
            models.UniqueConstraint(
                fields=["patient", "day", "source"], condition=models.Q(origin=None), name="one_live_day"
            ),
        ]


class Visit(PatientRow):
    """A stay as Google detected it."""

    origin = models.ForeignKey(Import, models.CASCADE, related_name="visits")
    start = models.DateTimeField()
    end = models.DateTimeField()
    lat = models.FloatField()
    lon = models.FloatField()
    name = models.CharField(max_length=200, blank=True)
    address = models.CharField(max_length=200, blank=True)
    place_key = models.CharField(max_length=200, blank=True)
    label = models.CharField(max_length=4, blank=True)  # "home", "work" or nothing
    level = models.PositiveSmallIntegerField(default=0)  # Above 0, it overlaps another visit.

    class Meta:
        indexes = [models.Index(fields=["patient", "end"])]


class Post(PatientRow):
    """A Facebook post, which becomes a past event."""

    origin = models.ForeignKey(Import, models.CASCADE, related_name="posts")
    key = models.CharField(max_length=32)  # the same in every archive that holds the post
    at = models.DateTimeField()
    text = models.TextField(blank=True)
    place_name = models.CharField(max_length=200, blank=True)
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    people = models.ManyToManyField(Person, related_name="+")
    media = models.ManyToManyField(Media, related_name="posts")

    class Meta:
        indexes = [models.Index(fields=["patient", "at"])]


class Exchange(PatientRow):
    """That there was a call or a message with a listed person, and nothing of what was said."""

    class Kind(models.TextChoices):
        CALL = "call"
        MESSAGE = "message"

    origin = models.ForeignKey(Import, models.CASCADE, related_name="exchanges")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    at = models.DateTimeField()
    kind = models.CharField(max_length=8, choices=Kind)

    class Meta:
        indexes = [models.Index(fields=["patient", "at"])]


class Change(PatientRow):
    """A span whose observations have changed. Detection deletes the row once it has dealt with it."""

    start = models.DateTimeField()
    end = models.DateTimeField()
