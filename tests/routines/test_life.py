from itertools import pairwise

import numpy as np
import pytest

from apps.core.geo import distance_m
from apps.dashboard.demo.life import fixes_record, life_generate
from apps.ontology.place_types import LEAVES


@pytest.mark.parametrize("seed", range(5))
def test_stays_and_trips_fill_the_time_without_a_jump(seed):
    life = life_generate(seed, outings_per_week=14)
    assert {spot.type for spot in life.town.spots.values()} <= set(LEAVES)
    for (before, after), trip in zip(pairwise(life.stays), life.trips, strict=True):
        assert before.start_s < before.end_s == trip.start_s < trip.end_s == after.start_s
        assert distance_m(trip.route.lat[0], trip.route.lon[0], before.spot.lat, before.spot.lon) < 1
        assert distance_m(trip.route.lat[-1], trip.route.lon[-1], after.spot.lat, after.spot.lon) < 1


def test_the_phone_records_the_life_except_on_silent_days():
    life = life_generate(1, days=21)
    fixes = fixes_record(life, interval_s=120)
    assert np.array_equal(fixes.lat, fixes_record(life_generate(1, days=21), interval_s=120).lat)
    assert life.silent_days == set(life.days) - {life.day_of(time_s) for time_s in fixes.time_s} != set()
    for visit in life.visits:
        if life.day_of(visit.start_s) not in life.silent_days:
            during = fixes.between(visit.start_s, visit.end_s)
            assert np.median(distance_m(during.lat, during.lon, visit.spot.lat, visit.spot.lon)) < 50
