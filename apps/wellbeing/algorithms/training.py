"""Learns the activity classifiers and chooses the fall thresholds from labelled recordings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from apps.core.geo import Floats
from apps.wellbeing.algorithms import features
from apps.wellbeing.algorithms.activity import Activity
from apps.wellbeing.algorithms.classifiers import Arrays, to_arrays
from apps.wellbeing.algorithms.falls import Checklist, Impact
from apps.wellbeing.algorithms.motion import RATE_HZ, Stretch, runs

FOLDS = 3
RAMP_LOG_ODDS = 6  # The evidence that one whole point stands for.
FALSE_FALL_WEIGHT = 1.5


@dataclass(frozen=True, slots=True)
class Examples:
    stage: str
    person: str
    features: Floats
    labels: Any


@dataclass(frozen=True, slots=True)
class Choice:
    arrays: Arrays
    name: str
    accuracy: dict[str, float]  # of each kind of model at its best settings, over single seconds


def examples(person: str, stretch: Stretch, labels: Any) -> Iterator[Examples]:
    """`labels` holds an Activity for each second."""
    moving = features.is_moving(stretch)
    frames = features.body_frames(stretch, moving)
    upright = np.isin(labels, (Activity.SITTING, Activity.STANDING))
    for stage, known in (("posture", frames), ("posture_on_belt", features.belt_frames(stretch))):
        if known is not None:
            posture, _ = features.posture_features(stretch, known, moving)
            yield Examples(stage, person, _partly_unseen(posture[upright]), labels[upright])
    walking = (labels >= Activity.WALKING) & (labels <= Activity.WALKING_DOWNSTAIRS)
    if frames is not None:
        yield Examples("gait", person, features.gait_features(stretch, frames, walking), labels[walking])
    for start, stop in zip(*runs(labels), strict=True):
        bout = Stretch(0, stretch.accel[start * RATE_HZ : stop * RATE_HZ])
        if walking[start] and (own := features.body_frames(bout, walking[start:stop])) is not None:
            rows = features.gait_features(bout, own, walking[start:stop])
            yield Examples("gait_brief", person, rows, labels[start:stop])


def _partly_unseen(posture: Floats) -> Floats:
    """In a laboratory every posture has a tidy shift at each end. Hiding some keeps the model from counting on that."""
    turn = np.arange(len(posture)) % 6
    posture[np.isin(turn, (0, 1)), features.SHIFT_BEFORE] = 0
    posture[np.isin(turn, (0, 2)), features.SHIFT_AFTER] = 0
    return posture


def choose_classifier(parts: Sequence[Examples]) -> Choice:
    """The model and settings that do best on people it has not seen, then fitted to everyone."""
    rows, labels = np.vstack([part.features for part in parts]), np.concatenate([part.labels for part in parts])
    people = np.concatenate([[part.person] * len(part.labels) for part in parts])
    grid = [
        {"model": [SVC()], "model__C": [0.3, 3], "model__gamma": [width / rows.shape[1] for width in (0.3, 1)]},
        {"model": [DecisionTreeClassifier(random_state=0)], "model__max_depth": [4, 8]},
        {"model": [RandomForestClassifier(40, max_samples=0.5, random_state=0)], "model__min_samples_leaf": [5, 20]},
    ]
    search = GridSearchCV(Pipeline([("scale", StandardScaler()), ("model", SVC())]), grid, cv=GroupKFold(FOLDS))
    search.fit(rows, labels, groups=people)
    tried = zip(search.cv_results_["mean_test_score"], search.cv_results_["param_model"], strict=True)
    accuracy = {type(model).__name__: float(score) for score, model in sorted(tried, key=lambda pair: pair[0])}
    return Choice(to_arrays(search.best_estimator_), repr(search.best_estimator_[-1]), accuracy)


def choose_checklist(trials: Sequence[tuple[bool, list[Impact]]]) -> Checklist:
    """From (was it a fall, its impacts). In a trial with a fall, the strongest impact is taken to be the fall."""
    falls = [max(found, key=lambda impact: impact.strength).signs for fell, found in trials if fell and found]
    others = [impact.signs for fell, found in trials if not fell for impact in found]
    signs, fell = np.array(falls + others), np.arange(len(falls) + len(others)) < len(falls)
    # Each sign's two thresholds lie either side of the midpoint, the closer together the more the sign tells.
    slopes = LogisticRegression().fit(StandardScaler().fit_transform(signs), fell).coef_[0] / signs.std(axis=0)
    middle, reach = (np.mean(falls, axis=0) + np.mean(others, axis=0)) / 2, RAMP_LOG_ODDS / 2 / slopes
    points = Checklist(middle - reach, middle + reach, 0).points(signs)
    line = LogisticRegression(C=100).fit(points[:, None], fell)
    needed = (np.log(FALSE_FALL_WEIGHT) - line.intercept_[0]) / line.coef_[0, 0]
    return Checklist(middle - reach, middle + reach, float(needed))
