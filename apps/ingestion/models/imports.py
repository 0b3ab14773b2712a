from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.media.models import Media
from apps.patients.models import PatientRow, User


class Import(PatientRow):
    """Files that were added together, and can be taken back together."""

    class State(models.TextChoices):
        UPLOADING = "uploading", _("Uploading")
        WAITING = "waiting", _("Waiting to start")
        READING = "reading", _("Reading the files")
        PICTURES = "pictures", _("Adding the pictures")
        DONE = "done", _("Finished")
        TAKING_BACK = "taking_back", _("Being taken back")
        TAKEN_BACK = "taken_back", _("Taken back")

    name = models.CharField(max_length=255, blank=True)  # of the first file or folder
    file_count = models.PositiveIntegerField(default=0)
    added_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=12, choices=State, default=State.UPLOADING)
    percent = models.PositiveSmallIntegerField(default=0)  # of the work that `state` names
    active_at = models.DateTimeField(default=timezone.now)
    report = models.JSONField(default=dict)
    first_at = models.DateTimeField(null=True)
    last_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at", "id"]

    @property
    def is_busy(self) -> bool:
        return self.state not in (self.State.DONE, self.State.TAKEN_BACK)


class UploadPart(PatientRow):
    """A piece of an uploaded file, kept only until the import has read it."""

    origin = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    number = models.PositiveIntegerField()  # of the file within the import
    name = models.CharField(max_length=1000)
    file_size = models.BigIntegerField()
    offset = models.BigIntegerField()
    size = models.BigIntegerField()
    file = models.FileField(max_length=300)

    class Meta:
        ordering = ["number", "offset"]
        constraints = [models.UniqueConstraint(fields=["origin", "number", "offset"], name="one_copy_of_a_part")]


class ImportedMedia(PatientRow):
    origin = models.ForeignKey(Import, models.CASCADE, related_name="pictures")
    media = models.ForeignKey(Media, models.CASCADE, related_name="imports")
    was_new = models.BooleanField()
    people = models.JSONField(default=list)  # the names that the export tagged in it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["origin", "media"], name="one_link_per_import")]
