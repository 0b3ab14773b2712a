"""Three battery plans for a person's phone, worked out from their own days."""

from dataclasses import asdict
from datetime import timedelta

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.events.home import home_position
from apps.ingestion.live.pace import CONTEXTS, WALKING, Pace
from apps.ingestion.models import Device
from apps.ingestion.tracks import track_read
from apps.patients.models import Patient
from apps.wellbeing.algorithms.battery import MINUTES_A_DAY, Minutes, predict, three_choices
from apps.wellbeing.models import BatteryForecast

LEARNED_FROM = timedelta(days=28)
FRESH_FOR = timedelta(days=1)
LEAST_DAYS = 3
LEAST_TRAVEL_MIN = 90
LEARNING, OWN = "learning", "own"  # Beside the three plans: a fix every minute, and the app's own settings.


def forecast_of(patient: Patient) -> BatteryForecast | None:
    """The latest, while a fresh one is asked for if that is due."""
    forecast = BatteryForecast.objects.filter(patient=patient).first()
    if forecast is None or timezone.now() - forecast.made_at > FRESH_FOR:
        job_enqueue("wellbeing.forecast_battery", patient_id=patient.id)
    return forecast


def forecast_make(*, patient: Patient) -> None:
    """A trace that a plan has thinned cannot be thinned again, so the last good forecast stands."""
    values: dict[str, object] = {"made_at": timezone.now()}
    if home := home_position(patient):
        minutes = Minutes.of(track_read(patient, timezone.now() - LEARNED_FROM), home)
        if len(minutes) >= LEAST_DAYS * MINUTES_A_DAY and np.sum(minutes.context >= WALKING) >= LEAST_TRAVEL_MIN:
            values["days"] = round(len(minutes) / MINUTES_A_DAY)
            values["choices"] = {name: asdict(outcome) for name, outcome in three_choices(predict(minutes)).items()}
    BatteryForecast.objects.update_or_create(patient=patient, defaults=values)


def plan_choose(*, device: Device, choice: str) -> None:
    """The phone hears of it in the reply to its next position."""
    forecast, home = BatteryForecast.objects.filter(patient=device.patient).first(), home_position(device.patient)
    plans = {name: plan["intervals_min"] for name, plan in (forecast.choices if forecast else {}).items()}
    plans[LEARNING] = [1] * len(CONTEXTS)
    if device.kind != Device.Kind.OWNTRACKS:
        raise AppError(_("Only OwnTracks can be sent a plan."))
    if choice != OWN and choice not in plans:
        raise AppError(_("Choose one of the plans."))
    intervals_s = [60 * interval for interval in plans.get(choice, [])]
    pace = Pace(choice=choice, home=list(home) if home else None, intervals_s=intervals_s)
    Device.objects.filter(id=device.id).update(pace=None if choice == OWN else pace)
