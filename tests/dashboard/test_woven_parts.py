"""What other apps add to the overview, the day and a place."""

from datetime import timedelta

import numpy as np
import pytest
from django.urls import reverse
from django.utils import timezone

from apps.events.claims import Author, claims_add
from apps.events.edits import describe, naming, place_name
from apps.events.models import PlaceArticle
from apps.ingestion.live.devices import device_add
from apps.patients.consent import consent_record, consent_withdraw
from apps.patients.models import Notice, Purpose
from apps.patients.notices import notice_close, notice_raise
from apps.wellbeing.routes import route_add, ways_learn
from tests.dashboard.diaries import HOUR, make_day, url
from tests.factories import NOON, by_carer, make_event, make_place


def test_the_day_says_how_familiar_a_walk_was_while_there_is_consent(as_carer, patient):
    day = make_day(patient)
    for event, start in ((day.coffee, NOON - HOUR / 3), (day.errand, NOON + HOUR)):
        event.trip_start, event.trip_distance_m, event.trip_mode = start, 600, "walk"
        event.save()
    consent_record(patient=patient, purpose=Purpose.ROUTES, decided_by="Artur")
    to_the_cafe = np.array([[place.lat, place.lon] for place in (day.home, day.cafe)])
    route_add(patient=patient, name="To the café", lines=[to_the_cafe])
    ways_learn(patient=patient)

    page = as_carer.get(url(patient, "day", day.date))
    familiar, new = (entry.adherence for entry in page.context["entries"] if entry.kind == "trip")
    assert (familiar, new) == pytest.approx((1, 0), abs=0.2)
    assert page.text.count(" familiar</p>") == 1
    assert "Off the familiar routes" in page.text
    assert "off" in {feature["properties"]["kind"] for feature in page.context["map"]["features"]}

    consent_withdraw(patient=patient, purpose=Purpose.ROUTES)
    assert "familiar" not in as_carer.get(url(patient, "day", day.date)).text


def test_the_overview_shows_open_notices_with_their_dates_and_counts_the_rest(as_carer, patient):
    notices = [notice_raise(patient=patient, kind="fall", episode=f"{n}", title=f"Knock {n}") for n in range(6)]
    for day, notice in enumerate(notices):
        Notice.objects.filter(id=notice.id).update(happened_at=NOON + timedelta(days=day))
    notice_close(notice=notices[5])
    page = as_carer.get(url(patient, "overview")).text
    assert [n for n in range(6) if f"Knock {n}" in page] == [2, 3, 4]
    assert "Sat 21 Jun, 12:00" in page
    assert f'href="{reverse("wellbeing:notices", args=[patient.id])}">Have a look' in page
    assert "2 more notices" in page


def test_the_overview_follows_a_phone_through_a_pause(as_carer, patient):
    phone, overview = device_add(patient=patient, kind="traccar", label="Old Nokia"), url(patient, "overview")
    assert "Phone: waiting for the first position" in as_carer.get(overview).text
    fix = {"lat": 38.71, "lon": -9.14, "batt": 80, "timestamp": int(timezone.now().timestamp()) - 5}
    as_carer.get(f"/in/traccar/{phone.secret}/", fix)
    assert "Battery 80%" in as_carer.get(overview).text

    steps = [("pause", "Phone: paused", "resume"), ("resume", "Phone: first position received", "pause")]
    for action, status, button in steps:
        page = as_carer.post(
            reverse("patients:pause", args=[patient.id]), {"action": action, "next": overview}, follow=True
        )
        assert status in page.text
        assert f'value="{button}"' in page.text

    device_add(patient=patient, kind="owntracks", label="Tablet")
    page = as_carer.get(overview).text
    assert "Old Nokia: first position received" in page
    assert "Tablet: waiting for the first position" in page


def test_a_place_shows_its_credited_article_until_it_is_renamed(as_carer, patient):
    place = make_place(patient, "Jardim da Estrela", "park")
    assert "Wikipedia" not in as_carer.get(url(patient, "place", place)).text
    picture = {"picture_base64": "AAAA", "picture_artist": "<b>Someone</b>", "picture_licence": "CC BY 4.0"}
    PlaceArticle.objects.create(patient=patient, place=place, place_name=place.name, summary="A <i>garden", **picture)
    page = as_carer.get(url(patient, "place", place)).text
    assert "A &lt;i&gt;garden" in page
    assert "Picture: &lt;b&gt;Someone&lt;/b&gt;, CC BY 4.0" in page
    assert "Text: Wikipedia, CC BY-SA 4.0" in page

    place_name(by=by_carer(patient), place=place, name="The bandstand")
    assert "Wikipedia" not in as_carer.get(url(patient, "place", place)).text


def test_renaming_a_place_does_not_change_what_a_relative_said(as_carer, patient, relative):
    event = make_event(patient, place=make_place(patient))
    said = [*describe(event, place=event.place), naming(event.place, name="The corner café")]
    claims_add(by=Author(person=relative), statements=said)
    place_name(by=by_carer(patient), place=event.place, name="Café Central")
    page = as_carer.get(url(patient, "event", event)).text
    assert "It was at The corner café." in page
    assert "It was at Café Central." not in page


def test_a_stay_on_which_the_track_ended_long_ago_can_be_confirmed_and_so_closed(as_carer, patient):
    familiar = make_place(patient, "Café Central", "cafe")
    event = make_event(patient, place=familiar, confidence=0.9, detected_ongoing=True)
    pages, button = (url(patient, "day", NOON.date()), url(patient, "event", event)), f'name="event" value="{event.id}"'
    assert all(button in as_carer.get(page).text for page in pages)
    as_carer.post(url(patient, "confirm"), {"event": event.id})
    assert not any(button in as_carer.get(page).text for page in pages)
