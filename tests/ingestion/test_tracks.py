from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core.fixes import Fixes
from apps.core.models import Job
from apps.ingestion.algorithms.sources import track_merge
from apps.ingestion.changes import moment
from apps.ingestion.models import Change, TrackDay
from apps.ingestion.readers import messages
from apps.ingestion.tracks import track_count, track_read, track_span, track_store
from apps.patients.consent import consent_withdraw
from apps.patients.models import Pause

MIDNIGHT = datetime(2025, 3, 3, tzinfo=UTC).timestamp()
HOME, CAFE, HOTEL = 38.70, 38.705, 40.0


def trace(*stops, every_s=60, phase_s=0):
    """Moves steadily between (hour, latitude) stops."""
    hours, lats = zip(*stops, strict=True)
    time_s = np.arange(hours[0] * 3600 + phase_s, hours[-1] * 3600, every_s)
    return Fixes.of(MIDNIGHT + time_s, np.interp(time_s / 3600, hours, lats), np.full(len(time_s), -9.1))


def hours(fixes, start, end):
    return fixes.between(MIDNIGHT + start * 3600, MIDNIGHT + end * 3600)


def same(one, other):
    return all(np.array_equal(a, b, equal_nan=True) for a, b in zip(one.columns, other.columns, strict=True))


PHONE = trace((0, HOME), (10, HOME), (10.2, CAFE), (12, CAFE), (12.2, HOME), (24, HOME))


@pytest.mark.parametrize("every_s", [10, 900, 3000])
def test_a_tablet_at_home_does_not_pull_the_person_back(every_s):
    tablet = trace((0, HOME), (24, HOME), every_s=every_s, phase_s=7)
    merged = track_merge([tablet, PHONE])
    assert set(hours(merged, 10.25, 11.95).lat) == {CAFE}
    assert len(hours(merged, 0, 9)) == len(hours(PHONE, 0, 9)) + len(hours(tablet, 0, 9))
    assert same(merged, track_merge([PHONE, tablet]))


def test_a_phone_that_falls_silent_at_the_cafe_still_outranks_the_tablet():
    quiet = Fixes.join([hours(PHONE, 0, 10.4), hours(PHONE, 11.9, 24)])
    merged = track_merge([quiet, trace((0, HOME), (24, HOME), phase_s=7)])
    assert set(hours(merged, 10.25, 11.95).lat) == {CAFE}


def test_whichever_device_is_taken_out_is_followed():
    watch = trace((0, HOME), (15, HOME), (15.2, 38.69), (17, 38.69), (17.2, HOME), (24, HOME), phase_s=7)
    merged = track_merge([PHONE, watch])
    assert set(hours(merged, 10.25, 11.95).lat) == {CAFE}
    assert set(hours(merged, 15.25, 16.95).lat) == {38.69}


def test_a_device_that_travelled_lately_wins_a_day_on_which_neither_moves(patient):
    track_store(patient=patient, source="tablet", fixes=trace((0, HOME), (72, HOME), every_s=300))
    track_store(patient=patient, source="phone", fixes=trace((0, HOME), (4, HOTEL), (72, HOTEL), every_s=600))
    assert set(track_read(patient, moment(MIDNIGHT + 49 * 3600), moment(MIDNIGHT + 70 * 3600)).lat) == {HOTEL}


@given(seed=st.integers(0, 10_000), parts=st.integers(1, 15))
def test_one_track_split_among_sources_is_whole_again(seed, parts):
    owner = np.random.default_rng(seed).integers(parts, size=len(PHONE))
    assert same(track_merge([PHONE[owner == part] for part in range(parts)]), PHONE)


def test_order_and_batching_leave_no_trace(patient):
    fixes = trace((20, HOME), (30, CAFE))
    for batch in np.array_split(np.random.default_rng(1).permutation(len(fixes)), 3):
        track_store(patient=patient, source="phone", fixes=fixes[batch])
    read = track_read(patient)
    assert np.array_equal(read.time_s, fixes.time_s)
    assert np.abs(read.lat - fixes.lat).max() < 1e-7
    assert track_span(patient) == (moment(fixes.time_s[0]), moment(fixes.time_s[-1]))
    assert Job.objects.filter(kind="events.detect").count() == 1


def test_repeats_are_counted_and_change_nothing(patient):
    track_store(patient=patient, source="phone", fixes=PHONE)
    Change.objects.all().delete()
    again = track_store(patient=patient, source="phone", fixes=PHONE)
    assert (again.kept, again.duplicate, Change.objects.count()) == (0, len(PHONE), 0)
    assert track_store(patient=patient, source="export", fixes=PHONE).kept == 0
    assert track_count(patient) == len(PHONE)


def test_nothing_is_stored_from_a_pause_or_without_consent(patient):
    start = moment(MIDNIGHT + 10 * 3600)
    Pause.objects.create(patient=patient, start=start, end=start + timedelta(hours=3))
    assert track_store(patient=patient, source="phone", fixes=PHONE).skipped == {messages.PAUSED: 181}
    assert set(track_read(patient).lat) == {HOME}
    consent_withdraw(patient=patient, purpose="location")
    assert track_store(patient=patient, source="other", fixes=PHONE).skipped == {messages.NO_CONSENT: len(PHONE)}
    assert TrackDay.objects.count() == 1
