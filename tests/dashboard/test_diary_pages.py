import json
from datetime import UTC, date, datetime, timedelta

import numpy as np
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.core.dates import when_parse
from apps.core.fixes import Fixes
from apps.core.models import Job, Site
from apps.dashboard.algorithms.route import route_lines
from apps.dashboard.diary import days_at_a_glance
from apps.events.edits import event_add, events_merge
from apps.events.labels import event_title
from apps.ingestion.models import Exchange, Import
from apps.ingestion.tracks import track_store
from apps.patients.consent import consent_record
from tests.dashboard.diaries import HOUR, make_day, url
from tests.factories import NOON, by_carer, event_rename, make_event, make_media_row, make_place


def pages_of(patient, day):
    routes = [["overview"], ["calendar"], ["review"], ["places"], ["people"], ["week", day.date], ["day", day.date]]
    routes += [["event", day.coffee], ["event_edit", day.coffee], ["place", day.cafe], ["person", day.rui]]
    return [url(patient, *route) for route in routes]


def test_the_day_marks_inferred_time_and_silence(as_carer, patient):
    page = as_carer.get(url(patient, "day", make_day(patient).date))
    assert "5 h 33 min inferred" in page.text
    assert "The phone was silent from 17:30 to 00:00" in page.text


def test_a_day_with_nothing_is_not_called_a_day_at_home(as_carer, patient):
    page = as_carer.get(url(patient, "day", date(2025, 1, 1))).text
    assert "Nothing was recorded" in page
    assert "At home" not in page


def test_an_answer_is_shown_with_its_author(as_carer, patient):
    day = make_day(patient)
    for page in (url(patient, "person", day.rui), url(patient, "event", day.coffee)):
        text = as_carer.get(page).text
        assert "We shared a custard tart." in text
        assert "Rui Costa" in text


def test_a_guess_is_worded_as_one(as_carer, patient):
    event = make_event(patient, place=make_place(patient, guess_name="Tasca do Zé"))
    assert "<h1>Perhaps Tasca do Zé</h1>" in as_carer.get(url(patient, "event", event)).text


def test_an_event_falls_on_its_local_date(patient):
    event = make_event(patient, datetime(2025, 6, 17, 22, tzinfo=UTC), zone="Asia/Tokyo")
    assert [day.events for day in days_at_a_glance(patient, date(2025, 6, 17), date(2025, 6, 18))] == [[], [event]]


def test_a_merged_event_leads_to_the_one_that_took_it_in(as_carer, patient):
    day = make_day(patient)
    events_merge(by=by_carer(patient), events=[day.coffee, day.errand])
    assert as_carer.get(url(patient, "event", day.errand)).url == url(patient, "event", day.coffee)


def test_typed_text_stays_text(as_carer, patient):
    day = make_day(patient)
    event_rename(by=by_carer(patient), event=day.coffee, title='"><i>%(x)s</i>')
    for page in pages_of(patient, day):
        assert "<i>" not in as_carer.get(page).text


def test_dates_that_do_not_exist_are_not_found(as_carer, patient):
    for text in ("2025-02-30", "0001-01-01", "9999-12-31"):
        assert as_carer.get(url(patient, "day", text)).status_code == 404


def test_query_counts_do_not_grow_with_the_diary(as_carer, patient):
    def counts():
        for page in pages_of(patient, day):
            cache.clear()
            with CaptureQueriesContext(connection) as queries:
                assert as_carer.get(page).status_code == 200
            yield page, len(queries)

    day = make_day(patient, media=[make_media_row(patient)])
    make_day(patient, NOON - 24 * HOUR, [make_media_row(patient)])
    for days in range(20, 30):  # Enough that what needs a look is ranked both times.
        make_event(patient, NOON - timedelta(days=days))
    before = dict(counts())
    for hours in range(6, 10):
        event = make_event(patient, NOON + hours * HOUR, 20, day.cafe, [make_media_row(patient)])
        event.people.add(day.rui)
        make_event(patient, NOON - timedelta(days=hours), place=make_place(patient))
    assert {page: count for page, count in counts() if count > before[page] + 1} == {}


def test_a_day_of_a_fix_every_second_makes_a_small_map(as_carer, patient):
    walk = np.random.default_rng(0).normal(0, 1e-4, (2, 86_400)).cumsum(axis=1)
    fixes = Fixes.of(NOON.timestamp() - 43_200 + np.arange(86_400), 38.7 + walk[0], -9.1 + walk[1])
    track_store(patient=patient, fixes=fixes, source="test")
    page = as_carer.get(url(patient, "day", NOON.date()))
    assert 10_000 < len(json.dumps(page.context["map"])) < 100_000


def test_a_route_is_dotted_across_a_silence_and_still_during_a_stay():
    fixes = Fixes.of([0, 60, 120, 180, 3600, 3660], [50.0003, 49.9998, 50.001, 50.002, 50.05, 50.051], [4] * 6)
    lines = route_lines(fixes, [(0, 60, 50, 4)])
    assert [(line.is_inferred, [lat for _, lat in line.points]) for line in lines] == [
        (False, [50, 50.001, 50.002]),
        (False, [50.05, 50.051]),
        (True, [50.002, 50.05]),
    ]


def test_the_timeline_numbers_outings_and_shows_the_trips_between(as_carer, patient):
    make_event(patient, trip_start=NOON - HOUR / 4, trip_distance_m=1230, trip_mode="walk")
    page = as_carer.get(url(patient, "day", NOON.date()))
    assert "On foot · 1.2 km · 15 min" in page.text
    assert [entry.number for entry in page.context["entries"] if entry.event] == [1]


def test_a_photo_outside_any_event_is_on_the_overview_and_in_the_calendar(as_carer, patient):
    photo = make_media_row(patient)
    for page in ("overview", "calendar"):
        assert f"{photo.id}/" in as_carer.get(url(patient, page)).text


def test_an_answered_event_leaves_the_list_and_a_held_one_comes_first(as_carer, patient):
    for days in range(14):
        make_event(patient, NOON - timedelta(days=days))
    held = make_event(patient, NOON - timedelta(days=30), place=make_place(patient, "Clinic", "clinic"))
    first, answered, *_ = as_carer.get(url(patient, "review")).context["events"]
    as_carer.post(url(patient, "confirm"), {"event": answered.id})
    after = as_carer.get(url(patient, "review")).context["events"]
    assert (first, len(after), answered in after) == (held, 8, False)


def test_pages_say_that_the_diary_is_catching_up_until_it_has(as_carer, patient):
    page = url(patient, "day", make_day(patient).date)
    assert "catching up" in as_carer.get(page).text
    assert "HX-Refresh" not in as_carer.get(url(patient, "working")).headers
    Job.objects.all().delete()
    assert "catching up" not in as_carer.get(page).text
    assert "HX-Refresh" in as_carer.get(url(patient, "working")).headers


def test_a_new_admin_is_offered_what_is_still_off(as_carer, as_admin, admin, patient):
    patient.carers.add(admin)
    Site.objects.create(public_url="https://diary.example")
    offers = as_admin.get(url(patient, "overview")).context["offers"]
    assert [offer.url_name for offer in offers] == ["events:place_names", "patients:admin_map"]
    assert as_carer.get(url(patient, "overview")).context["offers"] == []


def test_the_overview_reaches_the_missing_person_sheet_in_two_taps(as_carer, patient):
    first, second = (reverse(f"reminiscence:{name}", args=[patient.id]) for name in ("missing", "missing_pdf"))
    assert f'href="{first}"' in as_carer.get(url(patient, "overview")).text
    assert 'name="print"' in as_carer.get(first).text
    assert as_carer.post(first, {"print": ""}).url == second


def test_the_day_says_who_they_spoke_with(as_carer, patient, relative):
    consent_record(patient=patient, purpose="contacts", decided_by="Artur")
    origin = Import.objects.create(patient=patient)
    Exchange.objects.create(patient=patient, origin=origin, person=relative, at=NOON, kind="call")
    assert "Spoke with Maria" in as_carer.get(url(patient, "day", NOON.date())).text


def test_only_events_near_in_time_are_offered_for_merging(as_carer, patient):
    event, near, _far = (make_event(patient, NOON - timedelta(days=days)) for days in (0, 1, 4))
    assert as_carer.get(url(patient, "event", event)).context["neighbours"] == [near]


def test_a_leap_that_nobody_could_travel_is_dotted():
    lines = route_lines(Fixes.of([0, 30, 60, 90], [50, 50.001, 50.45, 50.451], [4] * 4), [])
    assert [line.is_inferred for line in lines] == [False, False, True]


def test_a_night_away_is_not_called_an_outing(patient):
    stays = [(-2, 8 * 60), (10, 9 * 60), (6, 64 * 60)]
    titles = [event_title(make_event(patient, NOON + hours * HOUR, minutes)) for hours, minutes in stays]
    assert titles == ["An outing", "A night away", "3 nights away"]


def test_merging_offers_only_what_it_will_accept(as_carer, patient):
    _first, second, third, fourth, _fifth = (make_event(patient, NOON + 2 * n * HOUR) for n in range(5))
    assert as_carer.get(url(patient, "event", third)).context["neighbours"] == [second, fourth]


def test_a_phone_that_stayed_at_home_is_not_taken_for_the_person(as_carer, patient):
    make_event(patient, NOON - 15 * HOUR, 30 * 60, make_place(patient, detected_home=True), detected_background=True)
    assert "went out without it" in as_carer.get(url(patient, "day", NOON.date())).text
    assert "went out without it" not in as_carer.get(url(patient, "day", (NOON + 24 * HOUR).date())).text


def test_a_wedding_day_does_not_become_the_latest_week(as_carer, patient):
    event_add(by=by_carer(patient), patient=patient, when=when_parse("15 June 1968"), title="Wedding")
    page = as_carer.get(url(patient, "overview")).text
    assert ("Where to begin" in page, "The latest days" in page) == (True, False)


def test_the_overview_asks_about_the_newest_events(as_carer, patient):
    events = [make_event(patient, NOON + 2 * n * HOUR) for n in range(5)]
    assert as_carer.get(url(patient, "overview")).context["to_look_at"] == events[:1:-1]


def test_after_a_death_the_overview_urges_nothing(as_carer, patient):
    patient.memorial = True
    patient.save()
    page = as_carer.get(url(patient, "overview")).text
    assert [words in page for words in ("Memorial mode", "Where to begin", "Worth setting up")] == [True, False, False]
