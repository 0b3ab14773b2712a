"""How likely a detected stay is to be real: a logistic model of four signs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from apps.core.geo import Floats

# Fitted to MobilityNet (K. Shankari and the e-mission team, BSD-3-Clause); `python -m benchmarks.stay_accuracy`
# prints them. The intercept comes first, then the order is that of `stay_evidence`.
WEIGHTS = (0.85, 0.99, -0.23, -0.6, -4.05)


def stay_evidence(duration_s: Floats, inferred_s: Floats, accuracy_m: Floats, frozen: Floats) -> Floats:
    duration_s = np.maximum(duration_s, 1)
    return np.array([np.log(duration_s / 300), inferred_s / duration_s, np.log(np.maximum(accuracy_m / 20, 1)), frozen])


def stay_confidence(evidence: Floats, weights: Sequence[float] = WEIGHTS) -> Floats:
    return sigmoid(weights[0] + sum(weight * row for weight, row in zip(weights[1:], evidence, strict=True)))


def sigmoid(score: ArrayLike) -> Floats:
    return (1 + np.tanh(np.divide(score, 2))) / 2
