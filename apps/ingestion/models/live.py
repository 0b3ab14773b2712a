from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.core.tokens import token_for
from apps.media.models import Media
from apps.patients.models import PatientRow


class Device(PatientRow):
    """Something that sends by itself. Its secret can only ever add data."""

    class Kind(models.TextChoices):
        OWNTRACKS = "owntracks", "OwnTracks"
        OVERLAND = "overland", "Overland"
        TRACCAR = "traccar", "Traccar Client"
        GPSLOGGER = "gpslogger", "GPSLogger"
        SENSOR = "sensor", _("Motion sensor")
        PHOTOS = "photos", _("Photo sender")
        FOLDER = "folder", _("Watched folder")

    class Problem(models.TextChoices):
        ENCRYPTED = "encrypted", _("Its messages are encrypted and cannot be read. Clear the app’s encryption key.")
        UNUSABLE = "unusable", _("Its last position had no usable time or place. Check the phone’s date and time.")
        TOO_LARGE = "too_large", _("Its last message was too large to read. Choose a smaller batch size in the app.")
        NO_FOLDER = "no_folder", _("The folder cannot be read. Check that it exists and that its disk is connected.")

    TRACKERS = (Kind.OWNTRACKS, Kind.OVERLAND, Kind.TRACCAR, Kind.GPSLOGGER)

    kind = models.CharField(max_length=12, choices=Kind)
    label = models.CharField(max_length=100, blank=True)
    revoked_at = models.DateTimeField(null=True)
    last_seen_at = models.DateTimeField(null=True)
    last_fix_at = models.DateTimeField(null=True)
    problem = models.CharField(max_length=12, choices=Problem, blank=True)
    quiet_after_h = models.PositiveSmallIntegerField(default=12)  # 0 for never
    battery_percent = models.PositiveSmallIntegerField(null=True)
    battery_at = models.DateTimeField(null=True)
    battery_low_since = models.DateTimeField(null=True)
    # A battery plan, and what following it needs: the latest fix, kept only while there is a plan, and the last reply.
    pace = models.JSONField(null=True)
    pace_fix = models.JSONField(null=True)
    pace_sent = models.JSONField(null=True)
    folder = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["created_at"]

    @property
    def name(self) -> str:
        return self.label or self.get_kind_display()

    @property
    def secret(self) -> str:
        return token_for("device", self.id)

    @property
    def is_tracker(self) -> bool:
        return self.kind in self.TRACKERS


class Delivery(PatientRow):
    """Fixes that a phone has been told are safe, on their way into the stored track."""

    device = models.ForeignKey(Device, models.CASCADE, related_name="deliveries")
    columns = models.JSONField()  # as in Fixes, with 0 for an unknown accuracy


class Arrival(PatientRow):
    """A file that a device or a watched folder brought, or that was refused."""

    device = models.ForeignKey(Device, models.CASCADE, related_name="arrivals")
    key = models.CharField(max_length=64)  # changes whenever the file does
    name = models.CharField(max_length=255)
    media = models.ForeignKey(Media, models.SET_NULL, null=True, related_name="arrivals")
    problem = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["device", "key"], name="one_arrival_of_a_file")]
