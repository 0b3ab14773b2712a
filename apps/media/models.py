from django.db import models

from apps.core.dates import Precision, When
from apps.patients.models import Level, PatientRow, Person


class Media(PatientRow):
    class Kind(models.TextChoices):
        PHOTO = "photo"
        VIDEO = "video"
        AUDIO = "audio"

    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PHOTO)
    sha256 = models.CharField(max_length=64)
    file = models.FileField(max_length=300)
    name = models.CharField(max_length=255, blank=True)
    content_type = models.CharField(max_length=60)
    size_bytes = models.BigIntegerField(default=0)
    width = models.PositiveIntegerField(null=True)
    height = models.PositiveIntegerField(null=True)
    duration_s = models.FloatField(null=True)
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    zone = models.CharField(max_length=64)
    contributor = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")

    # What the file said.
    detected_start = models.DateTimeField(null=True)
    detected_end = models.DateTimeField(null=True)
    detected_precision = models.CharField(max_length=8, choices=Precision, default=Precision.UNKNOWN)
    detected_title = models.TextField(blank=True)

    # The above with claims folded over it. Only the fold writes these once the row exists.
    start = models.DateTimeField(null=True)
    end = models.DateTimeField(null=True)
    precision = models.CharField(max_length=8, choices=Precision, default=Precision.UNKNOWN)
    title = models.TextField(blank=True)
    rotation = models.PositiveSmallIntegerField(default=0)
    people = models.ManyToManyField(Person, related_name="media")
    visibility = models.CharField(max_length=8, choices=Level, default=Level.SHOW)
    share = models.BooleanField(null=True)
    # Chosen by a carer for its own sake, so it may be shown without an event.
    is_confirmed = models.BooleanField(default=False)
    is_held = models.BooleanField(default=False)
    is_removed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "sha256"], name="one_copy_of_a_file")]
        indexes = [models.Index(fields=["patient", "start"])]

    @property
    def when(self) -> When:
        return When(self.start, self.end, self.precision)
