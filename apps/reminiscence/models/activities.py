import uuid
from datetime import date

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.events.models import Event
from apps.media.models import Media
from apps.patients.models import PatientRow, Person


class Activity(PatientRow):
    """Something planned. Entered for several residents, each gets a row that says nothing of the others."""

    class Kind(models.TextChoices):
        VISIT = "visit", _("A visit")
        ACTIVITY = "activity", _("An activity")
        OUTING = "outing", _("An outing")

    group = models.UUIDField(default=uuid.uuid4, db_index=True)
    kind = models.CharField(max_length=8, choices=Kind)
    title = models.CharField(max_length=140, blank=True)
    place_name = models.CharField(max_length=200, blank=True)
    visitor = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    day = models.DateField()
    time = models.TimeField(null=True)
    weekly = models.BooleanField(default=False)

    class Meta:
        ordering = ["time", "created_at"]

    @property
    def name(self) -> str:
        return self.title or str(_("A visit from %(name)s") % {"name": self.visitor})

    def is_on(self, day: date) -> bool:
        return day == self.day or (self.weekly and day > self.day and day.weekday() == self.day.weekday())


class Attendance(PatientRow):
    """A plan becomes an event only when someone says that the person took part. With no event, they did not."""

    activity = models.ForeignKey(Activity, models.SET_NULL, null=True, related_name="attendances")
    day = models.DateField()
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["activity", "day"], name="one_attendance_a_day")]


class GroupPhoto(PatientRow):
    """One resident's copy of a photo of several. Visibility keeps it from families unless all of them consent."""

    media = models.ForeignKey(Media, models.CASCADE, null=True, related_name="group_photos")
    group = models.UUIDField(db_index=True)
    # Counted at the start, so that erasing a resident does not pass for their consent.
    tagged = models.PositiveSmallIntegerField()
