from datetime import datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.events.models import Event, Place
from apps.media.models import Media
from apps.patients.models import PatientRow, Person

if TYPE_CHECKING:
    from apps.questions.kinds import Kind


class State(models.TextChoices):
    HELD = "held", _("Waiting for you")
    QUEUED = "queued", _("Ready to ask")
    SENT = "sent", _("Asked")
    ANSWERED = "answered", _("Answered")
    EXPIRED = "expired", _("Nobody knew")
    WITHDRAWN = "withdrawn", _("Withdrawn")


OPEN_STATES = (State.HELD, State.QUEUED, State.SENT)


class Question(PatientRow):
    kind = models.CharField(max_length=12)
    # The id of the place, event or picture that has the gap. A question about a place shows one visit to it.
    about_id = models.UUIDField()
    # A question outlives its subject, so that what was posted about it can still be taken down.
    event = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="questions")
    place = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="questions")
    media = models.ForeignKey(Media, models.SET_NULL, null=True, related_name="questions")
    worth = models.FloatField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.HELD)
    sent_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    # A carer's decisions.
    own_text = models.CharField(max_length=300, blank=True)
    is_kept_back = models.BooleanField(default=False)
    is_dropped = models.BooleanField(default=False)

    # How the answers stand; whoever weighs them writes these.
    is_settled = models.BooleanField(default=False)
    in_conflict = models.BooleanField(default=False)
    wants_check = models.BooleanField(default=False)

    class Meta:
        ordering = ["-worth", "about_id", "kind"]
        constraints = [models.UniqueConstraint(fields=["patient", "kind", "about_id"], name="one_question_a_gap")]
        indexes = [models.Index(fields=["patient", "state"])]

    @property
    def subject(self) -> Event | Media:
        subject = self.event or self.media
        assert subject is not None
        return subject

    @property
    def rules(self) -> "Kind":
        from apps.questions.kinds import KINDS  # The kinds import this module.

        return KINDS[self.kind]

    @property
    def text(self) -> str:
        return self.own_text or self.rules.wording % {"name": self.patient.name}

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES


class Ask(PatientRow):
    """A question put to one person, or one that they took up unasked."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="asks")
    person = models.ForeignKey(Person, models.CASCADE, related_name="asks")
    # A second opinion on a question that is already answered.
    is_check = models.BooleanField(default=False)
    # It was put to them on their own page, so no message need announce it.
    is_seen = models.BooleanField(default=False)
    # None until they reply.
    knew = models.BooleanField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "person"], name="asked_once")]
        indexes = [models.Index(fields=["patient", "-created_at"])]


class Survey(PatientRow):
    """How the diary stood when it was last searched for gaps."""

    fingerprint = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient"], name="one_survey")]


class Preferences(PatientRow):
    """How a relative likes to be asked. Until they or a carer choose, the defaults hold."""

    person = models.OneToOneField(Person, models.CASCADE, related_name="preferences")
    weekly_budget = models.PositiveSmallIntegerField(default=3)
    quiet_from_hour = models.PositiveSmallIntegerField(default=21)
    quiet_until_hour = models.PositiveSmallIntegerField(default=9)
    timezone = models.CharField(max_length=64, blank=True)
    is_unsubscribed = models.BooleanField(default=False)
    wants_email = models.BooleanField(default=True)
    wants_digest = models.BooleanField(default=True)

    @classmethod
    def of(cls, person: Person) -> "Preferences":
        return getattr(person, "preferences", None) or cls(patient=person.patient, person=person)

    def is_quiet(self, moment: datetime) -> bool:
        hour = moment.astimezone(ZoneInfo(self.timezone or self.patient.timezone)).hour
        return (hour - self.quiet_from_hour) % 24 < (self.quiet_until_hour - self.quiet_from_hour) % 24
