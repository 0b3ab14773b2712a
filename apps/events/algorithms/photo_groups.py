"""Groups pictures into occasions by the pauses and distances between them."""

from collections.abc import Sequence

import numpy as np

from apps.core.geo import Floats, distance_m
from apps.events.algorithms.confidence import sigmoid
from apps.events.algorithms.track import Flags, reduce_ranges, runs

DAWN_S = 4 * 3600  # No occasion goes on past this local hour.
ONE_MOMENT_S = 60
# With no positions and nothing learned, a pause of about two hours ends an occasion.
WEIGHTS = (0.0, 1.6, 1.3, -1.2, 0.35)
PRIOR_PRECISION = (0.15, 2.0, 0.5, 0.5, 4.0)


def pause_evidence(time_s: Floats, lat: Floats, lon: Floats) -> Floats:
    """A row for the pause after each picture but the last. Pictures are in order; unknown positions are NaN."""
    pause_s = np.maximum(np.diff(time_s), 1)
    moved_m = distance_m(lat[:-1], lon[:-1], lat[1:], lon[1:])
    # After Platt, Czerwinski and Field, PhotoTOC (2003): a pause is long or short beside those around it.
    log_pause = np.log(np.clip(pause_s, 60, 7200))
    around = np.pad(log_pause, 1, constant_values=np.log(7200))
    usual = (around[:-2] + around[2:]) / 2
    return np.column_stack(
        (
            np.ones(len(pause_s)),
            np.log(pause_s / 7200),
            np.log1p(np.nan_to_num(moved_m) / 700),
            moved_m < 150,
            np.log(900) - usual,
        )
    )


def group_photos(
    time_s: Floats, local_s: Floats, lat: Floats, lon: Floats, weights: Sequence[float] = WEIGHTS
) -> list[tuple[int, int, float]]:
    """Each occasion as its pictures [first, stop) and a confidence. One picture, even taken twice, makes none."""
    if len(time_s) < 2:
        return []
    together = sigmoid(-pause_evidence(time_s, lat, lon) @ weights)
    first, last = runs((together > 0.5) & (np.diff((local_s - DAWN_S) // 86400) == 0))
    enough = (last - first >= 2) | (time_s[last] - time_s[first] >= ONE_MOMENT_S)
    first, last = first[enough], last[enough]
    # Each further picture makes chance a worse explanation.
    confidence = reduce_ranges(np.add, together, first, last) / (last - first + 0.5)
    return list(zip(first.tolist(), (last + 1).tolist(), confidence.round(3).tolist(), strict=True))


def adapt_weights(evidence: Floats, parted: Flags) -> list[float]:
    """The weights that best explain where a carer split and merged, held towards the defaults by a Gaussian prior."""
    from scipy.optimize import minimize  # Slow to import.

    def cost(weights: Floats) -> tuple[float, Floats]:
        score, pull = evidence @ weights, np.multiply(PRIOR_PRECISION, weights - WEIGHTS)
        loss = np.sum(np.logaddexp(0, score) - parted * score) + pull @ (weights - WEIGHTS) / 2
        return float(loss), evidence.T @ (sigmoid(score) - parted) + pull

    return minimize(cost, WEIGHTS, jac=True, method="L-BFGS-B").x.round(2).tolist()
