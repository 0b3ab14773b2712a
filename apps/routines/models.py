from datetime import date, time

import numpy as np
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.events.models import Place
from apps.patients.models import PatientRow, Person
from apps.routines import wording
from apps.routines.algorithms.schedule import Schedule


class Kind(models.TextChoices):
    PLACE = "place"
    TYPE = "type"  # Any place of one type
    LEAVING = "leaving"
    RETURNING = "returning"


class Verdict(models.TextChoices):
    FOUND = "found", _("Found in the diary")
    CONFIRMED = "confirmed", _("Confirmed")
    DISMISSED = "dismissed", _("Dismissed")


class RoutineQuerySet(models.QuerySet["Routine"]):
    def standing(self) -> "RoutineQuerySet":
        return self.exclude(verdict=Verdict.DISMISSED)

    def current(self) -> "RoutineQuerySet":
        return self.standing().filter(has_ended=False)

    def confirmed(self) -> "RoutineQuerySet":
        return self.current().filter(verdict=Verdict.CONFIRMED)

    def for_listing(self) -> "RoutineQuerySet":
        return self.select_related("place").prefetch_related("people").defer("history")


class Routine(PatientRow):
    # What a carer said. Recomputing never writes these.
    title = models.CharField(max_length=100, blank=True)
    verdict = models.CharField(max_length=10, choices=Verdict, default=Verdict.FOUND)
    # A carer gave its place, days, time and company, so recomputing leaves the next two groups alone too.
    is_set_by_carer = models.BooleanField(default=False)

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PLACE)
    place = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="routines")
    place_type = models.CharField(max_length=40, blank=True)
    # Its own copy, by which it finds its place again after places have been clustered afresh.
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    people = models.ManyToManyField(Person, related_name="routines")

    weekdays = models.JSONField(default=list)
    every_weeks = models.PositiveSmallIntegerField(default=1)
    phase = models.PositiveSmallIntegerField(default=0)
    nth = models.PositiveSmallIntegerField(default=0)
    month_day = models.PositiveSmallIntegerField(default=0)
    # Days turn at 4:00, so this runs from 240 to 1680.
    minute = models.FloatField()
    spread_min = models.FloatField(default=20)
    length_min = models.FloatField(default=60)
    first_day = models.DateField()
    shifted_on = models.DateField(null=True)
    earlier_minute = models.FloatField(null=True)

    # How the diary bears it out.
    last_day = models.DateField(null=True)
    has_ended = models.BooleanField(default=False)
    kept_count = models.PositiveSmallIntegerField(default=0)
    due_count = models.PositiveSmallIntegerField(default=0)
    # The latest due days, oldest first: date, outcome, and, if there was a visit, its minute and event id.
    history = models.JSONField(default=list)
    rules = models.JSONField(default=list)
    followers = models.ManyToManyField("self", symmetrical=False, related_name="leaders")
    leads_home = models.BooleanField(default=False)

    objects = RoutineQuerySet.as_manager()

    class Meta:
        ordering = ["minute", "id"]

    @property
    def schedule(self) -> Schedule:
        return Schedule(tuple(self.weekdays), self.every_weeks, self.phase, self.nth, self.month_day)

    @property
    def period(self) -> str:
        return self.schedule.period

    @property
    def start(self) -> time:
        return wording.time_of(self.minute)

    @property
    def is_touched(self) -> bool:
        """A carer has had a say, so recomputing never removes it."""
        return self.verdict != Verdict.FOUND or self.is_set_by_carer or bool(self.title)

    @property
    def is_about_home(self) -> bool:
        return self.kind in (Kind.LEAVING, Kind.RETURNING)

    @property
    def name(self) -> str:
        """Never a guess."""
        return self.title or wording.subject_text(self.kind, self.place.name if self.place else "", self.place_type)

    @property
    def when_text(self) -> str:
        return wording.when_text(self.schedule, self.minute)

    @property
    def evidence_text(self) -> str:
        return wording.evidence_text(self.schedule, self.kept_count, self.due_count)

    def is_due(self, day: date) -> bool:
        return bool(self.schedule.is_due(np.array([day.toordinal()]))[0])


class Departure(PatientRow):
    """Something out of the ordinary in the latest weeks of the diary. Recomputed with the routines."""

    class Kind(models.TextChoices):
        MISSED = "missed"
        FADING = "fading"
        NIGHT = "night"
        LONG = "long"

    kind = models.CharField(max_length=8, choices=Kind)
    routine = models.ForeignKey(Routine, models.CASCADE, null=True, related_name="departures")
    start = models.DateTimeField()
    end = models.DateTimeField()
    evidence = models.JSONField(default=dict)

    class Meta:
        ordering = ["-end"]


class Summary(PatientRow):
    """What the last run saw of the diary as a whole."""

    # Of what habits are learned from. While it stays the same, they need not be learned again.
    fingerprint = models.CharField(max_length=64, blank=True)
    last_day = models.DateField(null=True)
    watched_days = models.PositiveIntegerField(default=0)
    # For each week: its Monday, watched days, minutes out of home on those, places visited, people seen.
    weeks = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient"], name="one_routine_summary")]
