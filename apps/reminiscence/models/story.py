from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.events.models import Event
from apps.media.models import Media
from apps.patients.models import PatientRow


class Chapter(models.TextChoices):
    CHILDHOOD = "childhood", _("Childhood")
    YOUTH = "youth", _("Younger years")
    WORK = "work", _("Work")
    FAMILY = "family", _("Family")
    PLACES = "places", _("Places lived")
    LATER = "later", _("Later years")


class Memory(PatientRow):
    """An event's place in the life story."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="memory")
    chapter = models.CharField(max_length=12, choices=Chapter, blank=True)
    favourite = models.BooleanField(default=False)


class Song(PatientRow):
    title = models.CharField(_("Song"), max_length=200)
    artist = models.CharField(_("Singer or band"), max_length=200, blank=True)
    note = models.CharField(_("Why it matters"), max_length=300, blank=True)
    recording = models.ForeignKey(Media, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["created_at"]


class Profile(PatientRow):
    """What carers know and a stranger would need. The person's screens never show it."""

    preferred_name = models.CharField(_("Likes to be called"), max_length=100, blank=True)
    background = models.TextField(
        _("Background"),
        max_length=1500,
        blank=True,
        help_text=_("Where they grew up, their work, their languages and beliefs."),
    )
    enjoys = models.TextField(_("Enjoys"), max_length=1500, blank=True)
    habits = models.TextField(
        _("Daily habits"), max_length=1500, blank=True, help_text=_("Sleep, meals, and how they like things done.")
    )
    worries = models.TextField(_("What worries or upsets"), max_length=1500, blank=True)
    calms = models.TextField(_("What calms"), max_length=1500, blank=True)
    communication = models.TextField(_("Hearing, sight and talking"), max_length=1500, blank=True)
    avoid = models.TextField(_("Topics to avoid"), max_length=1500, blank=True)

    description = models.TextField(
        _("Description"),
        max_length=1500,
        blank=True,
        help_text=_("Height, build, hair, glasses, marks, and how they walk."),
    )
    health = models.TextField(_("Health and medicines"), max_length=1500, blank=True)
    address = models.TextField(_("Home address and phone"), max_length=1500, blank=True)
    former_addresses = models.TextField(_("Former homes and workplaces"), max_length=1500, blank=True)
    travel = models.TextField(
        _("Ways of getting about"),
        max_length=1500,
        blank=True,
        help_text=_("A bus pass, a car, money, how far they can walk."),
    )
    found_before = models.TextField(_("Where they were found before"), max_length=1500, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient"], name="one_profile_a_patient")]
