import numpy as np
import pytest

from apps.core.fixes import Fixes
from apps.core.geo import from_metres
from apps.wellbeing.algorithms.concerns import find_concerns
from apps.wellbeing.algorithms.ways import OFF, ON, UNSURE, Ways, adherence
from tests.wellbeing.signals import HOME, stay, way

USUAL = [(0, 0), (600, 0), (600, 500)]
ASTRAY = [(0, 0), (300, 0), (300, -1200)]
BLOCK = [(0, 0), (150, 0), (150, 150), (0, 150)]
WAYS = Ways.learn(way(USUAL, day * 86_400) for day in range(5))


def kinds(fixes, ways=WAYS):
    return [concern.kind for concern in find_concerns(fixes, ways)]


@pytest.mark.parametrize(
    ("north_m", "accuracy_m", "state"), [(20, 5, ON), (80, 5, OFF), (80, 50, ON), (900, 50, OFF), (900, 800, UNSURE)]
)
def test_a_point_is_judged_with_its_accuracy(north_m, accuracy_m, state):
    assert WAYS.classify(Fixes.of([0], *from_metres([200], [north_m], *HOME), [accuracy_m])) == [state]


def test_one_outing_does_not_make_a_way_familiar_but_a_drawing_does():
    there, back = way(ASTRAY, 86_000), way(ASTRAY[::-1], 90_000)
    assert kinds(there, Ways.learn([there, back])) == ["off_route"]
    assert kinds(there, Ways.from_bytes(Ways.learn([], [from_metres(*np.array(ASTRAY).T, *HOME)]).to_bytes())) == []


def test_adherence_is_the_share_of_time_on_known_ways():
    usual, astray = way(USUAL), way(ASTRAY)
    assert adherence(usual, WAYS.classify(usual)) == 1
    assert adherence(astray, WAYS.classify(astray)) == pytest.approx(0.23, abs=0.04)


@pytest.mark.parametrize("every_s", [5, 60, 300])
def test_sustained_walking_off_the_ways_is_a_concern(every_s):
    assert kinds(way(ASTRAY, every_s=every_s)) == ["off_route"]


def test_rides_queues_strays_detours_and_visits_are_not():
    stray = way(USUAL)
    stray.lat[12] += 0.01
    ride = way([(0, 0), (0, -3000)], speed_m_s=12)
    queue = way([(0, -3000), (0, -3700)], ride.time_s[-1] + 30)
    onward = way([(0, -3700), (0, -8000)], queue.time_s[-1] + 30, speed_m_s=12)
    detour = way([(0, 0), (200, 0), (200, -150), (350, -150), (350, 0), (600, 0)])
    for fixes in (stray, Fixes.join([ride, queue, onward]), detour, stay((900, 900), 0, 7200)):
        assert kinds(fixes) == []


def test_three_laps_are_circling_and_one_is_not():
    assert kinds(way(BLOCK * 5), None) == ["circling"]
    assert kinds(way(BLOCK * 2), None) == []
    assert kinds(way([(10 * east, 10 * north) for east, north in BLOCK] * 5, speed_m_s=12), None) == []
