from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.core.models import Row
from apps.core.tokens import token_for
from apps.patients.models.accounts import User


class Level(models.TextChoices):
    SHOW = "show", _("Show")
    COMPANY = "company", _("Only with company")
    NEVER = "never", _("Never show")


class Stage(models.TextChoices):
    EARLY = "early", _("Enjoys a conversation and tells stories")
    MIDDLE = "middle", _("Prefers short, simple invitations")
    LATE = "late", _("Enjoys looking and listening, with few words")


class Patient(Row):
    name = models.CharField(max_length=100)
    # A Media id. That app comes later, so this cannot be a foreign key.
    photo_id = models.UUIDField(null=True, blank=True)
    birth_year = models.PositiveSmallIntegerField(null=True, blank=True)
    timezone = models.CharField(max_length=64)
    home_lat = models.FloatField(null=True, blank=True)
    home_lon = models.FloatField(null=True, blank=True)
    language = models.CharField(max_length=8, choices=settings.LANGUAGES, default=settings.LANGUAGE_CODE)
    stage = models.CharField(max_length=8, choices=Stage, default=Stage.EARLY)
    unit = models.CharField(max_length=60, blank=True)
    auto_share = models.BooleanField(default=False)
    tracking_on = models.BooleanField(default=False)
    keep_fixes_days = models.PositiveIntegerField(null=True, blank=True)
    # Days before this have lost their fixes, so detection leaves their events alone.
    sealed_before = models.DateTimeField(null=True, blank=True)
    memorial = models.BooleanField(default=False)
    is_demo = models.BooleanField(default=False)
    carers = models.ManyToManyField(User, related_name="patients", blank=True)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class PatientRow(Row):
    """Belongs to one patient, and goes wherever they do: into their archive, and away when they are erased."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="+")

    class Meta:
        abstract = True


class Person(PatientRow):
    """Someone in the patient's life, and the one author of whatever they say on any channel."""

    name = models.CharField(max_length=100)
    relationship = models.CharField(max_length=60, blank=True)
    photo_id = models.UUIDField(null=True, blank=True)
    email = models.EmailField(blank=True)
    phone = models.CharField(max_length=40, blank=True)
    language = models.CharField(max_length=8, choices=settings.LANGUAGES, blank=True)
    birthday = models.DateField(null=True, blank=True)
    lives_nearby = models.BooleanField(default=True)
    known_since_year = models.PositiveSmallIntegerField(null=True, blank=True)
    has_died = models.BooleanField(default=False)
    # For carers alone: what the family has agreed to say about the death.
    agreed_words = models.TextField(blank=True)
    # False for a stranger on a channel, or a name that a relative typed, until a carer accepts them.
    is_listed = models.BooleanField(default=True)
    trust = models.FloatField(default=0.7)
    visibility = models.CharField(max_length=8, choices=Level, default=Level.SHOW)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.CheckConstraint(condition=models.Q(trust__range=(0, 1)), name="trust_from_0_to_1")]

    def __str__(self) -> str:
        return self.name


class Link(PatientRow):
    """A way in without an account: a relative's private link, or, with no person, a paired screen."""

    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="links")
    label = models.CharField(max_length=100, blank=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person"], condition=models.Q(revoked_at=None), name="one_link")]

    @property
    def token(self) -> str:
        return token_for("link", self.id)

    @property
    def language(self) -> str:
        return (self.person and self.person.language) or self.patient.language
