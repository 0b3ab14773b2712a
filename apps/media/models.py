from django.db import models

from apps.core.dates import Precision, When
from apps.patients.models import Level, PatientRow, Person


class Media(PatientRow):
    class Kind(models.TextChoices):
        PHOTO = "photo"
        VIDEO = "video"
        AUDIO = "audio"

    class Origin(models.TextChoices):
        CAMERA = "camera"
        UNKNOWN = "unknown"
        # The rest are no sign that the person was anywhere.
        SCAN = "scan"
        SCREENSHOT = "screenshot"
        RECEIVED = "received"
        PORTRAIT = "portrait"

    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PHOTO)
    sha256 = models.CharField(max_length=64)
    file = models.FileField(max_length=300)
    name = models.CharField(max_length=255, blank=True)
    format = models.CharField(max_length=8, default="jpeg")
    content_type = models.CharField(max_length=60)
    size_bytes = models.BigIntegerField(default=0)
    width = models.PositiveIntegerField(null=True)
    height = models.PositiveIntegerField(null=True)
    duration_s = models.FloatField(null=True)
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    zone = models.CharField(max_length=64)
    contributor = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    # It came by hand or from a device at least once, so taking an import back leaves it.
    brought_directly = models.BooleanField(default=True)
    # The background job has tried to make its copies.
    is_prepared = models.BooleanField(default=False)

    # What the file said.
    detected_start = models.DateTimeField(null=True)
    detected_end = models.DateTimeField(null=True)
    detected_precision = models.CharField(max_length=8, choices=Precision, default=Precision.UNKNOWN)
    detected_title = models.TextField(blank=True)
    origin = models.CharField(max_length=12, choices=Origin, default=Origin.UNKNOWN)
    time_source = models.CharField(max_length=8, blank=True)
    # The camera's wall clock, kept while its zone is only a guess that a track may correct.
    camera_time = models.CharField(max_length=26, blank=True)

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
        indexes = [
            models.Index(fields=["patient", "start"]),
            models.Index(fields=["patient", "detected_start"]),
            models.Index(fields=["patient", "start"], condition=models.Q(is_prepared=False), name="unprepared_media"),
            models.Index(fields=["patient"], condition=~models.Q(title=""), name="captioned_media"),
        ]

    @property
    def when(self) -> When:
        return When(self.start, self.end, self.precision)

    @property
    def when_text(self) -> str:
        return self.when.text(self.zone)


class Size(models.TextChoices):
    THUMB = "thumb"
    LARGE = "large"
    PLAY = "play"


class Copy(PatientRow):
    """A picture or recording as it is shown: upright and without tags. It can always be made again."""

    media = models.ForeignKey(Media, models.CASCADE, related_name="copies")
    size = models.CharField(max_length=8, choices=Size)
    rotation = models.PositiveSmallIntegerField()
    file = models.FileField(max_length=300)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["media", "size", "rotation"], name="one_copy_a_size")]
