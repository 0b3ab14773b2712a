from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from apps.ingestion.live.devices import device_add
from apps.patients.consent import consent_withdraw
from apps.patients.models import Notice, Pause, Purpose
from apps.wellbeing import trend
from apps.wellbeing.jobs import watch
from apps.wellbeing.models import ActivityDay, MotionBatch, MotionUpload, PossibleFall
from tests.wellbeing.signals import bno055_packets, dump, fall, motion, still, table, walking
from workers.runner import run_until_idle

NOW = datetime(2025, 6, 17, 15, tzinfo=UTC)
START_S = NOW.timestamp() - 600


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW) as clock:
        yield clock


@pytest.fixture
def sensor(watched):
    return Client(headers={"Authorization": f"Bearer {device_add(patient=watched, kind='sensor').secret}"})


@pytest.fixture
def send(watched, sensor):
    def send(accel, start_s=START_S):
        samples = np.column_stack((motion(accel, start_s).time_s, accel)).tolist()
        reply = sensor.post("/in/sensor/?worn=wrist", {"samples": samples}, content_type="application/json")
        run_until_idle(watched.id)
        return reply.json()

    return send


@pytest.fixture
def upload(watched, as_carer):
    def upload(data):
        url = reverse("wellbeing:upload", args=[watched.id])
        as_carer.post(url, {"worn": "waist", "files": SimpleUploadedFile("belt.csv", data)})
        run_until_idle(watched.id)
        return MotionUpload.objects.latest("created_at")

    return upload


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4], [4, 2, 2, 0, 3, 1]])
def test_batches_in_any_order_give_one_fall_and_one_notice(send, order):
    accel = fall(rest_s=43.6)
    for index in order:
        send(accel[550 * index : 550 * (index + 1)], START_S + 11 * index)
    assert [found.still_after for found in PossibleFall.objects.all()] == [True]
    assert Notice.objects.get().title == "Artur may have had a fall"
    day = ActivityDay.objects.get()
    assert (day.worn_s, day.active_s) == (55, pytest.approx(12, abs=1))


def test_getting_up_again_and_old_data_raise_no_notice(send):
    send(np.vstack((fall(rest_s=8), walking(40))))
    send(fall(), START_S - 3 * 86_400)
    assert (PossibleFall.objects.count(), Notice.objects.count()) == (2, 0)


def test_that_was_fine_quiets_only_knocks_no_harder_at_that_time_of_day(watched, send, api, clock):
    send(fall())
    api.post(reverse("api:notice_answer", args=[watched.id, Notice.objects.get().id]), {"answer": "fine"})
    for hours, size, notices in ((24, 0.95, 1), (30, 0.95, 2), (48, 1.3, 3)):
        clock.move_to(NOW + timedelta(hours=hours))
        send(fall(size=size), START_S + 3600 * hours)
        assert Notice.objects.count() == notices


def test_each_signal_needs_its_own_consent_and_pauses_are_discarded(watched, send):
    consent_withdraw(patient=watched, purpose=Purpose.FALLS)
    Pause.objects.create(patient=watched, start=NOW - timedelta(seconds=570))
    assert send(fall())["kept"] == 1500
    assert (ActivityDay.objects.get().worn_s, PossibleFall.objects.count()) == (30, 0)
    consent_withdraw(patient=watched, purpose=Purpose.ACTIVITY)
    assert send(walking(5), START_S - 900)["kept"] == 0


def test_raw_samples_are_not_kept(send, clock):
    send(walking(5))
    clock.shift(timedelta(hours=2))
    watch(None)
    assert not MotionBatch.objects.exists()


@pytest.mark.parametrize(
    "body", ['{"samples": 3}', '{"samples": [[1, 2]]}', '{"samples": [[1, 0, 0, 9.8]]}', "{", "", "[1]", "a,b\n1,2"]
)
def test_a_bad_batch_is_refused_with_a_reason(sensor, body):
    reply = sensor.post("/in/sensor/", body, content_type="application/json")
    assert (reply.status_code, list(reply.json())) == (400, ["error"])


def test_a_sensor_may_send_a_dump_and_a_stranger_nothing(sensor):
    body, url = dump(np.delete(bno055_packets(walking(2)), 9, axis=0)), "/in/sensor/?start=2025-06-17T14:00:00Z"
    assert sensor.post(url, body, content_type="text/plain").json() == {"kept": 199, "discarded": 0, "lost_packets": 1}
    assert Client().post(url, body, content_type="text/plain").status_code == 401


def test_an_upload_without_dates_asks_when_it_started_and_is_filed_by_local_day(watched, upload, as_carer):
    waiting = upload(table(walking(120)))
    assert waiting.state == "needs_start"
    as_carer.post(reverse("wellbeing:upload_start", args=[watched.id, waiting.id]), {"start": "2025-06-15T23:59"})
    run_until_idle(watched.id)
    assert [(day.day.day, day.active_s) for day in ActivityDay.objects.all()] == [(16, 60), (15, 60)]
    assert not waiting.file.storage.exists(waiting.file.name)


def test_uploading_twice_counts_once_and_taking_back_removes_only_its_own(watched, upload, as_carer):
    data = table(np.vstack((walking(60), still(10))), START_S)
    for copy in [upload(data), upload(data)]:
        assert ActivityDay.objects.get().active_s == pytest.approx(60, abs=1)
        as_carer.post(reverse("wellbeing:upload_remove", args=[watched.id, copy.id]))
    assert not ActivityDay.objects.exists()


def test_a_bad_upload_says_why(upload):
    assert "no column named" in upload(b"time,lat,lon\n1,2,3").problem


def test_days_without_the_sensor_do_not_lower_the_trend():
    days = {date(2025, 6, n): ActivityDay(active_s=60 * minutes) for n, minutes in ((9, 20), (11, 40))}
    weeks = trend.weeks_of(days, date(2025, 6, 17))
    assert [week.active_min for week in weeks[-3:]] == [None, 30, None]
