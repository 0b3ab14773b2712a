"""Against a local push service that checks what RFC 8030, 8291 and 8292 ask of a sender."""

import base64
import json
import threading
from datetime import UTC, datetime, time, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import http_ece
import pytest
import requests
import time_machine
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from py_vapid import Vapid

from apps.patients.links import link_revoke, screen_link_create
from apps.reminiscence.memorial import memorial_set
from apps.reminiscence.models import PushSettings, PushSubscription, Reminder
from apps.reminiscence.push import push_set, reminders_push
from tests.reminiscence.album import url

NOW = datetime(2026, 1, 12, 10, 0, tzinfo=UTC)
PHONE_KEY, PHONE_SECRET = ec.generate_private_key(ec.SECP256R1()), b"sixteen bytes ok"
PUBLIC = PHONE_KEY.public_key().public_bytes(serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
KEYS = {"p256dh": base64.urlsafe_b64encode(PUBLIC).decode(), "auth": base64.urlsafe_b64encode(PHONE_SECRET).decode()}


class PushService(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        proper = self.headers["TTL"] and self.headers["Content-Encoding"] == "aes128gcm" and len(body) <= 4096
        status = self.server.status if proper and Vapid.verify(self.headers["Authorization"]) else 400
        self.server.received.append((self.headers, body))
        self.send_response(status)
        self.send_header("Retry-After", "600")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def service(patient):
    server = HTTPServer(("127.0.0.1", 0), PushService)
    server.received, server.status = [], 201
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    push_set(enabled=True, contact="admin@example.org")
    details = json.dumps({"endpoint": f"http://127.0.0.1:{server.server_port}/phone", "keys": KEYS})
    PushSubscription.objects.create(patient=patient, link=screen_link_create(patient=patient), details=details)
    with time_machine.travel(NOW, tick=False) as server.clock:
        Reminder.objects.create(patient=patient, text="Chá às dez", start=time(10))
        yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def reachable(service, monkeypatch):
    def local_session():
        session = requests.Session()
        session.trust_env = False
        return session

    monkeypatch.setattr("apps.reminiscence.push.public_session", local_session)
    return service


def test_a_reminder_is_pushed_once_signed_and_encrypted(patient, reachable):
    for _ in range(2):
        reminders_push(patient=patient)
    [(headers, body)] = reachable.received
    assert json.loads(http_ece.decrypt(body, private_key=PHONE_KEY, auth_secret=PHONE_SECRET))["title"] == "Chá às dez"
    assert headers["TTL"] == "3600"
    assert PushSettings.load().public_key in headers["Authorization"]


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_service_is_tried_again_when_it_says(patient, reachable, status):
    reachable.status = status
    for minutes in (0, 5, 6):
        reachable.clock.shift(timedelta(minutes=minutes))
        reminders_push(patient=patient)
        reachable.status = 201
    assert len(reachable.received) == 2
    assert PushSubscription.objects.get().problem == ""


def test_an_expired_subscription_is_dropped(patient, reachable):
    reachable.status = 410
    reminders_push(patient=patient)
    assert not PushSubscription.objects.exists()


@pytest.mark.parametrize("stop", ["admin", "memorial", "revoked"])
def test_nothing_is_pushed_once_stopped(patient, reachable, stop):
    {
        "admin": lambda: push_set(enabled=False, contact=""),
        "memorial": lambda: memorial_set(patient=patient, on=True),
        "revoked": lambda: link_revoke(link=PushSubscription.objects.get().link),
    }[stop]()
    reminders_push(patient=patient)
    assert reachable.received == []


def test_an_endpoint_on_this_machine_is_never_called(patient, service):
    reminders_push(patient=patient)
    assert (service.received, PushSubscription.objects.get().problem) == ([], "no answer")


def test_a_phone_subscribes_only_after_an_admin_has_turned_it_on(as_screen, as_admin):
    def subscribe(details):
        return as_screen.post(url("screen_subscribe"), {"subscription": json.dumps(details)}).status_code

    good = {"endpoint": "https://push.example/1", "keys": KEYS}
    assert subscribe(good) == 400
    as_admin.post(url("admin_push"), {"enabled": "on", "contact": "admin@example.org"})
    bad = [[], {**good, "endpoint": "http://push.example/1"}, {**good, "keys": {"p256dh": "x", "auth": 1}}]
    assert [subscribe(one) for one in (*bad, good, good)] == [400, 400, 400, 204, 204]
    assert PushSubscription.objects.count() == 1
