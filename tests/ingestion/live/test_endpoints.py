import io
import json
import time
from base64 import b64encode
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from apps.events.models import Event
from apps.ingestion.live.devices import device_add, device_revoke
from apps.ingestion.live.inbox import inbox_file
from apps.ingestion.live.protocols.owntracks import SETTINGS
from apps.ingestion.live.watch import phones_watch
from apps.ingestion.models import Change, Delivery, Device
from apps.ingestion.tracks import track_read
from apps.patients.consent import consent_withdraw, pause_end, pause_start
from apps.patients.models import Notice, Patient, Purpose
from apps.patients.notices import open_notices
from workers.runner import run_until_idle

NOW = int(time.time())


@pytest.fixture
def device(patient):
    return device_add(patient=patient, kind="owntracks")


def post(url, body, authorization=""):
    body = body if isinstance(body, bytes) else json.dumps(body)
    client = Client(enforce_csrf_checks=True)
    return client.post(url, body, content_type="application/json", headers={"Authorization": authorization})


def basic(name, password):
    return "Basic " + b64encode(f"{name}:{password}".encode()).decode()


def send(device, tst=None, **more):
    message = {"_type": "location", "lat": 38.7, "lon": -9.1, "tst": tst or int(time.time()), **more}
    return post("/in/owntracks/", message, basic("any", device.secret))


def stored_times(patient):
    inbox_file(patient=patient)
    return track_read(patient).time_s.tolist()


def add_device(patient, kind):
    out = io.StringIO()
    call_command("add_device", patient=f"{patient.id}", kind=kind, stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


@pytest.mark.parametrize("slash", ["/", ""])
def test_each_app_works_with_what_add_device_prints(patient, client, slash):
    own, land, car, logger = (add_device(patient, kind) for kind in Device.TRACKERS)
    own_path, land_path, car_path = (urlsplit(one["url"]).path.rstrip("/") + slash for one in (own, land, car))
    feature = {"geometry": {"coordinates": [-9.1, 38.7]}, "properties": {"timestamp": NOW - 3}}
    filled = logger["url"].replace("%LAT", "38.7").replace("%LON", "-9.1").replace("%TIMESTAMP", f"{NOW - 1}")
    location = {"_type": "location", "lat": 38.7, "lon": -9.1, "tst": NOW - 4}
    replies = [
        post(own_path, location, basic(own["username"], own["password"])),
        post(land_path, {"locations": [feature]}, f"Bearer {land['token']}"),
        post(car_path, f"id=1&lat=38.7&lon=-9.1&timestamp={NOW - 2}".encode()),
        client.get("{0.path}?{0.query}".format(urlsplit(filled))),
    ]
    assert [reply.json() for reply in replies] == [[], {"result": "ok"}, {}, {}]
    assert Delivery.objects.count() == 4
    assert stored_times(patient) == [NOW - 4, NOW - 3, NOW - 2, NOW - 1]
    assert not Delivery.objects.exists()


def test_a_backlog_in_any_order_is_filed_once_by_its_own_times(patient, device):
    times = [NOW - 10, NOW - 3 * 86_400, NOW - 10, NOW - 86_400]
    for tst in times:
        send(device, tst)
    assert stored_times(patient) == sorted(set(times))
    assert Change.objects.earliest("start").start.timestamp() == min(times)


@pytest.mark.parametrize("body", [b"", b"\xff{", b'{"_type":"lwt"}', b" " * (5 * 2**20)], ids=len)
def test_no_message_stalls_the_phone(patient, device, body):
    reply = post("/in/owntracks/", body, basic("a", device.secret))
    assert (reply.status_code, reply.json(), stored_times(patient)) == (200, [], [])


def test_wrong_revoked_and_borrowed_secrets_are_refused(patient, device):
    overland = device_add(patient=patient, kind="overland")
    device_revoke(device=device)
    for header in ("", "Basic é", "Bearer é", basic("a", "x"), basic("a", device.secret), f"Bearer {overland.secret}"):
        assert post("/in/owntracks/", {}, header).status_code == 401


def test_a_devices_secret_reads_nothing(client, device):
    assert client.get("/api/v1/patients/", headers={"Authorization": f"Bearer {device.secret}"}).status_code in (
        401,
        404,
    )
    assert client.get(f"/r/{device.secret}/").status_code == 404


def test_our_own_trouble_is_a_503_so_that_the_phone_keeps_the_fix(device, monkeypatch):
    def disk_full(*args, **kwargs):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr(Delivery, "save", disk_full)
        assert send(device).status_code == 503
    monkeypatch.setattr("apps.ingestion.live.endpoints.MESSAGES_A_MINUTE", 0)
    assert send(device).status_code == 503


def test_fixes_timed_in_a_pause_are_acknowledged_and_never_written(patient, device):
    with time_machine.travel(timezone.now() - timedelta(hours=2)):
        pause_start(patient=patient, length=timedelta(hours=1))
    assert send(device, NOW - 5400, batt=5).status_code == 200
    assert not Delivery.objects.exists()
    assert not Device.objects.exclude(battery_percent=None, last_fix_at=None).exists()


def test_without_consent_nothing_is_kept_and_no_phone_is_added(patient, device):
    consent_withdraw(patient=patient, purpose=Purpose.LOCATION)
    assert (send(device, NOW - 600).status_code, Delivery.objects.count()) == (200, 0)
    with pytest.raises(CommandError, match="No consent"):
        add_device(patient, "traccar")


def test_a_battery_plan_is_sent_once_and_undone_when_given_up(device):
    Device.objects.update(pace={"home": [38.7, -9.1], "intervals_s": [900, 300, 60, 120]})
    assert send(device, NOW - 30).json()[0]["configuration"]["moveModeLocatorInterval"] == 900
    assert send(device, NOW - 20).json() == []
    Device.objects.update(pace=None)
    assert send(device, NOW - 10).json()[0]["configuration"].items() >= SETTINGS.items()


def notices(patient):
    phones_watch()
    return [notice.kind for notice in open_notices(patient)]


def test_carers_hear_once_of_a_quiet_phone_but_not_in_a_pause(patient, device):
    send(device)
    with time_machine.travel(timezone.now() + timedelta(hours=11)) as clock:
        assert notices(patient) == []
        clock.shift(timedelta(hours=2))
        assert notices(patient) == notices(patient) == ["phone_quiet"]
        send(device)
        assert notices(patient) == []
        pause_start(patient=patient)
        clock.shift(timedelta(days=2))
        assert notices(patient) == []
        pause_end(patient=patient)
        assert notices(patient) == []


def test_a_low_battery_is_one_episode_until_it_is_charged(patient, device):
    for step, (percent, state, expected) in enumerate([(40, 1, 0), (14, 1, 1), (17, 1, 1), (9, 1, 1), (9, 2, 0)]):
        send(device, NOW - 100 + step, batt=percent, bs=state)
        assert notices(patient) == ["battery_low"] * expected
    send(device, NOW - 7200, batt=3)
    assert (notices(patient), Notice.objects.count()) == ([], 1)


def test_encrypted_messages_are_not_lost_in_silence(patient, device):
    assert send(device, _type="encrypted").status_code == 200
    assert notices(patient) == ["phone_unreadable"]


def test_the_fix_that_ends_a_stay_finishes_it_in_the_diary(patient, device):
    Patient.objects.update(home_lat=38.7, home_lon=-9.1)
    walk = [38.7005, 38.701, 38.7015, 38.702]
    minutes = list(enumerate([38.7] * 12 + walk + [38.7027] * 20 + walk[::-1]))
    for part, ongoing in ((minutes[:-4], True), (minutes[-4:], False)):
        for minute, lat in part:
            send(device, NOW - 3000 + minute * 60, lat=lat, acc=10)
        run_until_idle(patient.id)
        assert Event.objects.listed().get().is_ongoing is ongoing


def test_a_resting_phone_is_detected_at_leisure_and_its_leaving_at_once(patient, device):
    def heard(seconds_ago, lat):
        send(device, int(time.time()) - seconds_ago, lat=lat, acc=10)
        run_until_idle(patient.id)
        return round(time.time() - Event.objects.get().end.timestamp(), -2)

    for minutes_ago in range(30, 4, -1):
        send(device, int(time.time()) - minutes_ago * 60, acc=10)
    assert heard(200, 38.7) == 200
    assert heard(100, 38.7001) == 200
    assert track_read(patient).lat[-1] == 38.7001
    assert heard(0, 38.702) == 100
