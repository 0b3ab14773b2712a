from datetime import date

import numpy as np
import pytest

from apps.core.errors import AppError
from apps.events import edits
from apps.events.algorithms.clusters import cluster_visits
from apps.events.claims import action_undo
from apps.events.detection.run import places_detect
from apps.events.models import Event, Place
from benchmarks.itinerary import MONDAY_S, Itinerary
from tests.events.diary import LISBON, days, listed, record, settle, spot
from tests.factories import by_carer

CAFE = (2400, 0, 60)


def nights(*stretches):
    """Each (east, count) is so many nights at one spot, with an hour at a shop each day."""
    life = Itinerary(MONDAY_S + 12 * 3600, LISBON)
    for east, count in stretches:
        for _ in range(count):
            life.go(east, 0, 10).stay(22.5 * 60).go(4000, 3000, 10).stay(90 - 50 / 3)
    return life.fixes(600)


def test_a_row_of_shops_does_not_chain_into_one_place():
    east = np.repeat([0, 60, 120, 180], 10) + np.random.default_rng(0).normal(0, 4, 40)
    lat, lon = np.array([list(spot(metres).values()) for metres in east]).T
    place_of, _ = cluster_visits(lat, lon, np.full(40, 45.0), np.empty((0, 2)))
    assert [len(set(shop)) for shop in place_of.reshape(4, 10).tolist()] == [1] * 4
    assert len(set(place_of)) == 4


def test_a_named_place_names_and_confirms_later_visits_and_never_moves(patient):
    record(patient, days(CAFE).fixes())
    place = listed(patient)[0].place
    edits.place_name(by=by_carer(patient), place=place, name="Café Luz", place_type="cafe")
    record(patient, days((2425, 0, 60), (2425, 0, 60), first_day=3).fixes())
    seen = {(event.place.name, event.place.lon, event.is_confirmed) for event in listed(patient)}
    assert (len(listed(patient)), seen) == (3, {("Café Luz", place.lon, True)})


def test_a_carer_tells_two_neighbouring_shops_apart_once(patient):
    next_door, by = (2430, 0, 30), by_carer(patient)
    record(patient, days(CAFE, CAFE, CAFE, next_door, next_door).fixes())
    edits.place_name(by=by, place=listed(patient)[0].place, name="Bakery")
    with pytest.raises(AppError, match="this close"):
        edits.place_separate(by=by, event=listed(patient)[0], name="Florist")
    action_id = edits.place_separate(by=by, event=listed(patient)[3], name="Florist")
    settle(patient)
    assert [event.place.name for event in listed(patient)] == ["Bakery"] * 3 + ["Florist"] * 2
    action_undo(patient=patient, action_id=action_id)
    settle(patient)
    assert {event.place.name for event in listed(patient)} == {"Bakery"}


def test_merged_places_stay_merged(patient):
    record(patient, days(CAFE, (2550, 0, 60)).fixes())
    kept, other = (event.place for event in listed(patient))
    edits.places_merge(by=by_carer(patient), kept=kept, other=other)
    record(patient, days((2550, 0, 60), first_day=3).fixes())
    assert [event.place for event in listed(patient)] == [kept] * 3


def slept_away(patient):
    return [event for event in listed(patient) if (event.end - event.start).total_seconds() > 20 * 3600]


def test_a_holiday_is_not_home(patient):
    record(patient, nights((0, 20), (8000, 7), (0, 12)))
    assert len(slept_away(patient)) == 7


def test_a_move_is_inferred_from_the_nights(patient):
    record(patient, nights((0, 25), (8000, 30)))
    assert slept_away(patient) == []
    assert Place.objects.get(type="home").lon == pytest.approx(spot(8000)["lon"], abs=2e-4)


def test_a_carer_dates_a_move(patient):
    record(patient, nights((0, 3), (8000, 1), (0, 3), (8000, 2), (0, 1)))
    new_home = slept_away(patient)[0].place
    edits.home_set(by=by_carer(patient), place=new_home, since=date(2025, 6, 10))
    settle(patient)
    assert [(event.start.day, event.place == new_home) for event in slept_away(patient)] == [(5, True), (11, False)]


def test_the_configured_home_outranks_a_few_nights_elsewhere(patient):
    record(patient, nights((8000, 4), (0, 1)))
    patient.home_lat, patient.home_lon = spot(60).values()
    patient.save()
    places_detect(patient=patient)
    assert len(slept_away(patient)) == 4
    assert Event.objects.get(is_background=True).place.is_home


def test_calling_the_inferred_home_a_hotel_makes_its_nights_events(patient):
    record(patient, nights((0, 3)))
    edits.place_name(by=by_carer(patient), place=Place.objects.get(type="home"), name="Hotel Sol", place_type="hotel")
    settle(patient)
    assert len(slept_away(patient)) == 3


def test_a_phone_that_is_off_at_night_still_shows_home(patient):
    record(patient, Itinerary(origin=LISBON).stay(60).go(900).stay(60).go(0).stay(60).fixes())
    assert len(listed(patient)) == 1
