from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.core.fixes import Fixes
from apps.core.jobs import job_enqueue
from apps.core.models import Job
from apps.events.edits import events_confirm, events_share
from apps.events.models import Event
from apps.ingestion.models import TrackDay
from apps.ingestion.tracks import track_days_delete, track_store
from apps.patients.consent import consent_withdraw
from apps.patients.models import Notice, Purpose
from apps.patients.visibility import Audience, Role, visible
from apps.wellbeing.jobs import watch
from apps.wellbeing.models import KnownWays, Route, UnusualWalk
from apps.wellbeing.retention import positions_expire
from tests.factories import by_carer
from tests.wellbeing.signals import outing, way
from tests.wellbeing.test_ways import ASTRAY, BLOCK, USUAL
from workers.runner import run_next, run_until_idle

NOW = datetime(2025, 6, 17, 15, tzinfo=UTC)
LATER_STAGES = ["routines.find", "questions.ask"]


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW) as clock:
        yield clock


def ago(**time):
    return (NOW - timedelta(**time)).timestamp()


def record(patient, *parts):
    track_store(patient=patient, fixes=Fixes.join(parts), source="phone")
    run_until_idle(patient.id, leave=LATER_STAGES)


def watch_now():
    watch(None)
    while run_next("quick"):
        pass


@pytest.fixture
def walker(watched):
    record(watched, *(outing(USUAL, ago(days=day, hours=5)) for day in range(1, 8)))
    return watched


def held(patient):
    return list(Event.objects.listed().filter(patient=patient, is_held=True))


def walk_notices():
    return Notice.objects.filter(kind__in=UnusualWalk.Kind.values)


def test_a_walk_in_progress_raises_one_notice_while_the_diary_is_busy(walker, clock):
    job_enqueue("ingestion.import", patient_id=walker.id)  # The bulk queue is never run here.
    astray = way(ASTRAY, ago(minutes=21))
    for fixes, count in ((astray[:14], 0), (astray[:32], 1), (astray, 1)):
        track_store(patient=walker, fixes=fixes, source="phone")
        watch_now()
        assert walk_notices().count() == count
    assert UnusualWalk.objects.count() == 1
    assert "38." not in walk_notices().get().text


def test_only_new_fixes_are_watched_and_those_at_home_less_often(walker):
    watch_now()
    watch(None)
    watches = Job.objects.filter(kind="wellbeing.watch_walk")
    assert not watches.exists()
    home = way(USUAL, 0)[:1]
    record(walker, Fixes.of(np.arange(ago(hours=1), ago(), 30), home.lat.repeat(120), home.lon.repeat(120)))
    watch(None)
    assert watches.get().due_at > NOW + timedelta(minutes=9)


def test_the_outing_is_held_until_it_is_called_fine_and_then_its_way_is_familiar(walker, as_carer, clock):
    record(walker, outing(ASTRAY, ago(hours=3)))
    [visit], notice = held(walker), walk_notices().get()
    events_confirm(by=by_carer(walker), events=[visit])
    walker.auto_share = True
    assert not any(visit in visible(Event.objects.all(), Audience(walker, r)) for r in (Role.FAMILY, Role.PERSON))

    answer = reverse("wellbeing:answer", args=[walker.id, notice.id])
    as_carer.post(answer, {"answer": "fine"})
    assert visit in visible(Event.objects.all(), Audience(walker, Role.PERSON))
    as_carer.post(f"{answer}?answer=open")
    assert (held(walker), Route.objects.count()) == ([visit], 0)

    as_carer.post(answer, {"answer": "fine"})
    clock.shift(timedelta(days=1))
    record(walker, outing(ASTRAY, ago(hours=-21)))
    assert (walk_notices().count(), held(walker)) == (1, [])


def test_a_walk_that_was_not_called_fine_never_becomes_familiar(walker, clock):
    for day in range(3):
        clock.move_to(NOW + timedelta(days=day))
        record(walker, outing(ASTRAY, ago(days=-day, hours=3)))
    assert walk_notices().count() == 3


def test_old_data_holds_but_raises_nothing_and_a_carers_decision_stands(walker):
    record(walker, outing(ASTRAY, ago(days=9)))
    [visit] = held(walker)
    assert not walk_notices().exists()
    events_share(by=by_carer(walker), events=[visit])
    record(walker, way(USUAL, ago(days=9, hours=-5)))
    assert held(walker) == []


def test_taking_the_fixes_back_takes_the_walk_back(walker):
    record(walker, outing(ASTRAY, ago(hours=3)))
    track_days_delete(patient=walker, rows=TrackDay.objects.filter(day=NOW.date()))
    run_until_idle(walker.id, leave=LATER_STAGES)
    assert (UnusualWalk.objects.count(), walk_notices().count(), held(walker)) == (0, 0, [])
    assert not Event.objects.listed().filter(start__date=NOW.date()).exists()


def test_expired_positions_leave_no_walk_behind_but_the_outing_stays_held(walker):
    record(walker, outing(ASTRAY, ago(hours=3)))
    positions_expire(walker, NOW)
    assert (UnusualWalk.objects.count(), bytes(KnownWays.objects.get().points), len(held(walker))) == (0, b"", 1)


def test_laps_that_were_fine_raise_no_second_notice(watched, as_carer, clock):
    record(watched, way(BLOCK * 5, ago(hours=1)))
    watch_now()
    as_carer.post(reverse("wellbeing:walk", args=[watched.id, UnusualWalk.objects.get().id]), {"answer": "fine"})
    clock.shift(timedelta(days=1))
    record(watched, way(BLOCK * 5, ago(hours=-23)))
    watch_now()
    assert [(notice.kind, notice.was_fine) for notice in walk_notices()] == [("circling", True)]


def test_nothing_is_unfamiliar_until_ways_are_known(watched, as_carer, api, clock):
    record(watched, outing(ASTRAY, ago(hours=3)))
    assert not UnusualWalk.objects.exists()
    file = SimpleUploadedFile("bakery.csv", b"lat,lon\n38.71,-9.14\n38.72,-9.14\n")
    as_carer.post(reverse("wellbeing:route_upload", args=[watched.id]), {"files": file})
    run_until_idle(watched.id, leave=LATER_STAGES)
    scores = [trip["adherence"] for trip in api.get(reverse("api:adherence", args=[watched.id])).json()]
    assert scores == pytest.approx([0, 0], abs=0.1)


def test_without_consent_nothing_is_noticed_or_kept(walker):
    consent_withdraw(patient=walker, purpose=Purpose.ROUTES)
    record(walker, outing(ASTRAY, ago(hours=3)))
    watch_now()
    assert (UnusualWalk.objects.count(), KnownWays.objects.count()) == (0, 0)


def test_routes_through_the_api(watched, api):
    url = reverse("api:routes", args=[watched.id])
    assert api.post(url, {"name": "Bad", "lines": [[[1, 2, 3], [4]]]}).status_code == 400
    made = api.post(url, {"name": "Bakery", "lines": [[[38.71, -9.14], [38.72, -9.14]]]}).json()
    assert made["length_m"] == pytest.approx(1112, abs=1)
    assert api.delete(f"{url}{made['id']}/").status_code == 204
