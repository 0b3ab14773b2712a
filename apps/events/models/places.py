from django.db import models

from apps.ontology.place_types import HOME
from apps.patients.models import Level, PatientRow


class Place(PatientRow):
    # Derived. A place that was only ever named has no position.
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    radius_m = models.FloatField(default=50)
    detected_home = models.BooleanField(default=False)
    reported_name = models.CharField(max_length=200, blank=True)  # by Google, or in a post
    # Carers see a guess as a guess; nobody else sees it as the place's name.
    guess_name = models.CharField(max_length=200, blank=True)
    guess_type = models.CharField(max_length=40, blank=True)
    # A clinic is a likely runner-up, or the look-up is still to come.
    may_be_sensitive = models.BooleanField(default=False)

    # Folded from claims.
    name = models.CharField(max_length=200, blank=True)
    type = models.CharField(max_length=40, blank=True)
    visibility = models.CharField(max_length=8, choices=Level, default=Level.SHOW)
    # It may be sensitive, and no carer has decided about it.
    is_held = models.BooleanField(default=False)
    # When it was given a sensitive name. What carers decided about its visits before then, they decided blind.
    held_since = models.DateTimeField(null=True)
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="merged")

    @property
    def is_home(self) -> bool:
        return self.type == HOME
