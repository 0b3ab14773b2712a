from datetime import datetime, timedelta

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from apps.events import edits
from apps.events.claims import action_undo
from apps.events.detection.tuning import detection_configure, detection_preview
from apps.events.models import Detection
from apps.events.review import events_to_review
from benchmarks.itinerary import MONDAY_S, Itinerary
from tests.browser import assert_accessible, screenshot
from tests.events.diary import LISBON, days, listed, record, settle
from tests.factories import by_carer

CAFE, BUS_STOP, LIBRARY = (2400, 0, 60), (0, 800, 12), (-1500, 0, 45)


def waits(patient):
    return [event for event in listed(patient) if event.end - event.start < timedelta(minutes=15)]


def test_dismissed_waits_stop_appearing_until_the_dismissals_are_undone(patient):
    record(patient, days(*[CAFE, BUS_STOP] * 9).fixes(60))
    by, unwanted = by_carer(patient), waits(patient)
    edits.events_confirm(by=by, events=[event for event in listed(patient) if event not in unwanted][:4])
    actions = [edits.event_delete(by=by, event=event) for event in unwanted[:5]]
    settle(patient)
    assert (len(listed(patient)), waits(patient)) == (9, [])
    assert "like events that you have kept" in listed(patient)[-1].reason
    for action_id in actions:
        action_undo(patient=patient, action_id=action_id)
    settle(patient)
    assert (len(waits(patient)), Detection.of(patient).learned) == (9, {})


def test_decisions_with_no_pattern_leave_the_default_in_place(patient):
    record(patient, days(*[CAFE] * 12).fixes(60))
    by, events = by_carer(patient), listed(patient)
    edits.events_confirm(by=by, events=events[2:10])
    edits.event_delete(by=by, event=events[0])
    settle(patient)
    detection = Detection.of(patient)
    assert (detection.decision_count, detection.learned, len(listed(patient))) == (9, {}, 11)


def test_marked_outings_teach_it_stops_that_it_overlooked(patient):
    life, by = Itinerary(MONDAY_S, LISBON), by_carer(patient)
    for _ in range(10):
        life.stay(1370).go(1000, 0, 8).stay(4).go(2400, 0, 8).stay(56).go(0, 0, 8)
    record(patient, life.stay(300).fixes())
    assert waits(patient) == []
    edits.events_confirm(by=by, events=listed(patient)[:4])
    for start_s, end_s in life.stays[1:15:3]:
        start, end = (datetime.fromtimestamp(time_s, patient.zone) for time_s in (start_s, end_s))
        edits.outing_mark(by=by, patient=patient, start=start, end=end)
    settle(patient)
    assert len(waits(patient)) == 10


def test_needs_a_look_asks_about_each_kind_of_stop_before_it_repeats_one(patient):
    record(patient, days(*[CAFE, BUS_STOP, LIBRARY] * 3, CAFE, CAFE, CAFE).fixes(60))
    offered = events_to_review(patient, 20)
    assert len({event.place_id for event in offered[:3]}) == 3
    assert sorted(offered, key=lambda event: event.start) == listed(patient)


@pytest.mark.parametrize("choice", [{"shortest_s": 1800, "eagerness": 0}, {"shortest_s": 180, "eagerness": -1}])
def test_the_preview_foretells_what_saving_does(patient, choice):
    record(patient, days(CAFE, (0, 800, 7), (0, 800, 7), (0, 800, 7)).fixes())
    edits.events_confirm(by=by_carer(patient), events=waits(patient)[:1])
    preview = detection_preview(patient=patient, learns=True, **choice)
    assert (len(listed(patient)), len(preview.dropped), preview.added) == (4, 2, [])
    detection_configure(patient=patient, learns=True, **choice)
    settle(patient)
    assert len(listed(patient)) == preview.count == 2


def test_bad_settings_are_refused(patient, as_carer):
    response = as_carer.post(reverse("events:detection", args=[patient.id]), {"shortest_s": "0", "eagerness": "nan"})
    assert set(response.context["form"].errors) == {"shortest_s", "eagerness"}
    assert not Detection.objects.exists()


@pytest.mark.browser
def test_a_carer_previews_and_saves_settings(page, sign_in, carer, patient):
    sign_in(page, carer)
    page.goto(reverse("events:detection", args=[patient.id]))
    expect(page.get_by_text("Nothing to try it on yet")).to_be_visible()
    screenshot(page, "detection-empty")
    record(patient, days(CAFE, BUS_STOP, BUS_STOP).fixes(60))
    edits.place_name(by=by_carer(patient), place=waits(patient)[0].place, name="The bus stop")
    page.get_by_label("30 min").check()
    expect(page.get_by_text("2 would be left out")).to_be_visible()
    assert_accessible(page)
    screenshot(page, "detection")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The preview follows in a moment")).to_be_visible()
    settle(patient)
    expect(page.get_by_text("The same events as the diary has now")).to_be_visible()
    assert waits(patient) == []
