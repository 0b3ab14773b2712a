import socket
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from apps.core.errors import AppError
from apps.ingestion.calendars import calendar_subscribe, calendars_queue_due
from apps.ingestion.models import Calendar, Plan
from apps.ingestion.plans import plan_for, plan_people, plans_between
from apps.ingestion.readers import messages
from tests.factories import make_person
from tests.ingestion.files import ics, imported, settle

MARCH, MAY = datetime(2024, 3, 1, tzinfo=UTC), datetime(2024, 5, 1, tzinfo=UTC)
CHOIR = (
    "UID:choir\nSUMMARY:Choir\nDTSTART;TZID=GMT Standard Time:20240318T100000\nDURATION:PT1H\nRRULE:FREQ=WEEKLY;COUNT=5"
)


def listed(patient, start=MARCH, end=MAY):
    return [(f"{plan.start:%m-%d %H:%M}", plan.title) for plan in plans_between(patient, start, end)]


def test_recurrences_with_exceptions_moves_and_a_clock_change(patient):
    calendar = ics(
        CHOIR + "\nEXDATE:20240325T100000Z\nDESCRIPTION:a secret",
        "UID:choir\nRECURRENCE-ID:20240408T090000Z\nSUMMARY:Choir\\, la\n ter\nDTSTART:20240409T150000Z",
        "UID:choir\nRECURRENCE-ID:20240415T090000Z\nSTATUS:CANCELLED\nDTSTART:20240415T090000Z",
        "UID:day\nSUMMARY:Fair\nDTSTART;VALUE=DATE:20240420",
        "UID:broken\nDTSTART:soon",
        "UID:storm\nDTSTART:20240101T000000Z\nRRULE:FREQ=SECONDLY",
    )
    report = imported(patient, {"family": calendar}).report
    expected = [
        ("03-18 10:00", "Choir"),
        ("04-01 09:00", "Choir"),
        ("04-09 15:00", "Choir, later"),
        ("04-19 23:00", "Fair"),
    ]
    assert listed(patient) == expected
    assert report["skipped"] == {messages.CANCELLED: 1, messages.UNREADABLE: 1, messages.TOO_FREQUENT: 1}
    assert imported(patient, {"again": calendar}).report["duplicate"] == {"plans": 4}
    assert listed(patient) == expected
    assert "secret" not in Calendar.objects.first().text


@pytest.mark.parametrize("order", [1, -1])
def test_the_newer_copy_of_an_entry_wins_in_any_order(patient, order):
    for day in (10, 20)[::order]:
        imported(patient, {"c": ics(f"UID:a\nSUMMARY:Tea\nDTSTART:202403{day}T100000Z\nSEQUENCE:{day}")})
    assert listed(patient) == [("03-20 10:00", "Tea")]


def test_a_plan_suggests_a_title_and_people_for_the_stay_that_it_fits(patient):
    names = ("Maria Silva", "Rui Costa", "Rui Lopes", "Ana", "Inês")
    people = [make_person(patient, name, email=f"{n}@example.org") for n, name in enumerate(names)]
    lunch = "UID:a\nSUMMARY:Lunch with Maria and Rui, Ana’s treat\nDTSTART:20240301T120000Z\nDTEND:20240301T140000Z"
    guests = "\nATTENDEE:mailto:4@example.org\nATTENDEE;PARTSTAT=DECLINED:mailto:1@example.org"
    imported(patient, {"c": ics(lunch + guests, "UID:b\nSUMMARY:Holiday\nDTSTART;VALUE=DATE:20240301")})
    plans, hour = plans_between(patient, MARCH, MAY), timedelta(hours=1)
    plan = plan_for(plans, MARCH + 12.2 * hour, MARCH + 13.5 * hour)
    assert [person.name for person in plan_people(plan, people)] == ["Maria Silva", "Inês"]
    assert plan_for(plans, MARCH + 13.9 * hour, MARCH + 16 * hour) is None


@pytest.fixture
def feed(monkeypatch):
    class Feed(BaseHTTPRequestHandler):
        status, body = 200, ""

        def do_GET(self):
            self.send_response(self.status)
            self.end_headers()
            self.wfile.write(self.body.encode())

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Feed) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr("apps.core.outbound.public_address", lambda host: "127.0.0.1")
        Feed.url = f"http://calendar.invalid:{server.server_port}/private-key.ics"
        yield Feed
        server.shutdown()


def test_a_subscription_follows_changes_and_outlasts_failures(patient, feed):
    def refresh(status, *events):
        feed.status, feed.body = status, ics(*events, header="X-WR-CALNAME:Family\n")
        Calendar.objects.update(refreshed_at=timezone.now() - timedelta(hours=2))
        calendars_queue_due()
        settle(patient)
        return [plan.title for plan in plans_between(patient, MARCH, soon + timedelta(1))]

    soon = timezone.now() + timedelta(2)
    past, coming = "UID:a\nSUMMARY:Tea\nDTSTART:20240310T100000Z", f"UID:b\nDTSTART:{soon:%Y%m%dT%H%M%SZ}\nSUMMARY:"
    feed.body = "<html>Sign in</html>"
    with pytest.raises(AppError, match="not a calendar"):
        calendar_subscribe(patient=patient, url=feed.url)
    refresh(200, past, coming + "Dentist")
    assert calendar_subscribe(patient=patient, url=feed.url).name == "Family"
    settle(patient)
    assert refresh(200, past, coming + "Dentist") == ["Tea", "Dentist"]
    assert refresh(503) == ["Tea", "Dentist"]
    assert "503" in Calendar.objects.get().error
    assert refresh(200, coming + "Barber") == ["Tea", "Barber"]
    assert refresh(200) == ["Tea"]
    with connection.cursor() as cursor:
        cursor.execute("SELECT url FROM ingestion_calendar")
        assert "private-key" not in cursor.fetchone()[0]


def test_an_address_that_resolves_to_a_private_one_is_refused_before_connecting(as_carer, patient, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **options: [(2, 1, 6, "", ("10.0.0.7", 0))])
    monkeypatch.setattr("urllib3.util.connection.create_connection", lambda *args, **options: pytest.fail("connected"))
    page = as_carer.post(reverse("ingestion:calendars", args=[patient.id]), {"url": "webcal://calendar.invalid/a.ics"})
    assert "is a private address" in page.text
    assert not Calendar.objects.exists()
    assert not Plan.objects.exists()
