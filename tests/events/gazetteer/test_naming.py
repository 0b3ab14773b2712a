from base64 import b64decode
from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from apps.core.models import Job
from apps.events.edits import place_name
from apps.events.gazetteer.lookups import look_up_if_wanted, look_up_next
from apps.events.gazetteer.maps import extract_add, extract_read, extract_remove, lookups_set
from apps.events.gazetteer.naming import places_suggest
from apps.events.models import Extract, Lookups, Place
from apps.ingestion.models import Calendar, Plan
from tests.browser import assert_accessible, screenshot
from tests.events.gazetteer.fakes import FakeOverpass, FakeWikimedia, at, town_extract
from tests.factories import NOON, by_carer, make_event, make_patient, make_place
from workers.runner import run_next


@pytest.fixture(autouse=True)
def overpass(settings):
    with FakeOverpass() as fake:
        settings.OVERPASS_URL = fake.url
        yield fake


@pytest.fixture(autouse=True)
def wikimedia(settings):
    with FakeWikimedia() as fake:
        settings.WIKIPEDIA_URL, settings.COMMONS_URL = f"{fake.url}/{{language}}", f"{fake.url}/commons"
        yield fake


@pytest.fixture
def town(db):
    extract = extract_add(file=SimpleUploadedFile("town.osm", town_extract()))
    extract_read(extract=extract)
    return extract


def visited(patient, east, north, name="", type="", **fields):
    lat, lon = at(east, north)
    place = make_place(patient, name, type, lat=lat, lon=lon, **fields)
    make_event(patient, place=place, minutes=45)
    return place


def suggested(place):
    places_suggest(patient=place.patient)
    return Place.objects.get(id=place.id)


def look_up(times=1):
    for _ in range(times):
        Lookups.objects.update(rest_until=None)
        look_up_next()


def test_a_guess_stays_a_guess_and_goes_with_its_map(patient, town):
    place = suggested(visited(patient, 4, -4))
    assert (place.guess_name, place.guess_type, place.name, place.is_held) == ("Corner Café", "cafe", "", False)
    assert {one.name for one in place.candidates.all()} == {"Corner Café", "Hill Dental"}  # The pub is shut.
    assert not place.events.get().is_confirmed
    extract_remove(extract=town)
    assert (suggested(place).guess_name, place.candidates.count()) == ("", 0)


def test_a_likely_clinic_holds_the_visit_even_as_runner_up(patient, town):
    place = suggested(visited(patient, -12, 8))
    assert (place.guess_name, place.events.get().is_held) == ("Corner Café", True)
    place_name(by=by_carer(patient), place=place, name="Corner Café", place_type="cafe")
    assert not suggested(place).events.get().is_held


def test_a_calendar_that_comes_later_changes_the_guess(patient, town):
    place = suggested(visited(patient, 0, 0))
    calendar, span = Calendar.objects.create(patient=patient), {"start": NOON, "end": NOON + timedelta(hours=1)}
    Plan.objects.create(patient=patient, calendar=calendar, key="a", title="Dentist", **span)
    assert (place.guess_name, suggested(place).guess_name) == ("Corner Café", "Hill Dental")


def test_a_name_from_google_comes_first(patient, town):
    place = suggested(visited(patient, 0, 0, reported_name="Nora’s Tea Room"))
    assert [one.name for one in place.candidates.all()][:2] == [place.guess_name, "Corner Café"]
    assert place.guess_name == "Nora’s Tea Room"


def test_unchanged_places_are_not_ranked_again(patient, town, django_assert_max_num_queries):
    for east in range(6):
        suggested(visited(patient, east, 0))
    with django_assert_max_num_queries(6):
        places_suggest(patient=patient)


def test_nobody_is_asked_until_an_admin_says_so(patient, overpass, wikimedia):
    assert not suggested(visited(patient, 0, 0)).is_held
    visited(patient, -400, 0, "Town Museum", "museum")
    look_up()
    assert overpass.requests == wikimedia.requests == []


def test_overpass_hears_one_coarse_cell_once_and_visits_wait_for_it(patient, overpass):
    lookups_set(overpass_on=True, wikipedia_on=False)
    places = [visited(patient, 4, -4), visited(make_patient(), 680, 380)]
    assert suggested(visited(patient, 9000, 0, detected_home=True)).guess_name == ""
    assert [suggested(place).is_held for place in places] == [True, True]
    look_up(2)
    assert [(one.guess_name, one.is_held) for one in map(suggested, places)] == [
        ("Corner Café", False),
        ("Mill Park", False),
    ]
    [request] = overpass.requests
    assert "51.507" not in request.params["data"]


@pytest.mark.parametrize(
    "reply",
    [(429, b"<html>"), (504, b""), None, (200, {"elements": [], "remark": "timed out"}), (200, {"elements": [{}]})],
)
def test_after_a_failure_overpass_is_left_alone_and_nothing_is_cached(patient, overpass, reply):
    lookups_set(overpass_on=True, wikipedia_on=False)
    place = suggested(visited(patient, 4, -4))
    overpass.fail("", reply)
    look_up_next()
    look_up_next()
    assert (len(overpass.requests), suggested(place).is_held) == (1, True)
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        look_up_next()
    assert suggested(place).guess_name == "Corner Café"


def test_turning_overpass_off_releases_what_waited_for_it(patient):
    lookups_set(overpass_on=True, wikipedia_on=False)
    place = suggested(visited(patient, 4, -4))
    lookups_set(overpass_on=False, wikipedia_on=False)
    assert not suggested(place).is_held


def article_of(place):
    return render_to_string("gazetteer/article.html", {"place": Place.objects.get(id=place.id)})


def test_a_named_public_place_gets_a_credited_article_until_it_is_renamed(patient, town):
    park = suggested(visited(patient, 400, 100, "Mill Park", "park"))
    museum, cafe = visited(patient, -400, 0, "Town museum", "museum"), visited(patient, 0, 0, "Corner Café", "cafe")
    lookups_set(overpass_on=False, wikipedia_on=True)
    look_up(3)
    for words in ("a &lt;b&gt;park", "Picture: Ann &amp; Bo, CC BY-SA 4.0", "not the family’s own"):
        assert words in article_of(park)
    assert b"Exif" not in b64decode(park.article.picture_base64)
    assert "A museum of milling." in article_of(museum)
    place_name(by=by_carer(patient), place=park, name="Rosa’s garden")
    assert article_of(park).strip() == article_of(cafe).strip() == ""


def test_the_slow_worker_is_woken_only_for_a_look_up(patient):
    Lookups.objects.create(wikipedia_on=True)
    look_up_if_wanted()
    assert not Job.objects.filter(kind="events.look_up").exists()
    visited(patient, -400, 0, "Town Museum", "museum")
    look_up_if_wanted()
    assert Job.objects.filter(kind="events.look_up").exists()


def test_homes_clinics_and_guesses_are_never_looked_up(patient, town, wikimedia):
    visited(patient, -15, 10, "Hill Dental", "dentist"), visited(patient, 900, 0, "Rosa’s", "family_home")
    suggested(visited(patient, -400, 0))
    lookups_set(overpass_on=False, wikipedia_on=True)
    look_up()
    assert wikimedia.requests == []


def test_a_picture_on_another_host_is_not_fetched(patient, town, wikimedia, overpass):
    park = suggested(visited(patient, 400, 100, "Mill Park", "park"))
    wikimedia.picture_host = overpass.url
    lookups_set(overpass_on=False, wikipedia_on=True)
    look_up()
    assert (park.article.picture_base64, overpass.requests) == ("", [])


@pytest.mark.browser
@pytest.mark.django_db(transaction=True)
def test_an_admin_uploads_a_map(page, sign_in, admin):
    sign_in(page, admin)
    page.goto(reverse("events:place_names"))
    contents = {"town.osm": town_extract(), "cut.osm": town_extract()[:300]}
    files = [{"name": name, "mimeType": "text/xml", "buffer": content} for name, content in contents.items()]
    page.locator("input[type=file]").set_input_files(files)
    page.get_by_role("button", name="Upload").click()
    page.get_by_text("Being read").first.wait_for()
    while Job.objects.filter(kind="events.read_extract").exists():
        run_next("bulk")
    page.get_by_text("Named places: 5").wait_for()
    page.get_by_text("damaged or cut off").wait_for()
    assert not Extract.objects.exclude(file="").exists()
    assert_accessible(page)
    screenshot(page, "place-names")
