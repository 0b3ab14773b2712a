from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.core.dates import Precision, When
from apps.events.models.places import Place
from apps.events.reasons import event_reason
from apps.media.models import Media
from apps.patients.models import Level, PatientRow, Person


class Origin(models.TextChoices):
    STAY = "stay"
    VISIT = "visit"
    PHOTOS = "photos"
    POST = "post"


class TripMode(models.TextChoices):
    WALK = "walk", _("On foot")
    VEHICLE = "vehicle", _("By vehicle")


class State(models.TextChoices):
    ACTIVE = "active"
    DELETED = "deleted"
    MERGED = "merged"
    # Neither observed nor vouched for: an offer that awaits review, or an addition that was undone.
    UNFOUNDED = "unfounded"


class EventQuerySet(models.QuerySet["Event"]):
    def active(self) -> "EventQuerySet":
        return self.filter(state=State.ACTIVE)

    def listed(self) -> "EventQuerySet":
        """What the diary lists: time at home is left out."""
        return self.active().filter(is_background=False)


class Event(PatientRow):
    # What was observed. An event that someone entered has no origins and none of these.
    origins = models.JSONField(default=list)
    detected_start = models.DateTimeField(null=True)
    detected_end = models.DateTimeField(null=True)
    detected_precision = models.CharField(max_length=8, choices=Precision, default=Precision.TIME)
    detected_lat = models.FloatField(null=True)
    detected_lon = models.FloatField(null=True)
    detected_place = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="detected_events")
    detected_title = models.CharField(max_length=200, blank=True)
    detected_text = models.TextField(blank=True)  # of a post
    detected_key = models.CharField(max_length=32, blank=True)  # of a post
    detected_media_ids = models.JSONField(default=list)
    detected_people_ids = models.JSONField(default=list)
    detected_background = models.BooleanField(default=False)
    detected_ongoing = models.BooleanField(default=False)
    inferred_s = models.FloatField(default=0)
    confidence = models.FloatField(null=True)
    is_personal = models.BooleanField(default=False)  # The confidence is that of the personal model.
    # False from detection until the checks for a sensitive place and a lost outing have seen it.
    is_screened = models.BooleanField(default=True)
    # The trip that led here, from the end of the stay before.
    trip_start = models.DateTimeField(null=True)
    trip_distance_m = models.FloatField(null=True)
    trip_mode = models.CharField(max_length=8, choices=TripMode, blank=True)
    zone = models.CharField(max_length=64)

    # The above with claims folded over it. Only the fold writes these.
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="merged")
    start = models.DateTimeField(null=True)
    end = models.DateTimeField(null=True)
    precision = models.CharField(max_length=8, choices=Precision, default=Precision.UNKNOWN)
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    place = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="events")
    title = models.CharField(max_length=200, blank=True)
    people = models.ManyToManyField(Person, related_name="events")
    media = models.ManyToManyField(Media, related_name="events")
    is_confirmed = models.BooleanField(default=False)
    is_background = models.BooleanField(default=False)
    is_ongoing = models.BooleanField(default=False)
    # It may be sensitive, and waits for a carer's decision.
    is_held = models.BooleanField(default=False)
    # None leaves it to the patient's choice of automatic sharing.
    share = models.BooleanField(null=True)
    visibility = models.CharField(max_length=8, choices=Level, default=Level.SHOW)

    objects = EventQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["patient", "start"]),
            models.Index(fields=["patient", "end"]),
            models.Index(fields=["patient", "detected_end"]),
            models.Index(fields=["patient"], condition=models.Q(is_screened=False), name="events_to_screen"),
        ]

    @property
    def when(self) -> When:
        return When(self.start, self.end, self.precision)

    @property
    def reason(self) -> str:
        """Why it is in the diary, in plain words, for carers."""
        return event_reason(self)
