from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.core.fixes import Fixes
from apps.core.geo import distance_m, from_metres
from apps.events.algorithms.neighbourhood import detect_around
from apps.events.algorithms.stays import Settings, detect_stays, detect_stops
from apps.events.algorithms.trips import arrivals
from benchmarks.itinerary import ORIGIN, Itinerary, only_after


def outing(speed_m_s=1.3, **options):
    return Itinerary(**options).stay(120).go(2000, 0, speed_m_s).stay(90).go(0, 0, speed_m_s).stay(120)


def assert_found(stays, spans, within_s=120):
    assert np.array([(stay.start_s, stay.end_s) for stay in stays]) == pytest.approx(
        np.array(spans), abs=within_s, rel=0
    )


def without(fixes, start_s, end_s):
    return fixes[(fixes.time_s <= start_s) | (fixes.time_s >= end_s)]


def moved(fixes, indices, east, accuracy_m=15):
    fixes.lat[indices], fixes.lon[indices] = from_metres(east, 0, *ORIGIN)
    fixes.accuracy_m[indices] = accuracy_m
    return fixes


@pytest.mark.parametrize(
    ("speed_m_s", "tracker", "within_s"),
    [
        (1.3, {"every_s": 1}, 60),
        (0.35, {"noise_m": 8}, 180),
        (1.3, {"every_s": 900}, 600),
        (0.5, {"every_s": 900}, 900),
        (1.3, {"accuracy_m": None}, 60),
        (1.3, {"every_s": 60, "noise_m": 35, "accuracy_m": None}, 360),
    ],
)
def test_an_outing_is_found_whatever_the_pace_and_tracker(speed_m_s, tracker, within_s):
    day = outing(speed_m_s)
    stays = detect_stays(day.fixes(**tracker))
    assert_found(stays, day.stays, within_s)
    assert distance_m(stays[1].lat, stays[1].lon, *from_metres(2000, 0, *ORIGIN)) < 25


@pytest.mark.parametrize("speed_m_s", [0.6, 1.3, 12])
def test_a_tracker_that_reports_only_after_500_metres(speed_m_s):
    day = Itinerary().go(2200, 0, speed_m_s).stay(90).go(2200, 2200, speed_m_s)
    [stay] = detect_stays(only_after(day.fixes(every_s=5), 500))
    assert_found([stay], day.stays, 700)
    assert distance_m(stay.lat, stay.lon, *from_metres(2200, 0, *ORIGIN)) < stay.radius_m


def test_a_day_at_home_with_a_fix_every_quarter_hour_is_one_observed_stay():
    [stay] = detect_stays(Itinerary().stay(24 * 60).fixes(every_s=900, noise_m=25))
    assert stay.duration_s == 86400
    assert stay.inferred_s < 900


def test_a_silent_night_is_one_stay_with_its_silence_inferred():
    night = Itinerary().stay(12 * 60)
    start_s, end_s = night.stays[0]
    [stay] = detect_stays(without(night.fixes(), start_s + 3600, end_s - 3600))
    assert (stay.start_s, stay.end_s) == (start_s, end_s)
    assert stay.inferred_s == pytest.approx(10 * 3600, abs=60)


def test_a_phone_that_sleeps_on_arrival_and_wakes_down_the_road():
    day = outing()
    arrived_s, left_s = day.stays[1]
    assert_found(detect_stays(without(day.fixes(), arrived_s + 30, left_s + 200)), day.stays)


def test_a_very_long_silence_is_not_bridged():
    week = Itinerary().stay(60).halt(3 * 24 * 60).stay(60)
    assert_found(detect_stays(without(week.fixes(), week.stays[0][1], week.stays[1][0])), week.stays, 1)


@pytest.mark.parametrize("every_s", [30, 900])
@pytest.mark.parametrize(("east", "accuracy_m"), [(400, 10), (3000, 10), (900_000, 10), (1500, 2000)])
def test_stray_fixes_make_no_outing(every_s, east, accuracy_m):
    day = Itinerary().stay(600)
    [stay] = detect_stays(moved(day.fixes(every_s), [10, 25], east, accuracy_m))
    assert stay.duration_s == 36000
    assert distance_m(stay.lat, stay.lon, *ORIGIN) < 10


@pytest.mark.parametrize(("phone_s", "tablet_s"), [(30, 600), (60, 60), (60, 300), (300, 300)])
def test_a_tablet_left_at_home_does_not_teleport_them(phone_s, tablet_s):
    day = outing()
    tablet = Itinerary(day.corners[0][0] + phone_s / 2).stay(380).fixes(tablet_s, seed=1)
    assert_found(detect_stays(Fixes.join([day.fixes(phone_s), tablet])), day.stays, 900)


def test_a_train_and_slow_traffic_make_no_stay():
    ride = Itinerary()
    for station in range(1, 6):
        ride.go(station * 4000, 0, 25).halt(1.5)
    for shuffle in range(1, 30):
        ride.go(20_000, shuffle * 50, 3).halt(1)
    assert detect_stays(ride.fixes(every_s=5)) == []


@pytest.mark.parametrize("accuracy_m", [2000, np.nan])
def test_a_position_frozen_underground_is_no_stay(accuracy_m):
    fixes = Itinerary().go(30_000, 0, 15).fixes()
    assert detect_stays(moved(fixes, slice(20, 38), 9000, accuracy_m)) == []


def test_a_trace_that_ends_during_a_stay_leaves_it_ongoing():
    fixes = outing().fixes(every_s=7)
    stays = detect_stays(fixes)
    assert [stay.ongoing for stay in stays] == [False, False, True]
    assert stays[-1].end_s == fixes.time_s[-1]


def test_a_brief_stop_counts_only_as_the_purpose_of_a_round_trip():
    errand = Itinerary().stay(60).go(900, 0, 6).stay(4).go(0, 0, 6).stay(60)
    passing = Itinerary().stay(60).go(900, 0, 6).halt(4).go(2000, 0, 6).stay(60)
    assert [stay.errand for stay in detect_stays(errand.fixes())] == [False, True, False]
    assert_found(detect_stays(passing.fixes()), passing.stays)


def test_strolling_round_a_site_is_one_stay():
    visit = Itinerary().go(1000)
    arrived_s = visit.now_s
    for east, north in np.random.default_rng(1).uniform(-40, 40, (40, 2)):
        visit.go(1000 + east, north, 0.7).halt(0.3)
    spans = [(arrived_s, visit.now_s)]
    assert_found(detect_stays(visit.go(2000).fixes()), spans, 180)


def test_a_stay_on_the_date_line():
    [stay] = detect_stays(Itinerary(origin=(-16.8, 180)).stay(60).fixes())
    assert distance_m(stay.lat, stay.lon, -16.8, 180) < 5


def test_settings_change_what_counts():
    fixes = Itinerary().go(500).stay(7).go(1000).stay(40).go(1500).fixes()
    counts = [len(detect_stays(fixes, s)) for s in (Settings(), Settings(shortest_s=900), Settings(eagerness=-1))]
    assert counts == [2, 1, 1]


def test_trips_have_a_distance_and_a_mode():
    day = Itinerary().stay(30).go(600).go(600, 600).stay(30).go(8600, 600, 11).stay(30)
    fixes = day.fixes(noise_m=3)
    first, walk, ride = arrivals(fixes, detect_stays(fixes))
    assert (first, walk.mode, ride.mode) == (None, "walk", "vehicle")
    assert (walk.distance_m, ride.distance_m) == pytest.approx((1200, 8000), rel=0.05)


def test_a_leap_between_two_fixes_is_no_trip():
    fixes = Fixes.of(1.7e9 + 30 * np.arange(240), np.repeat([38.7, 39.15], 120), np.full(240, -9.1))
    assert arrivals(fixes, detect_stays(fixes)) == [None, None]


def rough_weeks(seed, days=16):
    """Outings, halts, strays, mast fixes and silences of every length."""
    random = np.random.default_rng(seed)
    life = Itinerary()
    while life.now_s < life.corners[0][0] + days * 86400:
        life.stay(np.exp(random.uniform(0, 7.5)))
        life.go(*random.choice([0, 90, 400, 3000], 2), random.choice([0.4, 1.3, 10]))
    fixes = life.fixes(random.choice([60, 300, 900]), random.choice([5, 30]), seed=seed)
    moved(fixes, random.integers(len(fixes), size=30), 2500, random.choice([10, 1500]))
    for start_s in random.choice(fixes.time_s, 12):
        fixes = without(fixes, start_s, start_s + np.exp(random.uniform(6, 12)))
    return fixes


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10**6))
def test_stays_never_overlap_and_ignore_order_and_repeats(seed):
    fixes = rough_weeks(seed, days=4)
    stops = detect_stops(fixes)
    assert all(a.start_s < a.end_s <= b.start_s for a, b in pairwise(stops))
    assert all(0 <= stop.inferred_s <= stop.duration_s for stop in stops)
    assert detect_stops(Fixes.join([fixes, fixes])[np.random.default_rng(seed).permutation(2 * len(fixes))]) == stops


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.floats(0, 1), st.floats(1, 2e5))
def test_detecting_a_neighbourhood_equals_detecting_everything(seed, where, length_s):
    fixes = rough_weeks(seed)
    history = fixes.time_s[0], fixes.time_s[-1]
    start_s = np.interp(where, [0, 1], history)
    before = detect_stops(without(fixes, start_s, start_s + length_s))
    near = detect_around(fixes.between, history, (start_s, start_s + length_s), Settings())
    earlier = [stop for stop in before if stop.end_s <= near.start_s]
    later = [stop for stop in before if stop.start_s >= near.end_s]
    inside = [stop for stop in near.stops if near.start_s <= stop.start_s < near.end_s]
    assert earlier + inside + later == detect_stops(fixes)


def test_a_new_fix_reads_the_same_few_days_however_long_the_history():
    def fixes_read(days):
        life = Itinerary()
        for _ in range(days):
            life.stay(1320).go(900, 0, 1).stay(90).go(0, 0, 1)
        fixes = life.fixes(300)
        last_s = fixes.time_s[-1]
        return len(detect_around(fixes.between, (fixes.time_s[0], last_s), (last_s, last_s), Settings()).fixes)

    assert fixes_read(30) == fixes_read(300) < 10 * 288


def test_a_long_stay_counts_even_if_its_position_never_varies_and_is_reached_by_a_leap():
    day = Itinerary().stay(60).go(20_000, 0, 1000).stay(40).go(0, 0, 1000).stay(60)
    assert_found(detect_stays(day.fixes(noise_m=0, accuracy_m=None)), day.stays)


def test_a_moment_at_the_end_of_the_garden_does_not_cut_a_stay():
    day = Itinerary().stay(12).go(110).halt(4).go(0).stay(12)
    assert_found(detect_stays(day.fixes()), [(day.stays[0][0], day.stays[1][1])])


def test_weeks_without_leaving_are_cut_so_that_a_new_fix_need_not_read_them_all():
    fixes = Itinerary().stay(400 * 1440).fixes(900)
    stays, last_s = detect_stays(fixes), fixes.time_s[-1]
    assert all(one.end_s == other.start_s and 4 <= one.duration_s / 86400 <= 22 for one, other in pairwise(stays))
    near = detect_around(fixes.between, (fixes.time_s[0], last_s), (last_s, last_s), Settings())
    assert len(near.fixes) < len(fixes) / 4
    assert [s for s in near.stops if s.start_s >= near.start_s] == [s for s in stays if s.start_s >= near.start_s]


def test_a_week_from_long_ago_does_not_read_the_years_that_came_after_the_gap():
    life = Itinerary()
    for _ in range(700):
        life.stay(1320).go(900, 0, 1).stay(90).go(0, 0, 1)
    whole = life.fixes(900)
    fixes = Fixes.join([whole[: 7 * 96], whole[400 * 96 :]])
    first_s, last_s = fixes.time_s[[0, -1]]
    near = detect_around(fixes.between, (first_s, last_s), (first_s, first_s + 7 * 86400), Settings())
    assert len(near.fixes) < 80 * 96
    assert [s for s in near.stops if s.end_s <= near.end_s] == [s for s in detect_stops(fixes) if s.end_s <= near.end_s]
