import uuid

from django.db import models

from apps.events.models.events import Event
from apps.events.models.places import Place
from apps.media.models import Media
from apps.patients.models import PatientRow, Person, User


class ClaimKind(models.TextChoices):
    """Beside each kind: what it applies to, and the keys of its value."""

    HAPPENED = "happened"  # event, media: yes. No deletes it.
    TIME = "time"  # event, media: When.to_json()
    TITLE = "title"  # event, media: text
    PLACE = "place"  # event: id
    PERSON = "person"  # event, media: id, present
    MEDIA = "media"  # event: id, present
    STORY = "story"  # event, media, place, person: text, and perhaps media_id, url, own_telling
    NAME = "name"  # place: text, type
    HOME = "home"  # place: since, the ISO date from which they have lived there
    MERGE = "merge"  # event, place: id, of the one that it joins
    SPLIT = "split"  # event: at, and the id of the later part
    ROTATE = "rotate"  # media: degrees clockwise, added to earlier turns
    SHARE = "share"  # event, media: on
    VISIBILITY = "visibility"  # event, media, place, person: level
    HOLD = "hold"  # event, media: reason. It lasts until a carer next claims SHARE or VISIBILITY.


class Review(models.TextChoices):
    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class ClaimQuerySet(models.QuerySet["Claim"]):
    def standing(self) -> "ClaimQuerySet":
        return self.filter(review=Review.ACCEPTED, withdrawn_at=None)


class Claim(PatientRow):
    """Something that someone said. Only its review and withdrawal ever change."""

    # RESTRICT: recomputing can never delete what a claim is about.
    event = models.ForeignKey(Event, models.RESTRICT, null=True, related_name="claims")
    place = models.ForeignKey(Place, models.RESTRICT, null=True, related_name="claims")
    media = models.ForeignKey(Media, models.RESTRICT, null=True, related_name="claims")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="claims_about")
    kind = models.CharField(max_length=12, choices=ClaimKind)
    value = models.JSONField(default=dict)

    by_carer = models.BooleanField(default=False)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(Person, models.CASCADE, null=True, related_name="claims")
    channel = models.CharField(max_length=20)
    channel_ref = models.CharField(max_length=200, blank=True)
    # The claims of one action are undone together.
    action_id = models.UUIDField(default=uuid.uuid4, db_index=True)
    review = models.CharField(max_length=8, choices=Review, default=Review.ACCEPTED)
    withdrawn_at = models.DateTimeField(null=True)

    objects = ClaimQuerySet.as_manager()

    class Meta:
        ordering = ["created_at", "id"]
        indexes = [models.Index(fields=["patient", "-created_at"])]

    @property
    def subject(self) -> Event | Place | Media | Person:
        subject = self.event or self.place or self.media or self.person
        assert subject is not None
        return subject

    @property
    def subject_id(self) -> uuid.UUID | None:
        return self.event_id or self.place_id or self.media_id or self.person_id

    @property
    def author_name(self) -> str:
        speaker = self.author or self.user
        return speaker.name if speaker else ""
