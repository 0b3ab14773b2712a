from django.db import models

from apps.core.models import Row, Singleton
from apps.events.models.places import Place
from apps.patients.models import PatientRow


class Lookups(Singleton):
    """Which outside services may be asked about places."""

    overpass_on = models.BooleanField(default=False)
    wikipedia_on = models.BooleanField(default=False)
    rest_until = models.DateTimeField(null=True)
    last_error = models.CharField(max_length=200, blank=True)


class Extract(Row):
    """An uploaded piece of OpenStreetMap. The file is kept only until it has been read."""

    name = models.CharField(max_length=255)
    file = models.FileField(max_length=300, blank=True)
    place_count = models.PositiveIntegerField(default=0)
    is_ready = models.BooleanField(default=False)
    error = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["created_at"]


class ExtractCell(Row):
    extract = models.ForeignKey(Extract, models.CASCADE, related_name="cells")
    key = models.CharField(max_length=20, db_index=True)
    features = models.JSONField()


class OverpassCell(PatientRow):
    """A cached reply. It shows roughly where someone went, so it is theirs and is erased with them."""

    key = models.CharField(max_length=20, db_index=True)
    features = models.JSONField(default=list)
    fetched_at = models.DateTimeField(null=True)
    wanted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "key"], name="one_reply_a_cell")]


class PlaceRanking(PatientRow):
    """A digest of what a place's candidates were worked out from, so that unchanged places cost nothing."""

    place = models.OneToOneField(Place, models.CASCADE, related_name="ranking")
    digest = models.CharField(max_length=64)


class PlaceCandidate(PatientRow):
    """A guess. It becomes the place's name only through someone's claim."""

    place = models.ForeignKey(Place, models.CASCADE, related_name="candidates")
    name = models.CharField(max_length=200)
    place_type = models.CharField(max_length=40, blank=True)
    probability = models.FloatField()
    distance_m = models.FloatField()
    lat = models.FloatField()
    lon = models.FloatField()
    osm_id = models.CharField(max_length=40, blank=True)  # empty for a name that only an export gave
    wikipedia = models.CharField(max_length=255, blank=True)

    class Meta:
        ordering = ["-probability", "name"]


class PlaceArticle(PatientRow):
    """What Wikipedia says of a public place. With no summary, it records that nothing was found."""

    place = models.OneToOneField(Place, models.CASCADE, related_name="article")
    place_name = models.CharField(max_length=200)  # It lapses when the place is renamed.
    summary = models.TextField(blank=True)
    language = models.CharField(max_length=8, blank=True)
    url = models.TextField(blank=True)
    # Part of the page, so that it is seen by just those who may see the place.
    picture_base64 = models.TextField(blank=True)
    picture_artist = models.CharField(max_length=200, blank=True)
    picture_licence = models.CharField(max_length=200, blank=True)
    picture_url = models.TextField(blank=True)
