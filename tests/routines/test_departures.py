from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from django.utils import timezone

from apps.core.fixes import Fixes
from apps.dashboard.demo.life import Habit, Visit, fixes_record
from apps.events.edits import event_delete
from apps.events.models import Event
from apps.ingestion.tracks import track_store
from apps.patients.models import Notice
from apps.patients.notices import notice_close
from apps.routines.algorithms.departures import lapse_find
from apps.routines.algorithms.history import History, Outcome
from apps.routines.finding import routines_find
from apps.routines.jobs import watch
from apps.routines.models import Departure, Routine
from apps.routines.notices import departures_announce
from tests.factories import by_carer
from tests.routines.diaries import diary_store, life_until_yesterday
from workers.runner import run_until_idle

YESTERDAY = date(2025, 6, 13)
PAPER = Habit(("newsagent",), "daily", tuple(range(7)), 600, 20)


def paper_life(missed_days=0, outing=None, **options):
    habits = [replace(PAPER, last_day=YESTERDAY - timedelta(days=missed_days))]
    life = life_until_yesterday(habits, days=18, **options)
    if outing is None:
        return life
    extra = [Visit("park", *(life.clock_s(YESTERDAY, 60 * hour) for hour in outing))]
    return life_until_yesterday(habits, days=18, extra=extra, **options)


@pytest.mark.parametrize(
    ("weeks", "kind"),
    [
        ("kkkkkkkkkkkkm", None),
        ("kkkkkkkkkkkkmm", "missed"),
        ("kkmkkmkkkmkkmm", None),
        ("kkkkkkkkkkkksssss", None),
        ("kkkkkkkkkkkkoooo", None),
        ("kkkkkkkkkkkkkkkkmkmmkmmk", "fading"),
        ("", None),
    ],
)
def test_lapses(weeks, kind):
    outcome = np.array(["koms".index(letter) for letter in weeks], dtype=int)
    assert [one.name[0].lower() for one in Outcome] == list("koms")
    lapse = lapse_find(History(7 * np.arange(len(weeks)), outcome, outcome))
    assert (lapse and lapse.kind) == kind


def test_one_skipped_visit_is_noted_but_raises_nothing(patient, as_carer):
    diary_store(patient, paper_life(missed_days=1))
    routine = Routine.objects.get(kind="place")
    assert "Not seen on Friday 13 June" in as_carer.get(f"/p/{patient.id}/routines/{routine.id}/").text
    assert not Departure.objects.exists() and not Notice.objects.exists()


def test_several_misses_raise_one_notice_that_names_no_place(patient):
    diary_store(patient, paper_life(missed_days=3))
    routines_find(patient=patient)
    notice = Notice.objects.get()
    assert "no visit the last 3 times" in notice.text and "15 of 15" in notice.text
    assert "Paper" not in notice.title + notice.text


def test_staying_at_home_for_days_is_noticed_with_no_new_event(patient, time_machine):
    diary_store(patient, paper_life())
    time_machine.move_to("2025-06-16 18:00Z")
    at_home = Event.objects.filter(is_background=True).latest("start")
    Event.objects.filter(id=at_home.id).update(end=timezone.now(), is_ongoing=True)
    watch(None)
    run_until_idle(patient.id, leave=["questions.ask"])
    assert "no visit the last 3 times" in Notice.objects.get().text


def test_a_silent_phone_raises_nothing(patient):
    life = paper_life()
    life.silent_days = set(life.days[-5:-1])
    diary_store(patient, life, with_fixes=True)
    assert not Departure.objects.exists()
    assert Routine.objects.get(kind="place").evidence_text == "12 of the last 12 days"


@pytest.mark.parametrize(("outing", "kind"), [((2.5, 3), "night"), ((12, 20), "long")])
def test_odd_outings_raise_a_notice(patient, outing, kind):
    diary_store(patient, paper_life(outing=outing), with_fixes=True)
    assert (Departure.objects.get().kind, Notice.objects.get().kind) == (kind, f"routine_{kind}")


def test_old_data_is_shown_but_raises_no_notice(patient, time_machine):
    life = paper_life(outing=(2.5, 3))
    time_machine.move_to("2025-07-14 07:00Z")
    diary_store(patient, life, with_fixes=True)
    assert Departure.objects.exists() and not Notice.objects.exists()


def test_a_hole_in_the_time_at_home_is_no_outing(patient):
    diary_store(patient, paper_life(), with_fixes=True)
    *_, third, second, last = Event.objects.filter(is_background=True).order_by("start")
    event_delete(by=by_carer(patient), event=third)
    Event.objects.filter(id__in=[second.id, last.id]).delete()
    routines_find(patient=patient)
    assert not Departure.objects.exists()


def test_that_was_fine_quiets_the_like_but_not_worse(patient, time_machine):
    diary_store(patient, paper_life(outing=(12, 20)), with_fixes=True)
    notice_close(notice=Notice.objects.get(), was_fine=True)
    again = Departure.objects.get()
    time_machine.move_to("2025-06-21 07:00Z")
    again.start, again.end = again.start + timedelta(weeks=1), again.end + timedelta(weeks=1)
    departures_announce(patient, [again])
    assert Notice.objects.count() == 1
    again.evidence["seen_min"] *= 2
    departures_announce(patient, [again])
    assert Notice.objects.count() == 2


def test_a_fading_habit_raises_one_notice(patient):
    turn = YESTERDAY - timedelta(days=28)
    habits = [replace(PAPER, last_day=turn), replace(PAPER, weekdays=(1, 4), first_day=turn + timedelta(days=1))]
    life = life_until_yesterday(habits, days=63)
    diary_store(patient, life)
    assert Departure.objects.get().kind == "fading"
    assert "8 of 28 times" in Notice.objects.get().text


def test_days_away_are_one_long_absence_and_no_missed_habit(patient):
    diary_store(patient, paper_life(outing=(-90, 20)), with_fixes=True)
    assert Departure.objects.get().kind == "long"


def test_a_night_walk_is_noticed_while_it_goes_on(patient, time_machine):
    """Through the real detector, with no stop on the way."""
    life = paper_life(outing=(2.5, 3))
    left_s = next(trip.start_s for trip in life.trips if trip.start_s > life.clock_s(YESTERDAY))
    home = life.town.spots["home"]
    seconds = np.arange(0, 1500, 30)
    walk = Fixes.of(left_s + seconds, home.lat + seconds / 100_000, np.full(len(seconds), home.lon))
    before = fixes_record(life, interval_s=240, gap_share=0).between(left_s - 4 * 86400, left_s)
    for fixes in (Fixes.join([before, walk[:14]]), walk[14:]):
        assert not Notice.objects.exists()
        time_machine.move_to(fixes.time_s[-1] + 10)
        track_store(patient=patient, fixes=fixes, source="phone")
        run_until_idle(patient.id)
    assert Notice.objects.get().kind == "routine_night"


def test_a_notice_is_in_the_patients_language(patient):
    patient.language = "pt"
    diary_store(patient, paper_life(missed_days=3))
    assert Notice.objects.get().text.startswith("Quase todos os dias, por volta das")
    assert "sem visita nas últimas 3 vezes" in Notice.objects.get().text
