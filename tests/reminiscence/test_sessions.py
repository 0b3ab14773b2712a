from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from apps.core.dates import When
from apps.core.fixes import Fixes
from apps.ingestion.tracks import track_store
from apps.patients.models import Patient
from apps.reminiscence.models import Memory, Session, Song
from tests.factories import make_event, make_person, make_place, screen_of
from tests.reminiscence.album import alone, days_ago, hide, picture, remember, tell, titles, together, url


def visit(patient, name, days, hour=10, lat=38.71, **fields):
    place = make_place(patient, name, "cafe", lat=lat)
    return make_event(patient, days_ago(patient, days, hour), place=place, **{"confirmed": True, **fields})


def test_a_card_tells_who_where_and_when_and_then_invites(patient, relative, as_screen):
    event = visit(patient, "Café Central", 1, media=[picture(patient)], detected_people_ids=[str(relative.id)])
    tell(event, relative, "We shared a custard tart.")
    page = alone(as_screen, "yesterday")
    card = page.context["cards"][0]
    assert (card.title, card.lines[0]) == ("Café Central", "With Maria (your daughter).")
    assert card.lines[1].startswith(f"Yesterday, {days_ago(patient, 1):%A}")
    html = page.content.decode()
    assert html.index("/s/media/") < html.index("With Maria") < html.index("custard") < html.index(card.invitation)


def test_a_guess_is_never_shown_as_a_fact(patient, as_screen):
    guessed = make_place(patient, guess_name="Casino Royale")
    make_event(patient, days_ago(patient, 1), place=guessed, media=[picture(patient)], confirmed=True)
    visit(patient, "Unconfirmed Bar", 1, 15, confirmed=False)
    page = alone(as_screen, "week")
    assert titles(page) == ["From your album"]
    assert b"Casino" not in page.content


def test_each_choice_holds_its_own_memories(patient, relative, as_screen):
    year_ago = days_ago(patient, 0).replace(year=timezone.now().year - 4)
    cafe = visit(patient, "Café", 1)
    visit(patient, "Market", 5)
    remember(patient, "Picnic", When(year_ago, year_ago, "day"), people=[relative])
    Memory.objects.filter(event=remember(patient, "School", "1953", "childhood")).update(favourite=True)
    Song.objects.create(patient=patient, title="Fado")
    expected = {
        "week": ["Market", "Café"],
        "on_this_day": ["Picnic"],
        f"person:{relative.id}": ["Maria", "Picnic"],
        f"place:{cafe.place_id}": ["Café"],
        "chapter:childhood": ["School"],
        "story": ["School", "Picnic"],
        "favourites": ["School"],
        "music": ["Fado"],
    }
    assert {choice: titles(alone(as_screen, choice)) for choice in expected} == expected


@pytest.mark.parametrize("choice", ["", "person:x", "day:2026-13-01", "day:9999-12-31", "chapter:nope", "\0"])
def test_a_choice_that_does_not_exist_is_refused(as_screen, choice):
    assert alone(as_screen, choice).status_code == 400


def test_someone_with_no_pictures_gets_prompts_from_their_own_youth(patient, as_screen):
    patient.birth_year = 1932
    patient.save()
    assert len(titles(alone(as_screen))) == 12
    music = titles(alone(as_screen, "theme:music"))
    assert "Rock and roll" in music
    assert "Cassette tapes" not in music


def test_the_next_session_avoids_what_was_just_seen(patient, as_screen):
    for index in range(22):
        remember(patient, f"Memory {index}", media=[])
    first = alone(as_screen).context["session"]
    as_screen.post(url("screen_seen", first), {"card": first.cards})
    assert not set(first.cards) & set(alone(as_screen).context["session"].cards)


def test_a_skipped_card_rests_on_every_screen_and_comes_back(patient, as_carer, as_screen):
    card = f"event:{remember(patient, 'School').id}"
    open_elsewhere = alone(as_screen, "story").context["session"]
    session = together(as_carer, patient, "story").context["session"]
    as_carer.post(url("respond", patient, session), {"card": card, "response": "skipped"})
    assert titles(as_screen.get(url("screen_session", open_elsewhere))) == []
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        assert titles(alone(as_screen, "story")) == ["School"]
    assert titles(alone(as_screen, "story")) == []
    as_carer.post(url("wake", patient), {"card": card})
    assert titles(alone(as_screen, "story")) == ["School"]


def test_a_screen_cannot_open_a_session_held_with_company(patient, as_carer):
    session = together(as_carer, patient).context["session"]
    assert screen_of(patient).get(url("screen_session", session)).status_code == 404


def test_a_stray_tap_is_not_a_session(patient, as_carer):
    session = together(as_carer, patient).context["session"]
    as_carer.post(url("seen", patient, session), {"card": [session.cards[0], "theme:not-in-it"]})
    assert not Session.objects.get().took_place
    as_carer.post(url("seen", patient, session), {"card": session.cards[1]})
    assert Session.objects.get().took_place


def test_a_death_is_neither_hidden_nor_announced(patient, as_screen):
    wife = make_person(patient, "Rosa", relationship="Wife", has_died=True, agreed_words="She is at peace.")
    page = alone(as_screen, f"person:{wife.id}")
    assert page.context["cards"][0].lines == ["Your wife."]
    remember(patient, "Wedding", people=[wife])
    assert b"Rosa" in alone(as_screen, "story").content
    assert b"Rosa" not in as_screen.get(url("screen_home")).content
    assert not any(word in page.content.decode() for word in ("died", "at peace", "say to Rosa"))


def test_the_route_goes_stop_by_stop_and_never_past_a_hidden_place(patient, as_screen):
    stops = [
        visit(patient, name, 1, hour, lat)
        for name, hour, lat in (("A", 9, 38.71), ("Secret", 11, 38.79), ("B", 13, 38.72), ("C", 15, 38.73))
    ]
    hide(stops[1].place)
    times = [days_ago(patient, 1, hour).timestamp() + minute * 60 for hour in (10, 12, 14) for minute in (10, 20, 30)]
    track_store(patient=patient, fixes=Fixes.of(times, [38.788] * 6 + [38.725] * 3, [-9.14] * 9), source="test")
    page = alone(as_screen, "yesterday")
    assert titles(page) == ["A", "B", "C", "First: A", "Then: B", "Then: C"]
    assert b"38.725" in page.content
    assert b"38.788" not in page.content
    assert b"38.79" not in page.content


def test_queries_do_not_grow_with_the_cards(patient, relative, as_screen):
    def count():
        with CaptureQueriesContext(connection) as queries:
            alone(as_screen, "story")
        return len(queries)

    remember(patient, "First", people=[relative], story="Once")
    count()
    few = count()
    for index in range(6):
        remember(patient, f"Memory {index}", people=[relative], story="Again")
    assert count() == few


def test_an_open_page_is_sent_nothing_until_something_changes(patient, as_screen, time_machine):
    time_machine.move_to("2026-01-12", tick=False)
    event = remember(patient, "School")
    address = url("screen_session", alone(as_screen, "story").context["session"])
    asking = {"X-Live": "1", "If-None-Match": as_screen.get(address, headers={"X-Live": "1"})["ETag"]}
    assert as_screen.get(address, headers=asking).status_code == 304
    time_machine.shift(1)
    hide(event)
    assert as_screen.get(address, headers=asking).status_code == 200


def test_a_home_with_no_units_has_a_way_back_for_staff(patient, as_screen):
    assert "Staff" not in as_screen.get(url("screen_today")).text
    Patient.objects.bulk_create(Patient(name=name, timezone="UTC") for name in ("Ann", "Bill"))
    assert "Sign in as staff" in as_screen.get(url("screen_today")).text
