"""A phone that lies where it lay only lengthens a stay, so detection need not follow its every fix."""

import time

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import distance_m
from apps.ingestion.changes import moment
from apps.ingestion.tracks import track_read
from apps.patients.models import Patient

RESTING_DETECTED_AFTER_S = 300
RESTING_AFTER_S = 600  # By then the stay has begun in the diary, and the one before it has ended.
RESTING_WITHIN_M = 40
MOST_DOUBT_M = 60


def is_resting(patient: Patient, arrived: Fixes) -> bool:
    """Whether these fixes are fresh, and lie where the track has lain for a while before them."""
    first_s = float(arrived.time_s.min())
    if first_s < time.time() - RESTING_DETECTED_AFTER_S:
        return False
    before = track_read(patient, moment(first_s - 2 * RESTING_AFTER_S))
    if not len(before) or before.time_s[0] > first_s - RESTING_AFTER_S:
        return False
    fixes = Fixes.join([before, arrived])
    away_m = distance_m(fixes.lat, fixes.lon, np.median(before.lat), np.median(before.lon))
    return bool((away_m < RESTING_WITHIN_M + np.nan_to_num(fixes.accuracy_m).clip(max=MOST_DOUBT_M)).all())
