from datetime import timedelta
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from apps.core.dates import Precision, When
from apps.core.fixes import Fixes
from apps.events import edits
from apps.events.claims import action_undo
from apps.events.detection.run import changes_detect, everything_redetect
from apps.events.models import Event, Place, Sighting
from apps.events.review import events_unreviewed
from apps.ingestion.changes import changes_note
from apps.ingestion.models import Import, TrackDay, Visit
from apps.ingestion.tracks import track_days_delete, track_store
from apps.patients.models import Pause
from apps.patients.visibility import Audience, Role, visible
from benchmarks.itinerary import MONDAY_S, Itinerary
from tests.events.diary import LISBON, at, days, listed, photograph, record, settle, snapshot, spot
from tests.factories import by_carer, event_rename, make_patient
from workers.runner import run_until_idle

CAFE, PARK = (2400, 0, 60), (0, 3200, 90)


def forget_track(patient):
    track_days_delete(patient=patient, rows=TrackDay.objects.filter(patient=patient))
    settle(patient)


def test_a_track_becomes_outings_at_places_with_home_as_background(patient):
    record(patient, days(CAFE, PARK, CAFE).fixes())
    cafe, park, again = listed(patient)
    assert cafe.place == again.place != park.place
    assert abs(cafe.start - at(10 + 5 / 60)) < timedelta(minutes=1)
    assert (cafe.trip_mode, cafe.trip_distance_m) == ("vehicle", pytest.approx(2400, rel=0.05))
    assert cafe.reason.startswith("The phone stayed here for")
    at_home = Event.objects.filter(is_background=True).order_by("start")
    assert [(event.place.is_home, event.is_ongoing) for event in at_home] == [(True, False)] * 3 + [(True, True)]


@pytest.mark.django_db
@settings(max_examples=3, phases=[Phase.generate])
@given(st.integers(0, 10**6))
def test_any_order_and_batching_gives_the_same_diary(seed):
    random = np.random.default_rng(seed)
    outings = [(*random.choice([-900, 60, 130, 2400], 2), random.choice([4, 20, 200])) for _ in range(12)]
    fixes = days(*outings).fixes(120, seed=seed)
    shots = [
        np.sort(random.uniform(0, 1, 4)) + hour for hour in random.integers(0, 12, 3) * 24 + random.choice([10, 17], 3)
    ]
    at_once, in_pieces = make_patient(), make_patient()
    record(at_once, fixes)
    photograph(at_once, *np.concatenate(shots))

    pieces = [fixes[part] for part in np.split(np.arange(len(fixes)), np.sort(random.integers(len(fixes), size=4)))]
    arrivals = [*pieces, pieces[0], *shots]
    for index in random.permutation(len(arrivals)):
        part = arrivals[index]
        record(in_pieces, part) if isinstance(part, Fixes) else photograph(in_pieces, *part)

    assert snapshot(in_pieces) == snapshot(at_once)
    assert Place.objects.filter(patient=in_pieces).count() == Place.objects.filter(patient=at_once).count()
    stays = [event for event in Event.objects.filter(patient=in_pieces).order_by("start") if "stay" in event.origins]
    assert all(one.end <= other.start for one, other in pairwise(stays))


def test_detecting_again_changes_nothing(patient):
    record(patient, days(CAFE, PARK).fixes())
    before = list(Event.objects.order_by("id").values())
    everything_redetect(patient=patient)
    assert changes_detect(patient=patient) is False
    assert list(Event.objects.order_by("id").values()) == before


def test_an_ongoing_stay_keeps_its_identity_and_its_growth_is_no_news(patient):
    fixes = days(CAFE).fixes()
    record(patient, fixes.between(0, at(10.4).timestamp()))
    [ongoing] = listed(patient)
    assert ongoing.is_ongoing
    track_store(patient=patient, fixes=fixes.between(0, at(10.6).timestamp()), source="phone")
    assert changes_detect(patient=patient) is False
    record(patient, fixes)
    assert [(event.id, event.is_ongoing) for event in listed(patient)] == [(ongoing.id, False)]


def test_recomputing_keeps_every_edit(patient):
    life = days(CAFE, PARK, CAFE).go(0, 3200, 8).stay(90).go(2400, 0, 8).stay(60).go(0, 0, 8).stay(300)
    fixes, by = life.fixes(), by_carer(patient)
    record(patient, fixes[::10])
    first, second, third, fourth, fifth = listed(patient)
    edits.place_name(by=by, place=first.place, name="Café Luz", place_type="cafe")
    event_rename(by=by, event=first, title="Coffee")
    edits.event_delete(by=by, event=second)
    later, _ = edits.event_split(by=by, event=third, at=third.start + timedelta(minutes=20))
    edits.events_merge(by=by, events=[fourth, fifth])
    record(patient, fixes)
    assert [(event.id, event.title, event.place.name) for event in listed(patient)] == [
        (first.id, "Coffee", "Café Luz"),
        (third.id, "", "Café Luz"),
        (later.id, "", "Café Luz"),
        (fourth.id, "", ""),
    ]


def interrupted_visit():
    """Three hours at the café with a trip to a shop, and the same with the phone silent meanwhile."""
    life = Itinerary(MONDAY_S, LISBON).stay(600).go(2400, 0, 8).stay(60).go(2400, 600).stay(30).go(2400, 0).stay(90)
    fixes = life.go(0, 0, 8).stay(300).fixes()
    return fixes[(fixes.time_s < at(11).timestamp()) | (fixes.time_s > at(12).timestamp())], fixes


def test_a_deleted_event_stays_deleted_when_found_again_in_pieces(patient):
    gappy, whole = interrupted_visit()
    record(patient, gappy)
    [event] = listed(patient)
    action_id = edits.event_delete(by=by_carer(patient), event=event)
    record(patient, whole)
    assert [round(one.lat, 3) for one in listed(patient)] == [round(spot(2400, 600)["lat"], 3)]
    action_undo(patient=patient, action_id=action_id)
    settle(patient)
    assert len(listed(patient)) == 3


def test_a_piece_of_a_private_event_is_held(patient):
    gappy, whole = interrupted_visit()
    record(patient, gappy)
    edits.visibility_set(by=by_carer(patient), subject=listed(patient)[0], level="never")
    record(patient, whole)
    first, _, last = listed(patient)
    assert (first.is_held, last.visibility) == (True, "never")


def test_only_events_that_were_spoken_of_outlive_their_fixes(patient):
    fixes = days(CAFE, PARK, CAFE).fixes()
    record(patient, fixes)
    kept, undone, _ = listed(patient)
    by = by_carer(patient)
    edits.events_confirm(by=by, events=[kept])
    action_undo(patient=patient, action_id=edits.events_confirm(by=by, events=[undone]))
    before = snapshot(patient)
    forget_track(patient)
    assert list(Event.objects.active()) == [kept]
    assert "no longer show" in listed(patient)[0].reason
    record(patient, fixes)
    assert snapshot(patient) == before
    assert listed(patient)[0] == kept


def test_sealed_days_keep_their_events_and_still_take_photos(patient):
    record(patient, days(CAFE, PARK, CAFE).fixes())
    before = listed(patient)
    patient.sealed_before = at(48)
    patient.save()
    TrackDay.objects.filter(day__lt=at(48).date()).delete()
    everything_redetect(patient=patient)
    photos = photograph(patient, 10.5)
    assert listed(patient) == before
    assert list(before[0].media.all()) == photos
    stays = Sighting.objects.filter(is_overlooked=False).order_by("start_s")
    assert all(one.end_s <= other.start_s for one, other in pairwise(stays))


def test_an_event_added_by_hand_takes_up_the_stay_that_arrives_later(patient):
    when = When(at(10), at(11), Precision.TIME)
    event, _ = edits.event_add(by=by_carer(patient), patient=patient, when=when, title="Lunch")
    assert (event.lat, event.reason) == (None, "Added by hand.")
    record(patient, days(CAFE).fixes())
    [found] = listed(patient)
    assert (found, found.title, found.when, found.origins) == (event, "Lunch", when, ["stay"])


def test_an_event_abroad_has_the_zone_of_its_place(patient):
    record(patient, Itinerary(origin=(35.68, 139.76)).stay(60).fixes())
    assert listed(patient)[0].zone == "Asia/Tokyo"


def test_a_run_cut_short_is_made_good(patient, monkeypatch):
    track_store(patient=patient, fixes=days(CAFE, PARK).fixes(), source="phone")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("apps.events.detection.run.places_update", lambda _: 1 / 0)
        changes_detect(patient=patient)
    assert changes_detect(patient=patient, thorough=True)
    assert [bool(event.place) for event in listed(patient)] == [True, True]


def report_visits(patient, *visits):
    origin = Import.objects.create(patient=patient)
    for start, end, east, fields in visits:
        Visit.objects.create(patient=patient, origin=origin, start=at(start), end=at(end), **spot(east), **fields)
    changes_note(patient=patient, spans=[(at(0), at(48))])
    settle(patient)


def test_reported_visits_make_events_without_a_track_and_join_stays_with_one(patient):
    report_visits(patient, (5, 10, 0, {"label": "home"}), (10.1, 11.1, 2400, {"name": "Café Luz"}))
    [visit] = listed(patient)
    assert (visit.origins, visit.place.name, visit.place.guess_name) == (["visit"], "", "Café Luz")
    record(patient, days(CAFE).fixes())
    assert [(event, event.origins) for event in listed(patient)] == [(visit, ["stay", "visit"])]


def test_a_reported_visit_cuts_a_stay_that_was_only_inferred(patient):
    fixes = Itinerary(MONDAY_S, LISBON).stay(1200).fixes()
    record(patient, fixes[(fixes.time_s < at(8).timestamp()) | (fixes.time_s > at(15).timestamp())])
    report_visits(patient, (10, 12, 2400, {}))
    spans = Event.objects.order_by("start").values_list("start", "end", "is_background")
    assert list(spans) == [(at(0), at(10), True), (at(10), at(12), False), (at(12), at(20), True)]


def test_no_stay_is_inferred_across_a_pause(patient):
    Pause.objects.create(patient=patient, start=at(10.5), end=at(14))
    record(patient, days(CAFE).fixes())
    [event] = listed(patient)
    assert (event.end <= at(10.5), event.inferred_s, event.is_ongoing) == (True, 0, False)


def test_a_stay_in_which_the_track_ended_long_ago_is_closed_by_confirming_it(patient):
    record(patient, days(CAFE).fixes().between(0, at(10.5).timestamp()))
    [event] = events_unreviewed(patient)
    assert event.is_ongoing
    edits.events_confirm(by=by_carer(patient), events=[event])
    assert not listed(patient)[0].is_ongoing


def test_a_new_event_is_not_shared_until_the_checks_have_seen_it(carer):
    patient = make_patient(carer=carer, auto_share=True)
    record(patient, days(CAFE).fixes())
    shared = visible(Event.objects.all(), Audience(patient, Role.FAMILY))
    assert not shared.exists()
    run_until_idle(patient.id)
    assert list(shared) == listed(patient) != []


def test_changes_weeks_apart_are_dealt_with_in_one_run(patient):
    life = days(CAFE).stay(7 * 1440).go(2400, 0, 8).stay(60).go(0, 0, 8).stay(1440).go(0, 3200, 8).stay(60)
    fixes, other = life.go(0, 0, 8).stay(3000).fixes(300), make_patient()
    late = (fixes.time_s < at(5).timestamp()) | (abs(fixes.time_s - life.stays[-2][0]) < 7200)
    record(patient, fixes[~late])
    record(patient, fixes[late])
    record(other, fixes)
    assert snapshot(patient) == snapshot(other)
