"""What counts as an event for one person, learned from their carers' decisions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from apps.core.geo import Floats, distance_m
from apps.events.algorithms.clusters import cluster_visits, visit_reach_m
from apps.events.algorithms.confidence import sigmoid
from apps.events.algorithms.stays import Settings, Stay
from apps.events.algorithms.track import Flags, Indices

FEWEST_LABELS = 8
FOLDS = 5
MOST_SPOTS = 60
SPOT_M = 70
FLEXIBILITY = 15.0
WINNING_SHARE = 0.9  # of the default's Brier score
DEFAULT_WORTH = 2.0  # The default's opinion of all stops weighs as much as this many decisions.
OVERLOOKED = 0.08  # The default's belief in a stop that it would not show.
ALWAYS_KEPT_S = 5 * 3600
LEEWAY_S = 150  # How far under the shortest stay it may go.


@dataclass(frozen=True, slots=True)
class PersonalModel:
    """Plain numbers, so that it is stored as JSON and applied without scikit-learn."""

    spots: list[list[float]]  # Latitude and longitude of the places that it tells apart.
    weights: list[float]

    def belief(self, stops: Sequence[Stay], settings: Settings) -> Floats:
        return sigmoid((features(stops, self.spots, settings) * self.weights).sum(axis=1))


def verdicts(stops: Sequence[Stay], settings: Settings, model: PersonalModel | None) -> list[tuple[bool, float | None]]:
    """Whether each stop becomes an event, and the personal model's confidence where it had a say."""
    if model is None or not stops:
        return [(settings.accepts(stop), None) for stop in stops]
    return [
        # Nights are never put to a carer, so the model knows nothing of them.
        (settings.accepts(stop), None)
        if stop.duration_s >= ALWAYS_KEPT_S
        else (belief >= settings.least_confidence and stop.duration_s >= settings.shortest_s - LEEWAY_S, belief)
        for stop, belief in zip(stops, model.belief(stops, settings).round(2).tolist(), strict=True)
    ]


def default_belief(stops: Sequence[Stay], settings: Settings) -> Floats:
    return np.array([stop.confidence if settings.accepts(stop) else min(stop.confidence, OVERLOOKED) for stop in stops])


def frequent_spots(stops: Sequence[Stay]) -> list[list[float]]:
    lat, lon, radius_m, duration_s = np.array([(s.lat, s.lon, s.radius_m, s.duration_s) for s in stops]).T
    place_of, centres = cluster_visits(lat, lon, visit_reach_m(radius_m, duration_s), np.empty((0, 2)))
    visits = np.bincount(place_of)
    return centres[np.argsort(-visits, kind="stable")[: min(MOST_SPOTS, np.count_nonzero(visits > 1))]].tolist()


def features(stops: Sequence[Stay], spots: list[list[float]], settings: Settings) -> Floats:
    start_s, duration_s, lat, lon, inferred_s = np.array(
        [(s.start_s, s.duration_s, s.lat, s.lon, s.inferred_s) for s in stops]
    ).T
    belief = np.clip(default_belief(stops, settings), 0.02, 0.98)
    sun_angle = 2 * np.pi * (start_s / 86400 + lon / 360)
    spot_lat, spot_lon = np.reshape(spots, (-1, 2)).T
    at_spot = np.exp(-((distance_m(lat[:, None], lon[:, None], spot_lat, spot_lon) / SPOT_M) ** 4))
    longer_than = np.tanh(2 * np.log(duration_s[:, None] / [600, 1200, 2400])) / 3
    general = (
        np.log(belief / (1 - belief)) / 4,
        inferred_s / duration_s / 4,
        np.sin(sun_angle) / 4,
        np.cos(sun_angle) / 4,
    )
    return np.column_stack((np.ones(len(stops)), *general, longer_than, at_spot))


def fit_weights(table: Floats, belief: Floats, labelled: Indices, counts: Flags) -> Floats:
    """Logistic regression on the decisions, with every stop added as a faint example of the default's opinion."""
    from sklearn.linear_model import LogisticRegression  # Takes seconds to import.

    faint = DEFAULT_WORTH / len(table)
    regression = LogisticRegression(C=FLEXIBILITY, fit_intercept=False, solver="newton-cholesky").fit(
        np.vstack((table[labelled], table, table)),
        np.concatenate((counts, np.ones(len(table)), np.zeros(len(table)))),
        np.concatenate((np.ones(len(labelled)), faint * belief, faint * (1 - belief))),
    )
    return regression.coef_[0]


def learn(stops: Sequence[Stay], labelled: Indices, counts: Flags, settings: Settings) -> PersonalModel | None:
    """A personal model, if it beats the default on decisions that it was not shown."""
    if len(labelled) < FEWEST_LABELS:
        return None
    belief = default_belief(stops, settings)
    if np.all((belief[labelled] >= settings.least_confidence) == counts):
        return None
    spots = frequent_spots(stops)
    table = features(stops, spots, settings)
    fold, held_out = np.arange(len(labelled)) % FOLDS, np.empty(len(labelled))
    for number in range(FOLDS):
        weights = fit_weights(table, belief, labelled[fold != number], counts[fold != number])
        held_out[fold == number] = sigmoid(table[labelled[fold == number]] @ weights)
    if np.sum((held_out - counts) ** 2) > WINNING_SHARE * np.sum((belief[labelled] - counts) ** 2):
        return None
    return PersonalModel(spots, fit_weights(table, belief, labelled, counts).round(4).tolist())


def most_instructive(table: Floats, belief: Floats, labelled: Indices, open_rows: Indices, count: int) -> list[int]:
    """The open rows whose answers would most reduce the doubt about all rows, best first.

    Greedy variance reduction (Cohn, Ghahramani and Jordan, 1996), so that a batch does not ask one thing twice.
    """
    doubt = np.clip(belief * (1 - belief), 0.05, None)
    known = table[labelled]
    covariance = np.linalg.inv(np.eye(table.shape[1]) / FLEXIBILITY + known.T @ known / 4)
    at_stake = (table.T * doubt) @ table
    offered = table[open_rows]
    picks: list[int] = []
    for _ in range(min(count, len(open_rows))):
        pull = offered @ covariance
        surprise = 1 / doubt[open_rows] + (pull * offered).sum(axis=1)
        gain = (pull @ at_stake * pull).sum(axis=1) / surprise
        gain[picks] = -1
        picks.append(int(gain.argmax()))
        covariance -= np.outer(pull[picks[-1]], pull[picks[-1]]) / surprise[picks[-1]]
    return open_rows[picks].tolist()
