from datetime import timedelta

import numpy as np
import pytest
from django.urls import reverse
from django.utils import timezone

from apps.core.fixes import Fixes
from apps.core.models import Job
from apps.ingestion.live.devices import device_add
from apps.wellbeing.algorithms.battery import Outcome
from apps.wellbeing.models import ActivityDay, BatteryForecast, Route
from apps.wellbeing.motion import motion_digest
from tests.browser import assert_accessible, screenshot
from tests.wellbeing.signals import fall, motion, outing, table, walking
from tests.wellbeing.test_walks import record
from tests.wellbeing.test_ways import ASTRAY, USUAL


def test_features_that_are_off_stay_out_of_the_way(patient, as_carer):
    settings_url = reverse("wellbeing:settings", args=[patient.id])
    for name in ("routes", "activity"):
        url = reverse(f"wellbeing:{name}", args=[patient.id])
        assert as_carer.get(url).url == settings_url
        assert url not in as_carer.get(reverse("routines:week", args=[patient.id])).text


def test_pages_explain_themselves_when_empty(watched, as_carer):
    for name, words in (("routes", "No trips yet"), ("activity", "No activity yet"), ("notices", "Nothing needs you")):
        assert words in as_carer.get(reverse(f"wellbeing:{name}", args=[watched.id])).text


def fill(patient):
    now_s, rng = timezone.now().timestamp(), np.random.default_rng(0)
    usual = [outing(USUAL, now_s - day * 86_400) for day in range(1, 9)]
    record(patient, Fixes.join([*usual, outing(ASTRAY, now_s - 3 * 3600)]))
    motion_digest(patient=patient, motion=motion(fall(), now_s - 900), worn="wrist", source="watch")
    ActivityDay.objects.all().delete()
    for back in set(range(45)) - {3}:
        spells = [[now_s - back * 86_400 - 6000, now_s - back * 86_400]] * (back % 3 == 0)
        day = {
            "day": timezone.localdate() - timedelta(back),
            "active_s": rng.integers(900, 3000),
            "long_spells": spells,
        }
        ActivityDay.objects.create(patient=patient, worn_s=40_000, sitting_s=21_000, **day)
    plans = {"saver": ((20, 10, 5, 2), 88, 0, 0.26), "balanced": ((10, 2, 2, 2), 219, 0, 0.14)}
    plans["detail"] = ((2, 1, 1, 1), 790, 0, 0.07)
    choices = {name: dict(zip(Outcome.__slots__, plan, strict=True)) for name, plan in plans.items()}
    BatteryForecast.objects.create(patient=patient, made_at=timezone.now(), days=24, choices=choices)


@pytest.mark.browser
def test_a_carer_answers_a_notice_draws_a_route_and_sets_a_goal(watched, carer, page, sign_in):
    def look(name, *args):
        if args:
            page.goto(reverse(f"wellbeing:{name}", args=args))
        assert_accessible(page)
        screenshot(page, f"wellbeing-{name}")

    fill(watched)
    sign_in(page, carer)
    look("notices", watched.id)
    page.locator("article", has_text="familiar routes").get_by_role("link", name="Have a look").click()
    page.locator(".map-line-off").first.wait_for()
    look("walk")

    page.goto(reverse("wellbeing:draw", args=[watched.id]))
    page.locator(".leaflet-container").click(position={"x": 150, "y": 200})
    page.locator(".leaflet-container").press("Enter")
    page.get_by_label("Name").fill("To the river")
    look("draw")
    page.get_by_role("button", name="Save the route").click()
    page.get_by_text("To the river").wait_for()
    assert len(Route.objects.get().lines[0]) == 2
    Job.objects.all().delete()
    look("routes", watched.id)

    page.goto(reverse("wellbeing:activity", args=[watched.id]))
    page.get_by_label("Active minutes a day").fill("30")
    page.get_by_role("button", name="Save the goal").click()
    page.get_by_text("the goal of 30").wait_for()
    page.set_input_files("[name=files]", {"name": "belt.csv", "mimeType": "text/csv", "buffer": table(walking(5))})
    page.get_by_text("Reading the recording").wait_for()
    record(watched, Fixes.empty())
    page.get_by_label("When did it start?").wait_for()
    look("activity")

    look("battery", watched.id, device_add(patient=watched, kind="owntracks").id)
    look("settings", watched.id)
