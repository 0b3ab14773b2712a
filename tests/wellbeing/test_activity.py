from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from apps.wellbeing.algorithms import classifiers, parameters
from apps.wellbeing.algorithms.activity import Activity, classify, spans
from apps.wellbeing.algorithms.falls import SIGNS, Impact, find_falls
from apps.wellbeing.algorithms.features import _rise_m
from apps.wellbeing.algorithms.motion import RATE_HZ, Motion, Stretch, stretches
from apps.wellbeing.algorithms.summary import STIRRED, summarise
from tests.wellbeing.signals import FLAT, fall, motion, still, walking

DAY = np.vstack((still(20, sway=0.08), walking(30), still(20, sway=0.08), still(20, FLAT)))


def names(accel, worn="waist"):
    return [span.activity for span in spans(motion(accel), worn)]


def test_standing_walking_and_lying_are_told_apart():
    labels, _ = classify(Stretch(0, DAY), "waist")
    assert set(labels[23:47]) <= {Activity.WALKING, Activity.WALKING_UPSTAIRS, Activity.WALKING_DOWNSTAIRS}
    assert (labels[10], labels[80]) == (Activity.STANDING, Activity.LYING)


@given(st.integers(0, 10_000))
def test_turning_the_device_changes_nothing(seed):
    turned = DAY @ Rotation.random(random_state=seed).as_matrix()
    assert names(turned) == names(DAY)


def test_leaning_back_after_going_down_is_sitting():
    progress = np.linspace(0, 1, 2 * RATE_HZ)
    lean = np.column_stack((np.cos(0.4 * progress), np.sin(0.4 * progress), 0 * progress))
    down = lean * (9.81 - 0.63 * np.sin(2 * np.pi * progress))[:, None]
    accel = np.vstack((walking(20), still(20, sway=0.08), down, still(20, lean[-1])))
    assert _rise_m(accel, 39, 43) == pytest.approx(-0.4, abs=0.05)
    assert names(accel)[-2:] == ["standing", "sitting"]


def test_a_wrist_shows_only_moving_and_resting():
    assert names(DAY, "wrist") == ["resting", "moving", "resting"]


def test_a_gap_is_left_out_and_spans_never_overlap():
    time_s = np.arange(len(DAY)) / RATE_HZ
    found = list(spans(Motion(time_s + 100 * (time_s >= 60), DAY), "waist"))
    assert all(one.end_s <= other.start_s for one, other in pairwise(found))
    assert sum(span.end_s - span.start_s for span in found) == pytest.approx(90)


@pytest.mark.parametrize("seconds", [1.1, 2, 3])
def test_a_very_short_recording_is_read(seconds):
    assert names(still(seconds, FLAT)) == ["lying"]


def test_samples_stamped_in_bursts_are_spread_out():
    accel = walking(10)
    [stretch] = stretches(Motion(np.ceil(np.arange(len(accel)) / 5) / 10, accel))
    assert np.abs(stretch.accel[:490] - accel[:490]).max() < 1e-6


@pytest.mark.parametrize("worn", ["waist", "wrist"])
def test_a_fall_is_found_once_and_stillness_is_noted(worn):
    def found(accel):
        return [(round(f.time_s), f.still_after) for f in find_falls(Stretch(0, accel), worn, parameters.checklist())]

    assert found(fall()) == [(11, True)]
    assert found(np.vstack((fall(rest_s=8), walking(40)))) == [(11, False)]
    assert names(fall(), worn).count("fall") == 1


@pytest.mark.parametrize("worn", ["waist", "wrist"])
def test_knocks_on_a_table_are_no_fall(worn):
    accel = still(20, FLAT)
    accel[[300, 301, 600, 601], 2] += 35
    assert "fall" not in names(accel, worn)


@pytest.mark.parametrize("classes", [2, 3])
def test_plain_arrays_decide_as_scikit_learn_does(classes):
    from sklearn import ensemble, pipeline, preprocessing, svm, tree

    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=200)
    rows = rng.normal(size=(200, 4)) + 2 * np.eye(4)[labels]
    for model in (svm.SVC(gamma=0.2), tree.DecisionTreeClassifier(max_depth=4), ensemble.RandomForestClassifier(5)):
        fitted = pipeline.make_pipeline(preprocessing.StandardScaler(), model).fit(rows, labels)
        ours = classifiers.scores(classifiers.to_arrays(fitted), rows).argmax(axis=1)
        assert np.mean(ours == fitted.predict(rows)) > 0.98


def test_chosen_thresholds_separate_falls_from_other_knocks():
    from apps.wellbeing.algorithms.training import choose_checklist

    rng, direction = np.random.default_rng(0), (-1.0) ** np.arange(len(SIGNS))
    trials = [(fell, [Impact(0, 1, rng.normal(2 * fell * direction), False)]) for fell in [True, False] * 40]
    checklist = choose_checklist(trials[:60])
    assert all((checklist.points(found[0].signs) >= checklist.needed) == fell for fell, found in trials[60:])


def test_a_day_is_summed_up_without_the_time_on_a_table():
    codes = np.zeros(86_400, dtype=np.uint8)
    codes[:20_000] = Activity.LYING
    codes[30_000:30_600] = Activity.WALKING | STIRRED
    codes[40_000:45_000] = Activity.SITTING
    codes[40_000:45_000:600] |= STIRRED
    codes[42_000:42_020] = Activity.STANDING
    summary = summarise(codes)
    assert (summary.worn_s, summary.active_s, summary.long_spells) == (5600, 600, [(40_000, 45_000)])
