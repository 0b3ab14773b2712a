from dataclasses import replace
from datetime import time, timedelta

import pytest
from django.utils import timezone

from apps.dashboard.demo.life import Habit
from apps.events.claims import claim_add
from apps.events.edits import event_delete, visibility_set
from apps.events.models import ClaimKind, Event
from apps.patients.visibility import Audience, Role
from apps.routines import edits
from apps.routines.algorithms.schedule import Schedule
from apps.routines.alike import times_like
from apps.routines.finding import routines_find
from apps.routines.models import Routine, Summary
from apps.routines.selectors import chains_among, export_rows, routine_event_ids, routines_for, suggestions_for
from tests.factories import by_carer, make_event, make_place
from tests.routines.diaries import BAKERY, MARKET, PARK, diary_store, life_until_yesterday


@pytest.fixture
def market(patient):
    diary_store(patient, life_until_yesterday([MARKET]))
    return Routine.objects.get()


def judge(routine, verdict):
    edits.routines_judge(patient=routine.patient, routines=[routine], verdict=verdict)


def delete_visits(patient, count):
    for event in Event.objects.listed().order_by("start")[:count]:
        event_delete(by=by_carer(patient), event=event)
    routines_find(patient=patient)


def test_an_empty_diary_has_no_routines(patient):
    routines_find(patient=patient)
    assert export_rows(patient) == []


def test_a_routine_has_its_time_company_and_evidence(patient, market):
    assert market.name == "Old Town Market"
    assert market.when_text.startswith("Saturdays around 09:")
    assert market.evidence_text == "8 of the last 8 Saturdays"
    assert [person.name for person in market.people.all()] == ["Maria"]
    assert routine_event_ids(patient) == set(Event.objects.listed().values_list("id", flat=True))
    [row] = export_rows(patient)
    assert (row["lat"], row["period"], row["weekdays"], row["start"][:3]) == (market.place.lat, "weekly", [5], "09:")


def test_leaving_home_is_not_exported_as_a_habit_of_going_there(patient, market):
    edits.routine_add(patient=patient, title="", plan=edits.Plan("leaving", Schedule((0, 1)), time(9), 0))
    assert [row["kind"] for row in export_rows(patient)] == ["place"]


def test_chains_are_stored(patient):
    diary_store(patient, life_until_yesterday([BAKERY, PARK]))
    [[bakery, park]] = chains_among(Routine.objects.all())
    assert (bakery.place.type, park.place.type, park.leads_home) == ("bakery", "park", True)


def test_a_rule_backs_up_a_habit_without_doubling_it(market):
    assert market.rules == ["every_week"]


def test_a_rule_finds_a_habit_in_its_first_week(patient):
    diary_store(patient, life_until_yesterday([Habit(("club",), "weekdays", (0, 1, 2, 3, 4), 630, 90)], days=5))
    routine = Routine.objects.get()
    assert (routine.rules, routine.when_text[:26]) == (["five_days"], "Monday to Friday around 10")


def test_a_routine_goes_with_its_evidence(patient, market):
    delete_visits(patient, 1)
    assert Routine.objects.get().id == market.id
    delete_visits(patient, 5)
    assert not Routine.objects.exists()


@pytest.mark.parametrize("verdict", ["confirmed", "dismissed"])
def test_a_carers_word_survives_recomputing(patient, market, verdict):
    judge(market, verdict)
    edits.routine_rename(routine=market, title="Fish day")
    for count in (1, 5):
        delete_visits(patient, count)
        assert list(Routine.objects.values_list("id", "title", "verdict")) == [(market.id, "Fish day", verdict)]


def test_a_dismissed_routine_follows_its_place_into_a_merge(patient, market):
    judge(market, "dismissed")
    hall = make_place(patient, "Market hall", "market", market.lat + 0.002, market.lon)
    claim_add(by=by_carer(patient), subject=market.place, kind=ClaimKind.MERGE, id=str(hall.id))
    routines_find(patient=patient)
    assert list(Routine.objects.values_list("place", "verdict")) == [(hall.id, "dismissed")]


def test_an_added_routine_replaces_its_twin_and_keeps_its_own_time(patient, market):
    added = edits.routine_add(
        patient=patient, title="", plan=edits.Plan("place", Schedule((5,)), time(10), 30, market.place)
    )
    routines_find(patient=patient)
    routine = Routine.objects.get()
    assert (routine.id, routine.start, routine.evidence_text) == (added.id, time(10), "8 of the last 8 Saturdays")


def test_only_a_confirmed_routine_suggests(patient, market):
    last = Event.objects.listed().latest("start")
    unplaced = make_event(patient, last.start, detected_lat=market.lat + 0.0003, detected_lon=market.lon)
    far = make_event(patient, last.start, detected_lat=market.lat + 0.01, detected_lon=market.lon)
    late = make_event(patient, last.start + timedelta(hours=4), place=market.place)
    assert suggestions_for(patient, [unplaced]) == {}
    judge(market, "confirmed")
    assert list(suggestions_for(patient, [unplaced, far, late])) == [unplaced.id]

    edits.suggestion_accept(by=by_carer(patient), event=unplaced)
    unplaced.refresh_from_db()
    assert (unplaced.place, [person.name for person in unplaced.people.all()]) == (market.place, ["Maria"])


def test_routines_reach_the_person_only_when_confirmed_and_never_the_family(patient, market):
    def reached():
        return {role for role in Role if routines_for(Audience(patient, role))}

    assert reached() == {Role.CARER}
    judge(market, "confirmed")
    assert reached() == {Role.CARER, Role.PERSON, Role.COMPANY}
    visibility_set(by=by_carer(patient), subject=market.place, level="never")
    assert reached() == {Role.CARER}


def test_silence_at_the_end_of_the_diary_ends_nothing(patient, market, time_machine):
    time_machine.move_to(timezone.now() + timedelta(days=200))
    routines_find(patient=patient)
    assert Routine.objects.current().get().evidence_text == market.evidence_text


def test_times_like_this_one_go_by_type_hour_and_weekday(patient):
    habits = [
        MARKET,
        replace(MARKET, spots=("supermarket",), weekdays=(6,)),
        replace(MARKET, spots=("church",), weekdays=(2,)),
    ]
    places = diary_store(patient, life_until_yesterday(habits, days=14))
    event = Event.objects.filter(place=places["market"]).first()
    assert [other.place.type for other, _ in times_like(event)] == ["market", "supermarket", "supermarket"]


def test_a_routine_with_no_position_is_never_called_missed(patient, market):
    added = edits.routine_add(patient=patient, title="Choir", plan=edits.Plan("place", Schedule((4,)), time(10), 30))
    routines_find(patient=patient)
    added.refresh_from_db()
    assert added.history == []


def test_a_visit_today_is_shown_at_once_and_learned_from_tomorrow(patient, market, time_machine):
    time_machine.move_to("2025-06-14 11:00Z")
    visit = make_event(patient, timezone.now() - timedelta(hours=2, minutes=30), place=market.place)
    routines_find(patient=patient)
    learned_from = Summary.objects.get().fingerprint
    make_event(patient, timezone.now() - timedelta(hours=1), place=make_place(patient, "Kiosk", "cafe", 38.7, -9.1))
    routines_find(patient=patient)
    assert visit.id in routine_event_ids(patient)
    assert Summary.objects.get().fingerprint == learned_from
    time_machine.shift(timedelta(days=1))
    routines_find(patient=patient)
    assert Summary.objects.get().fingerprint != learned_from
