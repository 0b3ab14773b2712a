from dataclasses import fields

from django.db import models

from apps.core.dates import Precision
from apps.events.algorithms.personal import PersonalModel
from apps.events.algorithms.stays import Settings, Stay
from apps.events.models.events import Origin, TripMode
from apps.events.models.places import Place
from apps.patients.models import Patient, PatientRow

STAY_FIELDS = [field.name for field in fields(Stay)]


class Sighting(PatientRow):
    """What the observations alone say happened. Events follow sightings; nobody can make a claim about one."""

    source = models.CharField(max_length=6, choices=Origin)
    key = models.CharField(max_length=32, blank=True)  # of a post
    start_s = models.FloatField()
    end_s = models.FloatField()
    precision = models.CharField(max_length=8, choices=Precision, default=Precision.TIME)
    zone = models.CharField(max_length=64)
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    radius_m = models.FloatField(default=50)

    # The rest of a `Stay`, as the default detector gave it.
    accuracy_m = models.FloatField(default=0)
    inferred_s = models.FloatField(default=0)
    frozen = models.FloatField(default=0)
    ongoing = models.BooleanField(default=False)
    errand = models.BooleanField(default=False)
    confidence = models.FloatField(null=True)

    # A stop that makes no event is kept for the personal model to learn from.
    is_overlooked = models.BooleanField(default=False)
    personal_confidence = models.FloatField(null=True)
    is_visit = models.BooleanField(default=False)
    reported_name = models.CharField(max_length=200, blank=True)
    reported_home = models.BooleanField(default=False)
    trip_start_s = models.FloatField(null=True)
    trip_distance_m = models.FloatField(null=True)
    trip_mode = models.CharField(max_length=8, choices=TripMode, blank=True)

    media_ids = models.JSONField(default=list)
    people_ids = models.JSONField(default=list)
    text = models.TextField(blank=True)
    has_post = models.BooleanField(default=False)

    place = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="+")
    at_home = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["patient", "start_s"]), models.Index(fields=["patient", "end_s"])]

    @property
    def is_stay(self) -> bool:
        return self.source in (Origin.STAY, Origin.VISIT)


class Detection(PatientRow):
    """How events are detected for one person: what a carer chose, and what was learned."""

    shortest_s = models.PositiveIntegerField(default=300)
    eagerness = models.FloatField(default=0)
    learns = models.BooleanField(default=True)
    learned = models.JSONField(default=dict)
    decision_count = models.PositiveIntegerField(default=0)
    photo_weights = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient"], name="one_detection_per_patient")]

    @classmethod
    def of(cls, patient: Patient) -> "Detection":
        return cls.objects.filter(patient=patient).first() or cls(patient=patient)

    @property
    def settings(self) -> Settings:
        return Settings(self.shortest_s, self.eagerness)

    @property
    def personal_model(self) -> PersonalModel | None:
        return PersonalModel(**self.learned) if self.learned and self.learns else None
