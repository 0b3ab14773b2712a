"""Storing and reading a patient's positions."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from itertools import groupby
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Count, Q, QuerySet, Sum

from apps.core.batches import batches
from apps.core.fixes import Fixes
from apps.core.geo import Floats, is_position
from apps.ingestion.algorithms.packing import pack, pack_spans, rounded, unpack, unpack_spans
from apps.ingestion.algorithms.sources import DAY_S, day_merge, days_of, roaming_m
from apps.ingestion.changes import changes_note, moment
from apps.ingestion.models import Import, TrackDay
from apps.ingestion.readers import messages
from apps.patients.consent import has_consent, may_keep
from apps.patients.models import Patient, Purpose

# Of two devices that lie still in different places, the one that travelled within so many days is the one carried.
STANDING_DAYS = 7
_AROUND = range(-STANDING_DAYS, STANDING_DAYS + 1)
_DAYS_PER_WRITE = 30  # Keeps each write transaction short.
_EPOCH = date(1970, 1, 1)


@dataclass
class Stored:
    kept: int = 0
    duplicate: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


def track_store(
    *, patient: Patient, fixes: Fixes, source: str, origin: Import | None = None, detect_after_s: float = 0
) -> Stored:
    """Adds fixes in any order, and asks for detection. Those in a pause or without consent are dropped."""
    stored = Stored()
    valid = is_position(fixes.lat, fixes.lon) & np.isfinite(fixes.time_s)
    allowed = may_keep(patient, fixes.time_s)
    fresh = fixes.time_s >= (patient.sealed_before.timestamp() if patient.sealed_before else 0)
    refusal = messages.PAUSED if allowed.any() or has_consent(patient, Purpose.LOCATION) else messages.NO_CONSENT
    reasons = {messages.NO_POSITION: ~valid, refusal: valid & ~allowed, messages.EXPIRED: valid & allowed & ~fresh}
    stored.skipped += Counter({reason: int(mask.sum()) for reason, mask in reasons.items()})
    usable = rounded(fixes[valid & allowed & fresh])
    for days in batches(days_of(usable.tidy()), _DAYS_PER_WRITE):
        stored.kept += _days_store(patient, dict(days), source, origin, detect_after_s)
    stored.duplicate = len(usable) - stored.kept
    return stored


@transaction.atomic
def _days_store(
    patient: Patient, days: dict[int, Fixes], source: str, origin: Import | None, detect_after_s: float
) -> int:
    Patient.objects.select_for_update(no_key=True).get(id=patient.id)  # One writer at a time merges into a day.
    present: defaultdict[int, list[TrackDay]] = defaultdict(list)
    for row in TrackDay.objects.filter(patient=patient, day__in=[_date(day) for day in days]):
        present[_number(row.day)].append(row)
    kept, new_rows, spans, began_travelling = 0, [], [], False
    for day, fixes in days.items():
        known = Fixes.join(unpack(day, row.data) for row in present[day]).tidy()
        kept += len(Fixes.join([known, fixes]).tidy()) - len(known)
        own = next((row for row in present[day] if (row.source, row.origin_id) == (source, origin and origin.id)), None)
        merged = Fixes.join([unpack(day, own.data), fixes]).tidy() if own else fixes
        values = {
            "data": pack(day, merged),
            "spans": pack_spans(merged),
            "count": len(merged),
            "roaming_m": roaming_m(merged),
        }
        if own is None:
            new_rows.append(TrackDay(patient=patient, day=_date(day), source=source, origin=origin, **values))
        elif values["data"] != bytes(own.data):
            TrackDay.objects.filter(id=own.id).update(**values)
        else:
            continue
        has_rivals = any(row.source != source for row in present[day])
        spans.append(_whole_day(_date(day)) if has_rivals else (moment(fixes.time_s[0]), moment(fixes.time_s[-1])))
        began_travelling |= bool(values["roaming_m"]) != bool(own and own.roaming_m)
    TrackDay.objects.bulk_create(new_rows)
    swayed = _contested_near(patient, _date(min(days)), _date(max(days))) if began_travelling else []
    changes_note(patient=patient, spans=[*spans, *swayed], detect_after_s=detect_after_s)
    return kept


def _contested_near(patient: Patient, first: date, last: date) -> list[tuple[datetime, datetime]]:
    """The days around with several sources, where a change in which of them travels may change the choice."""
    margin = timedelta(STANDING_DAYS)
    days = TrackDay.objects.filter(patient=patient, day__range=(first - margin, last + margin)).values("day")
    contested = days.annotate(sources=Count("source", distinct=True)).filter(sources__gt=1)
    return [_whole_day(row["day"]) for row in contested]


def track_days_delete(*, patient: Patient, rows: QuerySet[TrackDay]) -> None:
    """Removes the rows and has their days detected again."""
    for found in batches(rows.order_by("day").values_list("id", "day"), _DAYS_PER_WRITE):
        ids, days = zip(*found, strict=True)
        with transaction.atomic():
            TrackDay.objects.filter(id__in=ids).delete()
            changes_note(patient=patient, spans=[*map(_whole_day, days), *_contested_near(patient, days[0], days[-1])])


def track_read(patient: Patient, start: datetime | None = None, end: datetime | None = None) -> Fixes:
    """The person's tidy track from start to end inclusive, without the devices that were left behind."""
    fixes = Fixes.join(day_fixes for _, day_fixes in track_by_day(patient, start, end))
    return fixes.between(start.timestamp() if start else -np.inf, end.timestamp() if end else np.inf)


def track_by_day(
    patient: Patient, start: datetime | None = None, end: datetime | None = None
) -> Iterator[tuple[date, Fixes]]:
    """The same track, a whole UTC day at a time."""
    travelled: dict[str, Any] | None = None
    for day, sources in _sources_by_day(_rows(patient, start, end)):
        if len(sources) > 1 and travelled is None:
            travelled = _days_travelled(_rows(patient, start, end, timedelta(STANDING_DAYS)))
        standing = [
            sum(_number(day) + offset in (travelled or {}).get(source, ()) for offset in _AROUND) for source in sources
        ]
        yield day, day_merge(list(sources.values()), standing)


def _rows(patient: Patient, start: datetime | None, end: datetime | None, margin: timedelta = timedelta()) -> Any:
    after = Q(day__gte=start.astimezone(UTC).date() - margin) if start else Q()
    before = Q(day__lte=end.astimezone(UTC).date() + margin) if end else Q()
    return TrackDay.objects.filter(after, before, patient=patient)


def _sources_by_day(rows: Any) -> Iterator[tuple[date, dict[str, Fixes]]]:
    ordered = list(rows.order_by("day", "source").values_list("day", "source", "data"))
    for day, of_day in groupby(ordered, key=lambda row: row[0]):
        by_source = groupby(of_day, key=lambda row: row[1])
        yield day, {name: Fixes.join(unpack(_number(day), row[2]) for row in same).tidy() for name, same in by_source}


def _days_travelled(rows: Any) -> dict[str, set[int]]:
    days = defaultdict(set)
    for source, day in rows.filter(roaming_m__gt=0).values_list("source", "day"):
        days[source].add(_number(day))
    return days


def track_span(patient: Patient) -> tuple[datetime, datetime] | None:
    """The times of the first and the last fix."""
    days = TrackDay.objects.filter(patient=patient).order_by("day").values_list("day", flat=True)
    ends = [(day, index) for day, index in ((days.first(), 0), (days.last(), -1)) if day]
    if not ends:
        return None
    first, last = (
        moment(sorted(fixes.time_s[index] for fixes in sources.values())[index])
        for day, index in ends
        for _, sources in _sources_by_day(TrackDay.objects.filter(patient=patient, day=day))
    )
    return first, last


def reporting_spans(patient: Patient) -> tuple[Floats, Floats]:
    """Starts and ends of the times when any source gave a fix at least every ten minutes. They may overlap."""
    return unpack_spans(TrackDay.objects.filter(patient=patient).values_list("spans", flat=True))


def track_count(patient: Patient) -> int:
    """How many different fixes are stored, from all sources."""
    rows = TrackDay.objects.filter(patient=patient)
    days = list(rows.values("day").annotate(rows=Count("id"), fixes=Sum("count")).order_by())
    shared = [day["day"] for day in days if day["rows"] > 1]
    return sum(day["fixes"] for day in days if day["rows"] == 1) + sum(
        len(Fixes.join(sources.values()).tidy())
        for some in batches(shared, _DAYS_PER_WRITE)
        for _, sources in _sources_by_day(rows.filter(day__in=some))
    )


def _date(day: int) -> date:
    return _EPOCH + timedelta(day)


def _number(day: date) -> int:
    return (day - _EPOCH).days


def _whole_day(day: date) -> tuple[datetime, datetime]:
    return moment(_number(day) * DAY_S), moment((_number(day) + 1) * DAY_S)
