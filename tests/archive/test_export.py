import io
import json
from datetime import timedelta
from zipfile import ZipFile

import icalendar
import numpy as np
import pytest
import rdflib
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import TestCase
from django.urls import reverse
from lxml import etree

from apps.archive.belongings import rows_of_patient, travelling_models
from apps.archive.erasure import patient_erase
from apps.archive.export import archive_write
from apps.archive.models import Export, Transfer
from apps.archive.open_formats import track_write
from apps.archive.pages import pages_of
from apps.archive.preparing import export_request, exports_discard
from apps.archive.transfer import archive_import
from apps.core.errors import AppError
from apps.core.fixes import Fixes
from apps.events.models import Claim, Event
from apps.ingestion.tracks import track_read, track_store
from apps.media.models import Media
from apps.media.storing import media_delete, media_store
from apps.patients.models import Link, Patient, User
from apps.wellbeing.uploads import motion_erase
from tests.browser import assert_accessible, screenshot
from tests.factories import NOON, by_carer, event_rename, make_event, make_patient, make_person, make_user
from tests.ingestion.files import read
from tests.media.samples import photo
from tests.world import plant
from workers.runner import run_next, run_until_idle


@pytest.fixture
def archive(patient):
    plant(patient)
    plant(make_patient("Neighbour Zed", carer=make_user("Olga Next Door")))
    event = make_event(patient, NOON + timedelta(days=3), media=Media.objects.filter(patient=patient))
    event_rename(by=by_carer(patient), event=event, title="<b>Tea</b>, cake; more")
    times = NOON.timestamp() + np.arange(3.0)
    track_store(patient=patient, fixes=Fixes.of(times, [38.7] * 3, [-9.1] * 3), source="test")
    archive_write(patient, file := io.BytesIO())
    return file


def counts(patient):
    return {model._meta.label: rows_of_patient(model, patient.id).count() for model in travelling_models(apps)}


def test_no_prepared_archive_outlives_a_photo_that_is_deleted_for_good(patient):
    media = media_store(patient=patient, file=photo(), name="a.jpg")[0]
    export_request(patient_id=patient.id)
    run_until_idle(patient.id)
    stored = Export.objects.get().file.name
    with TestCase.captureOnCommitCallbacks(execute=True):
        media_delete(media=[media])
        run_until_idle(patient.id)
    assert not (Export.objects.exists() or default_storage.exists(stored))


def test_no_prepared_archive_outlives_the_erasure_of_motion_records(patient):
    Export.objects.create(patient=patient, file="made.zip")
    motion_erase(patient=patient)
    run_until_idle(patient.id)
    assert not Export.objects.exists()


def test_an_archive_in_the_making_starts_again_after_a_deletion(patient):
    export_request(patient_id=patient.id)
    begun = Export.objects.get()
    exports_discard(patient_id=patient.id)
    assert Export.objects.get() != begun


def test_a_picture_of_someone_who_is_never_shown_is_folded_away(patient):
    media = media_store(patient=patient, file=photo(), name="a.jpg")[0]
    make_event(patient, NOON, media=[media])
    assert "Kept private" not in dict(pages_of(patient, {}))[f"{NOON.year}.html"]
    media.people.add(make_person(patient, "Hidden", visibility="never"))
    assert "Kept private" in dict(pages_of(patient, {}))[f"{NOON.year}.html"]


def test_the_track_reads_back_exactly(patient):
    times = NOON.timestamp() + np.array([0, 0.25, 43_199.999, 43_200])
    fixes = Fixes.of(times, [38.7, -0.0000001, -89.1234567, 5], [-9.1, 100.5, -179.9999999, 10])
    track_store(patient=patient, fixes=fixes, source="test")
    track_write(patient, out := io.BytesIO())
    assert b'lat="-0.0000001" lon="100.5000000"' in out.getvalue()
    assert np.allclose(read(out.getvalue())[1].tidy().columns[:3], fixes.columns[:3], rtol=0, atol=1e-8)


def test_the_archive_holds_open_formats_originals_and_nobody_else(archive, patient):
    package = ZipFile(archive)
    events = Event.objects.filter(patient=patient).listed()
    assert len(json.loads(package.read("diary.json"))["events"]) == events.count()
    titles = [entry["summary"] for entry in icalendar.Calendar.from_ical(package.read("diary.ics")).walk("VEVENT")]
    assert "<b>Tea</b>, cake; more" in titles
    assert len(etree.fromstring(package.read("track.gpx")).findall(".//{*}trkpt")) == len(track_read(patient))
    assert len(rdflib.Graph().parse(data=package.read("knowledge.owl"), format="xml")) > 100
    originals = {package.read(name) for name in package.namelist() if name.startswith("originals/")}
    assert originals == {one.file.read() for one in Media.objects.filter(patient=patient) if one.file}
    neighbour = Patient.objects.get(name="Neighbour Zed")
    for secret in (neighbour.name, str(neighbour.id), "Olga Next Door", patient.carers.get().password, '"gAAAAAB'):
        assert not [name for name in package.namelist() if secret.encode() in package.read(name)]


@pytest.mark.browser
def test_it_opens_in_a_browser_with_no_server(archive, page, tmp_path):
    ZipFile(archive).extractall(tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    assert_accessible(page)
    page.get_by_role("link", name="2025").click()
    picture = page.locator("article", has_text="<b>Tea</b>").locator("img").first
    picture.scroll_into_view_if_needed()
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    assert_accessible(page)
    screenshot(page, "archive-year")


def test_it_imports_whole_with_no_way_in(archive, patient, django_capture_on_commit_callbacks):
    before, track, carer_name = counts(patient), track_read(patient), patient.carers.get().name
    with pytest.raises(AppError, match="already in this installation"):
        archive_import(archive)
    with django_capture_on_commit_callbacks(execute=True):
        patient_erase(patient=patient)
    User.objects.filter(name=carer_name).delete()
    imported = archive_import(archive, carer=(newcomer := make_user("New")))
    assert counts(imported) == before
    assert track_read(imported).time_s.tolist() == track.time_s.tolist()
    assert all(one.file.read() for one in Media.objects.filter(patient=imported) if one.file)
    assert carer_name in {claim.author_name for claim in Claim.objects.filter(patient=imported)}
    assert not User.objects.get(name=carer_name).is_active
    assert (list(imported.carers.all()), Link.objects.filter(patient=imported).count()) == ([newcomer], 0)


def test_an_edited_archive_cannot_reach_into_another_patient(archive, patient):
    victim = make_person(Patient.objects.get(name="Neighbour Zed"))
    own_id = str(Link.objects.filter(patient=patient).exclude(person=None).first().person_id)
    patient_erase(patient=patient)
    with ZipFile(forged := io.BytesIO(), "w") as out:
        for name in ZipFile(archive).namelist():
            data = ZipFile(archive).read(name)
            if name == "data/patients.Person.jsonl":
                rows = [json.loads(line) for line in data.splitlines()]
                rows = [row | {"patient_id": str(victim.patient_id)} if row["id"] == own_id else row for row in rows]
                data = "\n".join(map(json.dumps, rows))
            out.writestr(name, data)
    with pytest.raises(AppError, match="does not hold together"):
        archive_import(forged)


def test_the_pages_make_an_archive_and_take_one_in(patient, as_carer, as_admin, admin):
    as_carer.post(reverse("archive:data", args=[patient.id]), {"action": "export"})
    assert b"<progress" in as_carer.get(reverse("archive:data", args=[patient.id])).content
    run_until_idle(patient.id)
    data = as_carer.get(reverse("archive:export", args=[patient.id, Export.objects.get().id])).getvalue()
    patient_erase(patient=patient)
    for content, problems in ((b"rubbish", [True]), (data, [])):
        as_admin.post(reverse("archive:backups"), {"action": "take_in", "file": SimpleUploadedFile("a.zip", content)})
        assert run_next("bulk")
        assert ["damaged" in transfer.problem for transfer in Transfer.objects.all()] == problems
    assert list(admin.patients.all()) == [patient]
