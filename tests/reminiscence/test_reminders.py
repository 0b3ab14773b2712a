from datetime import UTC, date, datetime, time, timedelta

import numpy as np
import pytest
import time_machine

from apps.core.fixes import Fixes
from apps.ingestion.models import Calendar, Plan
from apps.ingestion.tracks import track_store
from apps.reminiscence.activities import activity_plan
from apps.reminiscence.algorithms.messages import UnclearError, Wish, wish_in
from apps.reminiscence.algorithms.whereabouts import situation_from
from apps.reminiscence.models import AllowedSender, Reminder
from apps.routines.models import Routine
from tests.factories import make_person, make_place
from tests.reminiscence.album import upload, url

MONDAY = datetime(2026, 1, 12, 10, 0, tzinfo=UTC)
HOME = (38.7, -9.15)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(MONDAY, tick=False) as traveller:
        yield traveller


def showing(screen, page="screen_today", at=MONDAY):
    reminders = screen.get(url(page)).context["today"].reminders
    return next((due.text for due in reminders if due.occurrence.start <= at < due.occurrence.end), None)


def minutes_from_home(*spans):
    """Each span is minutes and kilometres north of home; they end now."""
    north = np.concatenate([[km] * minutes for minutes, km in spans])
    return Fixes.of(
        MONDAY.timestamp() - 60 * np.arange(len(north))[::-1], HOME[0] + north / 111, np.full(len(north), HOME[1])
    )


def test_a_carer_adds_a_reminder_with_steps_and_sees_it_acknowledged(patient, as_carer, as_screen):
    form = {
        "text": "Tea",
        "trigger": "time",
        "start": "09:30",
        "weekdays": [0],
        "step0-text": "Fill the cup",
        "step0-picture": upload(),
    }
    as_carer.post(url("reminder_add", patient), form)
    [due] = as_screen.get(url("screen_today")).context["today"].reminders
    assert as_screen.get(f"/s/media/{due.steps[0][1].id}/thumb/").status_code == 200
    assert b"Acknowledged at" not in as_carer.get(url("reminders", patient)).content
    for key in (due.occurrence.key, due.occurrence.key, "made-up"):
        as_screen.post(url("screen_done"), {"key": key, "at": int(MONDAY.timestamp() - 600) * 1000})
    assert showing(as_screen) is None
    assert as_carer.get(url("reminders", patient)).content.count(b"Acknowledged at 09:50") == 1


@pytest.mark.parametrize(
    "form",
    [
        {"trigger": "time"},
        {"trigger": "before_outing"},
        {"trigger": "at_home", "day": "2025-01-01"},
        {"trigger": "at_home", "day": "2026-02-01", "weekdays": [1]},
    ],
)
def test_a_reminder_that_could_never_show_is_refused(patient, as_carer, form):
    assert as_carer.post(url("reminder_add", patient), {"text": "Tea", **form}).context["form"].errors
    assert not Reminder.objects.exists()


def test_a_reminder_keeps_its_local_hour_when_the_clocks_change(patient, as_screen, clock):
    clock.move_to(datetime(2026, 3, 27, 12, tzinfo=UTC))
    Reminder.objects.create(patient=patient, text="Tea", start=time(9))
    starts = [due.occurrence.start for due in as_screen.get(url("screen_today")).context["today"].reminders]
    assert [start.hour for start in starts[:2]] == [9, 8]


def test_a_reminder_runs_past_midnight(patient, as_screen, clock):
    Reminder.objects.create(patient=patient, text="It is still night", day=MONDAY.date(), start=time(23), end=time(5))
    clock.move_to(night := MONDAY + timedelta(hours=17))
    assert showing(as_screen, at=night) == "It is still night"


def test_coming_back_and_being_at_home_follow_the_phone(patient, as_screen, clock):
    patient.home_lat, patient.home_lon = HOME
    patient.save()
    Reminder.objects.create(patient=patient, text="Water the plants", trigger="at_home")
    Reminder.objects.create(patient=patient, text="Hang up the keys", trigger="coming_back")
    assert (showing(as_screen), showing(as_screen, "screen_phone")) == ("Water the plants", None)
    track_store(patient=patient, fixes=minutes_from_home((30, 2), (5, 0)), source="test")
    assert showing(as_screen, "screen_phone") == "Hang up the keys"
    clock.move_to(later := MONDAY + timedelta(hours=2))
    assert showing(as_screen, "screen_phone", later) is None


@pytest.mark.parametrize(
    ("spans", "at_home", "came_back"),
    [
        ([(30, 0), (1, 2), (5, 0)], True, False),
        ([(30, 0), (1, 2)], None, False),
        ([(5, 0), (9, 2)], False, False),
        ([(20, 2), (5, 0), (1, 2), (2, 0)], True, True),
    ],
)
def test_a_stray_fix_is_no_outing(spans, at_home, came_back):
    situation = situation_from(minutes_from_home(*spans), HOME, MONDAY.timestamp())
    assert (situation.at_home, situation.came_back_at is not None) == (at_home, came_back)


def test_a_reminder_follows_its_confirmed_routine(patient, as_carer, as_screen):
    place = make_place(patient, "Market", "market")
    routine = Routine.objects.create(
        patient=patient, place=place, verdict="confirmed", weekdays=[0], minute=630, first_day=date(2025, 1, 6)
    )
    as_carer.post(
        url("reminder_add", patient), {"text": "Take the bag", "trigger": "before_outing", "routine": routine.id}
    )
    assert showing(as_screen) == "Take the bag"
    Routine.objects.update(verdict="dismissed")
    assert showing(as_screen) is None
    assert b"Not shown" in as_carer.get(url("reminders", patient)).content


def test_a_calendar_reminds_only_once_a_carer_has_chosen_it(patient, relative, as_carer, as_screen):
    calendar, soon = Calendar.objects.create(patient=patient, name="Family"), MONDAY + timedelta(minutes=30)
    Plan.objects.create(patient=patient, calendar=calendar, key="a", start=soon, end=soon, title="Walk with Maria")
    assert showing(as_screen) is None
    as_carer.post(url("sources", patient), {"source": calendar.id})
    assert showing(as_screen) == "Walk with Maria"
    assert as_screen.get(url("screen_today")).context["today"].plans[0][0].visitor == relative


def test_visits_and_birthdays_stop_with_a_death(patient, as_screen):
    rosa = make_person(patient, "Rosa", birthday=date(1950, 1, 12))
    activity_plan(residents=[patient], kind="visit", title="", day=MONDAY.date(), time=time(15), visitor="rosa")
    assert all(
        words in as_screen.get(url("screen_today")).content.decode()
        for words in ("Rosa is coming", "Rosa’s birthday", "3:00 pm")
    )
    rosa.has_died = True
    rosa.save()
    assert b"Rosa" not in as_screen.get(url("screen_today")).content


def test_only_an_allowed_relative_sends_a_reminder(patient, relative, relative_link, client, as_screen):
    address, form = (
        url("relative_reminder", relative_link.token),
        {"text": "I am on my way", "day": "2026-01-12", "at": "10:00"},
    )
    assert client.post(address, form).status_code == 400
    AllowedSender.objects.create(patient=patient, person=relative)
    for _ in range(2):
        client.post(address, form)
    assert (showing(as_screen), Reminder.objects.count()) == ("I am on my way", 1)


@pytest.mark.parametrize(
    ("message", "text", "day", "at"),
    [
        ("Remind Dad to take the cake out at 3pm", "Take the cake out", 12, time(15)),
        ("reminder: tomorrow 09:30 Rui is coming", "Rui is coming", 13, time(9, 30)),
        ("REMINDER 2 eggs are in the fridge", "2 eggs are in the fridge", 12, time(10)),
        ("remind him that the match is on at 8 a.m.", "The match is on", 13, time(8)),
        ("Reminder on Friday at 12.15 lunch", "Lunch", 16, time(12, 15)),
        ("Reminder tonight at 8 football", "Football", 12, time(20)),
        ("Lembrete amanhã às 9h30 vou aí", "Vou aí", 13, time(9, 30)),
        ("lembrar o pai de regar as plantas às 18h", "Regar as plantas", 12, time(18)),
    ],
)
def test_reading_a_message(message, text, day, at):
    assert wish_in(message, MONDAY) == Wish(text, date(2026, 1, day), at)


@pytest.mark.parametrize(
    "ending",
    [
        "",
        "at 8 tea",
        "at 25:00 tea",
        "tomorrow tea",
        "3/2 at 15:00 tea",
        "5 March 15:00 tea",
        "every day 15:00 tea",
        "in 20 minutes tea",
        "today 09:00 tea",
        "next Friday 15:00 tea",
    ],
)
def test_an_unclear_time_is_never_guessed(ending):
    with pytest.raises(UnclearError):
        wish_in(f"Reminder {ending}", MONDAY)
