from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.events.models import Claim, Event
from apps.ingestion.models import Calendar, Plan
from apps.patients.consent import consent_withdraw
from tests.dashboard.diaries import HOUR, make_day, undo_last, url
from tests.factories import NOON, make_event, make_patient, make_person, make_place
from tests.media.samples import photo

FORM = {"day": "2025-06-17", "start": "12:00", "end": "13:00"}


def diary_state(patient):
    fields = ("id", "title", "start", "end", "place", "place__name", "is_confirmed", "share", "visibility", "people")
    events = Event.objects.active().filter(patient=patient)
    return set(events.values_list(*fields, "place__visibility", "people__visibility"))


ACTIONS = {
    "confirm": lambda day: (["confirm"], {"event": day.errand.id}),
    "rename": lambda day: (["event_edit", day.coffee], {**FORM, "title": "Coffee"}),
    "retime": lambda day: (["event_edit", day.coffee], {**FORM, "end": "13:15"}),
    "delete": lambda day: (["event_delete", day.coffee], {}),
    "merge": lambda day: (["event_merge", day.coffee], {"event": day.errand.id}),
    "split": lambda day: (["event_split", day.coffee], {"at": "2025-06-17T12:20"}),
    "add": lambda day: (["event_add"], {"title": "Wedding", "roughly": "summer 1968"}),
    "outing": lambda day: (["outing", day.date], {"start": "19:00", "end": "19:30"}),
    "share": lambda day: (["event_share", day.coffee], {"share": "yes"}),
    "hide event": lambda day: (["event_visibility", day.coffee], {"level": "never"}),
    "hide place": lambda day: (["place_visibility", day.cafe], {"level": "company"}),
    "hide person": lambda day: (["person_visibility", day.rui], {"level": "never"}),
    "name place": lambda day: (["place_name", day.stop], {"name": "Post office", "event": day.errand.id}),
    "merge places": lambda day: (["place_merge", day.stop], {"kept": day.cafe.id}),
}


@pytest.mark.parametrize("action", ACTIONS)
def test_each_action_changes_the_diary_and_undo_restores_it(as_carer, patient, action):
    route, data = ACTIONS[action](make_day(patient))
    before = diary_state(patient)
    response = as_carer.post(url(patient, *route), data)
    assert diary_state(patient) != before
    undo_last(as_carer, response)
    assert diary_state(patient) == before


def test_editing_claims_only_what_changed(as_carer, patient):
    event = make_event(patient, NOON + timedelta(seconds=25))
    as_carer.post(url(patient, "event_edit", event), {**FORM, "title": "Lunch"})
    assert list(event.claims.values_list("kind", flat=True)) == ["title"]


def test_naming_one_visit_names_the_others(as_carer, patient):
    place = make_place(patient)
    first, second = make_event(patient, place=place), make_event(patient, NOON + 24 * HOUR, place=place)
    as_carer.post(url(patient, "event_edit", first), {**FORM, "place": "The library"})
    assert Event.objects.get(id=second.id).place.name == "The library"


def test_moving_a_visit_leaves_its_named_place_alone(as_carer, patient):
    day = make_day(patient)
    as_carer.post(url(patient, "event_edit", day.coffee), {**FORM, "place": "The shop next door"})
    day.cafe.refresh_from_db()
    assert (day.cafe.name, Event.objects.get(id=day.coffee.id).place.name) == ("Café Central", "The shop next door")


def test_times_are_typed_in_the_zone_of_the_event(as_carer, patient):
    event = make_event(patient, zone="Asia/Tokyo")
    as_carer.post(url(patient, "event_split", event), {"at": "2025-06-17T20:30"})
    assert Event.objects.get(id=event.id).end == datetime(2025, 6, 17, 11, 30, tzinfo=UTC)


def test_sharing_a_week_passes_over_sensitive_and_withheld_events(as_carer, patient):
    plain, withheld = make_event(patient), make_event(patient, NOON + 2 * HOUR)
    clinic = make_event(patient, NOON + 4 * HOUR, place=make_place(patient, guess_type="clinic"))
    unticked = make_event(patient, NOON + 6 * HOUR)
    as_carer.post(url(patient, "event_share", withheld), {"share": "no"})
    as_carer.post(url(patient, "confirm"), {"event": [plain.id, withheld.id, clinic.id], "share": "yes"})
    assert list(Event.objects.order_by("start").values_list("id", "is_confirmed", "share", "is_held")) == [
        (plain.id, True, True, False),
        (withheld.id, True, False, False),
        (clinic.id, True, None, True),
        (unticked.id, False, None, False),
    ]


def test_sharing_needs_consent(as_carer, patient):
    event = make_event(patient)
    consent_withdraw(patient=patient, purpose="family")
    assert as_carer.post(url(patient, "event_share", event), {"share": "yes"}).status_code == 400
    assert as_carer.post(url(patient, "confirm"), {"event": event.id, "share": "yes"}).status_code == 400
    assert not Claim.objects.exists()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "Say what happened"),
        ({"title": "Tea", **FORM, "end": "11:00"}, "The end comes before the start"),
        ({"title": "Tea", "start": "10:00"}, "Choose the day too"),
        ({"title": "Tea", "day": "0025-06-17"}, "Check the year"),
        ({"title": "Tea", "roughly": "whenever"}, "not a date that we can read"),
    ],
)
def test_a_bad_event_is_explained_and_not_stored(as_carer, patient, data, message):
    assert message in as_carer.post(url(patient, "event_add"), {"story": "", **data}).text
    assert not Event.objects.exists()


def test_a_rough_date_beats_the_day_that_the_form_suggested(as_carer, patient):
    as_carer.post(url(patient, "event_add"), {"title": "Wedding", "day": "2025-06-17", "roughly": "1968"})
    assert Event.objects.get().when.text(patient.timezone) == "1968"


def test_ids_in_forms_never_reach_another_patient(as_carer, patient, carer):
    other = make_patient("Olga", carer)
    theirs, mine = make_event(other), make_event(patient, place=make_place(patient))
    as_carer.post(url(patient, "confirm"), {"event": theirs.id})
    as_carer.post(url(patient, "event_merge", mine), {"event": theirs.id})
    as_carer.post(url(patient, "place_merge", mine.place), {"kept": make_place(other).id})
    as_carer.post(url(patient, "event_edit", mine), {**FORM, "people": make_person(other).id})
    assert not Claim.objects.exists()


def test_a_bad_file_does_not_stop_the_good_photo(as_carer, patient):
    event = make_event(patient)
    files = [SimpleUploadedFile("notes.jpg", b"words"), SimpleUploadedFile("cake.jpg", photo().read())]
    response = as_carer.post(url(patient, "event_add_pictures", event), {"files": files}, follow=True)
    assert "notes.jpg: " in response.text
    assert event.media.get().name == "cake.jpg"
    as_carer.post(url(patient, "event_remove_picture", event), {"media": event.media.get().id})
    assert not event.media.exists()


def test_a_new_home_and_a_neighbour_need_sound_input(as_carer, patient):
    day = make_day(patient)
    assert as_carer.post(url(patient, "place_home", day.stop), {"since": "2999-01-01"}).status_code == 400
    as_carer.post(url(patient, "place_home", day.stop), {"since": "2025-06-01"})
    assert "Made it home from 2025-06-01" in as_carer.get(url(patient, "place", day.stop)).text
    beside = make_event(patient, NOON + 24 * HOUR, place=day.cafe)
    Event.objects.filter(id=beside.id).update(detected_lat=day.cafe.lat + 0.0004)
    as_carer.post(url(patient, "event_next_door", beside), {"name": "Bakery"})
    assert [Event.objects.get(id=one.id).place.name for one in (day.coffee, beside)] == ["Café Central", "Bakery"]


def test_the_calendar_suggests_and_one_tap_accepts(as_carer, patient, relative):
    event, calendar = make_event(patient), Calendar.objects.create(patient=patient, name="Family")
    Plan.objects.create(patient=patient, calendar=calendar, start=event.start, end=event.end, title="Tea with Maria")
    assert "The calendar had “Tea with Maria”" in as_carer.get(url(patient, "event", event)).text
    as_carer.post(url(patient, "event_follow_plan", event))
    event.refresh_from_db()
    assert (event.title, list(event.people.all()), event.is_confirmed) == ("Tea with Maria", [relative], True)


def test_sharing_many_passes_over_an_outing_that_is_still_to_be_checked(as_carer, patient):
    checked, fresh = make_event(patient), make_event(patient, NOON + 2 * HOUR, is_screened=False)
    as_carer.post(url(patient, "confirm"), {"event": [checked.id, fresh.id], "share": "yes"})
    assert list(Event.objects.order_by("start").values_list("is_confirmed", "share")) == [(True, True), (True, None)]


def test_a_typed_place_is_no_longer_suggested_once_its_event_is_undone(as_carer, patient):
    page = url(patient, "event_add")
    response = as_carer.post(page, {"roughly": "1968", "place": "Chruch hall"})
    assert list(as_carer.get(page).context["place_names"]) == ["Chruch hall"]
    as_carer.post(url(patient, "undo", Claim.objects.get(kind="happened").action_id))
    assert (response.status_code, list(as_carer.get(page).context["place_names"])) == (302, [])
