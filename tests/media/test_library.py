from datetime import timedelta

import pytest
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.events.models import Claim
from apps.media.models import Media
from apps.patients.visibility import Audience, Role, visible
from tests.factories import NOON, make_event, make_media_row, make_patient
from tests.media.samples import photo
from tests.media.test_storing import store


@pytest.fixture
def press(as_carer, patient):
    def post(button, media, **more):
        url = reverse("dashboard:library_change", args=[patient.id])
        return as_carer.post(url, {"do": button, "photos": [one.id for one in media], **more})

    return post


def shown(patient):
    return visible(Media.objects.all(), Audience(patient, Role.PERSON)).count()


def test_chosen_photos_can_be_shown_at_once_and_a_bad_one_is_named(as_carer, patient, press):
    files = [SimpleUploadedFile("wedding.jpg", photo().read()), SimpleUploadedFile("list.txt", b"milk")]
    page = as_carer.post(reverse("dashboard:library_add", args=[patient.id]), {"files": files}, follow=True)
    assert "list.txt: This is not a photo" in page.text
    assert shown(patient) == 1
    press("never", Media.objects.all())
    assert shown(patient) == 0


def test_scans_are_dated_in_bulk_and_one_undo_takes_it_back(as_carer, patient, press):
    scans = [make_media_row(patient, taken=None) for _ in range(3)]
    [toast] = get_messages(press("date", scans[:2], when="Summer 1968").wsgi_request)
    assert sorted(one.when_text for one in Media.objects.all()) == ["", "summer 1968", "summer 1968"]
    as_carer.post(toast.extra_tags)
    assert not Media.objects.exclude(start=None).exists()


@pytest.mark.parametrize(
    ("button", "more"), [("date", {"when": "whenever"}), ("date", {}), ("shift", {"hours": "nan"})]
)
def test_what_cannot_be_read_changes_nothing(patient, press, button, more):
    assert press(button, [make_media_row(patient)], **more).status_code == 400
    assert not Claim.objects.exists()


def test_a_wrong_clock_is_moved(patient, press):
    press("shift", [make_media_row(patient)], hours="-1.5")
    assert Media.objects.get().start == NOON - timedelta(minutes=90)


def test_another_patients_photo_cannot_be_changed(press):
    assert press("remove", [make_media_row(make_patient())]).status_code == 400
    assert not Claim.objects.exists()


def test_saving_a_caption_leaves_the_time_of_day(as_carer, patient, relative):
    media = make_media_row(patient)
    form = {"title": "Lunch", "when": media.when_text, "people": [relative.id]}
    as_carer.post(reverse("dashboard:photo", args=[patient.id, media.id]), form)
    media.refresh_from_db()
    assert (media.title, media.start, list(media.people.all())) == ("Lunch", NOON, [relative])


def test_only_a_removed_photo_is_deleted_for_good(patient, press, settings, django_capture_on_commit_callbacks):
    media = store(patient)
    make_event(patient, media=[media])
    assert press("erase", [media]).status_code == 400
    press("remove", [media])
    with django_capture_on_commit_callbacks(execute=True):
        press("erase", [media])
    assert (Media.objects.count(), list(settings.MEDIA_ROOT.rglob("*.jpg"))) == (0, [])


def test_the_librarys_queries_do_not_grow_with_it(as_carer, patient):
    counts = []
    for number in (1, 1, 12):
        for day in range(number):
            make_media_row(patient, taken=NOON - timedelta(days=20 * day))
        with CaptureQueriesContext(connection) as queries:
            as_carer.get(reverse("dashboard:library", args=[patient.id]), {"year": "2025"})
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_a_photos_page_says_who_sees_it(as_carer, patient, press):
    media = make_media_row(patient)
    for button, words in [("company", "only with company."), ("show", "may be shown it"), ("never", "is not shown it")]:
        press(button, [media])
        assert words in as_carer.get(reverse("dashboard:photo", args=[patient.id, media.id])).text


def test_photos_from_several_zones_dated_together_show_the_same_day(patient, press):
    here, west = make_media_row(patient), make_media_row(patient)
    Media.objects.filter(id=west.id).update(zone="America/Los_Angeles")
    press("date", [here, west], when="3 May 1971")
    assert [one.when_text for one in Media.objects.all()] == ["Monday 3 May 1971"] * 2


def test_a_photo_alone_under_its_date_takes_no_row_of_its_own(as_carer, patient):
    for days in (0, 0, 100, 200):
        make_media_row(patient, taken=NOON - timedelta(days=days))
    page = as_carer.get(reverse("dashboard:library", args=[patient.id])).text
    assert (page.count(' lone"'), page.count("Tick all")) == (2, 1)
