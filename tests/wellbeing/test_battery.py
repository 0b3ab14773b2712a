import json
from base64 import b64encode
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from apps.dashboard.demo.life import fixes_record, life_generate
from apps.ingestion.live.devices import device_add
from apps.ingestion.live.watch import phones_watch
from apps.ingestion.models import Device
from apps.ingestion.tracks import track_store
from apps.patients.models import Notice
from apps.wellbeing.algorithms.battery import Minutes, pareto, predict, replay, three_choices
from apps.wellbeing.battery import forecast_make
from apps.wellbeing.inbox import notice_answer

LIFE = life_generate(1, days=21)
HOME = LIFE.town.spots["home"].lat, LIFE.town.spots["home"].lon


def test_predictions_agree_with_a_replay_and_the_choices_are_unbeaten():
    minutes = Minutes.of(fixes_record(LIFE), HOME)
    outcomes = predict(minutes)
    for predicted in pareto(outcomes)[::5]:
        replayed = replay(minutes, predicted.intervals_min)
        assert predicted.error == pytest.approx(replayed.error, abs=0.03)
        assert predicted.fixes_a_day == pytest.approx(replayed.fixes_a_day, abs=0.03 * 1440)
    saver, balanced, detail = chosen = list(three_choices(outcomes).values())
    assert saver.fixes_a_day < balanced.fixes_a_day < detail.fixes_a_day
    assert not any(
        other.fixes_a_day < one.fixes_a_day - 0.1 and other.outing_error < one.outing_error - 0.001
        for one in chosen
        for other in outcomes
    )


def test_a_chosen_plan_reaches_the_phone_and_follows_the_context(patient, as_carer):
    patient.home_lat, patient.home_lon = HOME
    patient.save()
    device, fixes = device_add(patient=patient, kind="owntracks"), fixes_record(LIFE)
    phone = Client(headers={"Authorization": f"Basic {b64encode(f'p:{device.secret}'.encode()).decode()}"})
    url, now_s = reverse("wellbeing:battery", args=[patient.id, device.id]), int(fixes.time_s[-1]) + 600

    def interval_after(tst, north):
        message = json.dumps({"_type": "location", "tst": tst, "lat": HOME[0] + north, "lon": HOME[1]})
        [command] = phone.post("/in/owntracks/", message, content_type="application/json").json()
        return command["configuration"]["moveModeLocatorInterval"] / 60

    with time_machine.travel(now_s):
        as_carer.force_login(patient.carers.get())
        assert as_carer.post(url, {"choice": "saver"}).status_code == 400
        track_store(patient=patient, fixes=fixes, source="phone")
        forecast_make(patient=patient)
        as_carer.post(url, {"choice": "saver"})
        at_home, _, walking, _ = as_carer.get(url).context["plans"][0]["intervals_min"]
        assert at_home > walking
        assert [interval_after(now_s - 300, 0), interval_after(now_s, 0.003)] == [at_home, walking]


def test_a_quiet_spell_that_was_fine_doubles_the_patience_until_undone(patient):
    device = device_add(patient=patient, kind="owntracks")
    Device.objects.update(last_seen_at=timezone.now() - timedelta(hours=7), quiet_after_h=6)
    phones_watch()
    for answer, hours in (("fine", 12), ("fine", 12), ("open", 6)):
        notice_answer(notice=Notice.objects.get(), answer=answer)
        device.refresh_from_db()
        assert device.quiet_after_h == hours
