from datetime import timedelta

import pytest

from apps.core.dates import Precision, When
from apps.events import edits
from apps.events.claims import claims_add
from apps.events.models import Event
from apps.ingestion.changes import changes_note
from apps.ingestion.models import Import, ImportedMedia, Post
from benchmarks.itinerary import MONDAY_S, Itinerary
from tests.events.diary import LISBON, at, days, listed, photograph, record, settle, spot
from tests.factories import by_carer, event_rename, make_media_row

CAFE = (2400, 0, 60)


def test_photos_join_the_stay_by_time_unless_taken_elsewhere(patient):
    record(patient, days(CAFE).fixes())
    here = photograph(patient, 10.3, **spot(2450)) + photograph(patient, 10.5)
    photograph(patient, 10.7, **spot(40_000))
    [event] = listed(patient)
    assert (set(event.media.all()), event.origins) == (set(here), ["stay", "photos"])


def test_photos_close_together_make_an_event_but_a_stray_one_does_not(patient):
    walk = photograph(patient, 10, 10.2, 10.5)
    photograph(patient, 18, 40, 40.001)
    [event] = listed(patient)
    assert (set(event.media.all()), event.start, event.end) == (set(walk), at(10), at(10.5))
    assert (event.lat, event.place, event.reason) == (None, None, "3 photos were taken close together.")


@pytest.mark.parametrize("origin", ["scan", "screenshot", "received"])
def test_pictures_that_show_no_outing_make_none(patient, origin):
    photograph(patient, 10, 10.1, 10.2, origin=origin)
    assert listed(patient) == []


def test_a_party_at_home_is_an_event_beside_the_time_at_home(patient):
    record(patient, Itinerary(MONDAY_S, LISBON).stay(1400).fixes(300))
    party, alone = photograph(patient, 17, 17.1, 17.4), photograph(patient, 9)
    [event] = listed(patient)
    assert (set(event.media.all()), event.place.is_home) == (set(party), True)
    assert list(Event.objects.get(is_background=True).media.all()) == alone


def test_photos_with_no_position_on_a_walk_are_placed_by_the_track(patient):
    record(patient, Itinerary(at(10).timestamp(), LISBON).go(3600, 0, 1).fixes())
    photograph(patient, 10.4, 10.5, 10.6)
    assert listed(patient)[0].lon == pytest.approx(spot(1800)["lon"], abs=1e-3)


def test_a_named_photo_event_becomes_the_stay_when_the_track_arrives(patient):
    photograph(patient, 10.3, 10.4, 10.5, **spot(2400))
    [event] = listed(patient)
    event_rename(by=by_carer(patient), event=event, title="Cake")
    record(patient, days(CAFE).fixes())
    assert [(one, one.title, one.origins) for one in listed(patient)] == [(event, "Cake", ["stay", "photos"])]


def test_a_redated_photo_leaves_its_event(patient):
    record(patient, days(CAFE).fixes())
    [photo] = photograph(patient, 10.5)
    claims_add(
        by=by_carer(patient),
        statements=edits.describe(photo, when=When.period(Precision.YEAR, 1968, zone=patient.zone)),
    )
    settle(patient)
    assert not listed(patient)[0].media.exists()


def test_grouping_learns_from_merges(patient):
    for day in range(4):
        photograph(patient, *(24 * day + hour for hour in (9, 9.1, 9.2, 11.5, 11.6, 11.7)))
    events = listed(patient)
    assert len(events) == 8
    for day in range(3):
        edits.events_merge(by=by_carer(patient), events=events[2 * day : 2 * day + 2])
    settle(patient)
    assert [event.media.count() for event in listed(patient)] == [6] * 4


def test_grouping_learns_from_splits(patient):
    for day in range(4):
        photograph(patient, *(24 * day + hour for hour in (9, 9.1, 9.2, 10.2, 10.3, 10.4)))
    for event in listed(patient)[:3]:
        edits.event_split(by=by_carer(patient), event=event, at=event.start + timedelta(minutes=30))
    settle(patient)
    assert [event.media.count() for event in listed(patient)] == [3] * 8


def post(patient, key, hours, media=(), **fields):
    row = Post.objects.create(
        patient=patient, origin=Import.objects.create(patient=patient), key=key, at=at(hours), **fields
    )
    row.media.set(media)
    changes_note(patient=patient, spans=[(row.at, row.at)])
    settle(patient)
    return row


def test_each_post_is_an_event_dated_by_its_pictures_if_it_can_be(patient):
    old = make_media_row(patient, at(-2400))
    post(patient, "a", 12, text="At the seaside\nWhat a day", place_name="Nazaré", **spot(9000))
    post(patient, "b", 13, text="Lunch")
    post(patient, "c", 14, [old], text="Last winter")
    events = {event.title: event for event in listed(patient)}
    assert {title: event.precision for title, event in events.items()} == {
        "At the seaside": "day",
        "Lunch": "day",
        "Last winter": "time",
    }
    assert events["At the seaside"].place.guess_name == "Nazaré"
    assert (events["Last winter"].start, list(events["Last winter"].media.all())) == (old.start, [old])


def test_a_check_in_during_a_stay_joins_it(patient):
    record(patient, days(CAFE).fixes())
    post(patient, "a", 10.5, text="Cake!", **spot(2400))
    assert [(event.title, event.origins) for event in listed(patient)] == [("Cake!", ["stay", "post"])]


def test_people_tagged_in_an_export_were_there(patient, relative):
    photo = make_media_row(patient, at(10.5))
    origin = Import.objects.create(patient=patient)
    ImportedMedia.objects.create(
        patient=patient, origin=origin, media=photo, was_new=True, people=["maria", "A stranger"]
    )
    record(patient, days(CAFE).fixes())
    assert list(listed(patient)[0].people.all()) == [relative]
