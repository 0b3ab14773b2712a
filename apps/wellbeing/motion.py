"""What becomes of a recording, wherever it came from: activities and possible falls, as far as each has consent."""

from datetime import datetime
from typing import Any, cast

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.ingestion.changes import moment
from apps.patients.consent import consents, may_keep
from apps.patients.models import Patient, Purpose
from apps.wellbeing.activity_days import seconds_store
from apps.wellbeing.algorithms import parameters
from apps.wellbeing.algorithms.activity import classify
from apps.wellbeing.algorithms.falls import Worn, find_falls
from apps.wellbeing.algorithms.motion import Motion, stretches
from apps.wellbeing.algorithms.summary import coded
from apps.wellbeing.falls import fall_record
from apps.wellbeing.models import MotionUpload
from apps.wellbeing.readers.recording import EARLIEST_UNIX_S, Recording

CLOCK_AHEAD_S = 3600


def motion_purposes(patient: Patient) -> set[str]:
    return set(
        consents(patient).filter(purpose__in=[Purpose.ACTIVITY, Purpose.FALLS]).values_list("purpose", flat=True)
    )


def in_unix_time(patient: Patient, recording: Recording, start: datetime | None) -> Motion:
    time_s = recording.motion.time_s
    if recording.clock == "elapsed":
        if start is None:
            raise AppError(_("The recording’s times hold no date, so say when it started."))
        time_s = time_s - time_s.min() + start.timestamp()
    elif recording.clock == "local":
        hours, which = np.unique(time_s // 3600, return_inverse=True)
        shifts_s = [moment(h * 3600).replace(tzinfo=patient.zone).timestamp() - h * 3600 for h in hours]
        time_s = time_s + np.array(shifts_s)[which]
    return Motion(time_s, recording.motion.accel)


def keepable(patient: Patient, motion: Motion) -> Motion:
    """Without what was recorded in a pause, without consent, or at an impossible time."""
    plausible = (motion.time_s > EARLIEST_UNIX_S) & (motion.time_s < timezone.now().timestamp() + CLOCK_AHEAD_S)
    if not plausible.any():
        raise AppError(_("The times are in the future or long ago. Check the device’s clock, and send Unix seconds."))
    kept = plausible & may_keep(patient, motion.time_s, min(motion_purposes(patient), default=Purpose.ACTIVITY))
    return Motion(motion.time_s[kept], motion.accel[kept])


def motion_digest(
    *,
    patient: Patient,
    motion: Motion,
    worn: str,
    source: str,
    upload: MotionUpload | None = None,
    frame: Any = None,
    between_s: tuple[float, float] = (0, np.inf),
) -> int:
    """Returns the seconds that could be read. What lies outside `between_s` serves only as context."""
    purposes, place, parts = motion_purposes(patient), cast(Worn, worn), []
    found = stretches(motion)
    for stretch in found:
        if Purpose.FALLS in purposes:
            for impact in find_falls(stretch, place, parameters.checklist()):
                # A sensor's next batch will show what followed an impact at the very end.
                if between_s[0] <= impact.time_s <= between_s[1] and (upload or impact.time_s < stretch.end_s - 3.5):
                    fall_record(patient=patient, impact=impact, source=source, upload=upload)
        if Purpose.ACTIVITY in purposes:
            labels, frame = classify(stretch, place, frame)
            first, stop = np.clip(np.subtract(between_s, stretch.start_s), 0, len(labels)).astype(int)
            parts.append((round(stretch.start_s) + int(first), coded(stretch, labels)[first:stop]))
    seconds_store(patient=patient, source=source, upload=upload, parts=parts, frame=frame)
    return round(sum(stretch.end_s - stretch.start_s for stretch in found))
