"""Storing what was done in each second, and summing it up by local day."""

import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import numpy as np
from django.db import transaction

from apps.ingestion.algorithms.sources import DAY_S
from apps.ingestion.changes import moment
from apps.patients.models import Patient
from apps.wellbeing.algorithms.summary import summarise
from apps.wellbeing.models import ActivityDay, MotionDay, MotionUpload


def _codes(row: MotionDay) -> Any:
    return np.frombuffer(zlib.decompress(row.codes), dtype=np.uint8).copy()


def _by_utc_day(start_s: int, count: int) -> Iterator[tuple[date, slice, slice]]:
    """Each day that the seconds touch, with their place in that day and among themselves."""
    for midnight_s in range(start_s - start_s % DAY_S, start_s + count, DAY_S):
        first, stop = max(start_s, midnight_s), min(start_s + count, midnight_s + DAY_S)
        yield (
            moment(midnight_s).date(),
            slice(first - midnight_s, stop - midnight_s),
            slice(first - start_s, stop - start_s),
        )


def seconds_store(
    *, patient: Patient, source: str, upload: MotionUpload | None, parts: Iterable[tuple[int, Any]], frame: Any
) -> None:
    """`parts` are (Unix time, a code for each second from then). They replace what the source said of those seconds."""
    days: dict[date, Any] = {}
    for start_s, codes in parts:
        for day, in_day, in_codes in _by_utc_day(start_s, len(codes)):
            if day not in days:
                row = MotionDay.objects.filter(patient=patient, day=day, source=source).first()
                days[day] = _codes(row) if row else np.zeros(DAY_S, dtype=np.uint8)
            days[day][in_day] = codes[in_codes]
    for day, codes in days.items():
        values = {"codes": zlib.compress(codes), "upload": upload, "frame": None if frame is None else frame.tolist()}
        MotionDay.objects.update_or_create(patient=patient, day=day, source=source, defaults=values)
    days_summarise(patient=patient, utc_days=days)


def days_summarise(*, patient: Patient, utc_days: Iterable[date]) -> None:
    edges = (datetime.combine(day, edge, UTC) for day in utc_days for edge in (time.min, time.max))
    for day in {edge.astimezone(patient.zone).date() for edge in edges}:
        _day_summarise(patient, day)


@transaction.atomic
def _day_summarise(patient: Patient, day: date) -> None:
    start_s, end_s = (int(datetime.combine(day + timedelta(n), time(), patient.zone).timestamp()) for n in (0, 1))
    codes = np.zeros(end_s - start_s, dtype=np.uint8)
    for utc_day, in_day, in_codes in _by_utc_day(start_s, len(codes)):
        # Where sources overlap, a second counts once, and a device that stirred beats one that was left lying.
        for row in MotionDay.objects.filter(patient=patient, day=utc_day):
            codes[in_codes] = np.maximum(codes[in_codes], _codes(row)[in_day])
    summary = summarise(codes)
    if not summary.worn_s:
        ActivityDay.objects.filter(patient=patient, day=day).delete()
        return
    values = {
        "worn_s": summary.worn_s,
        "active_s": summary.active_s,
        "sitting_s": summary.sitting_s,
        "long_spells": [[start_s + first, start_s + stop] for first, stop in summary.long_spells],
    }
    ActivityDay.objects.update_or_create(patient=patient, day=day, defaults=values)
