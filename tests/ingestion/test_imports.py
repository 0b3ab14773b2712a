import io
import json
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from apps.core.errors import AppError
from apps.core.models import Job
from apps.events.models import Event
from apps.ingestion import importing
from apps.ingestion.changes import moment
from apps.ingestion.models import Import, TrackDay, UploadPart, Visit
from apps.ingestion.observations import people_tagged, visits_between
from apps.ingestion.readers import messages
from apps.ingestion.take_back import import_take_back
from apps.ingestion.tracks import track_count, track_read
from apps.ingestion.uploads import (
    Part,
    import_create,
    import_start,
    imports_close_abandoned,
    parts_add,
    uploaded_entries,
)
from apps.media.models import Media
from apps.media.storing import media_store
from apps.patients.consent import consent_withdraw
from apps.patients.models import Pause
from tests.factories import make_patient, make_person
from tests.ingestion import files
from tests.ingestion.files import POINTS, T0, imported, points_of, settle, zipped
from tests.media.samples import photo

OUTING = [(T0 + 60 * n, 38.7 + 0.002 * min(max(n - 40, 0), 10), -9.1) for n in range(100)]


def take_back(origin):
    import_take_back(origin=origin)
    settle(origin.patient)


def stored_uploads(settings):
    return [path for path in Path(settings.MEDIA_ROOT).rglob("*") if "uploads" in path.parts and path.is_file()]


def test_every_record_is_accounted_for_and_a_bad_file_harms_nothing_else(patient, settings):
    track = files.gpx([*POINTS, POINTS[0], (T0, 0, 0)])
    archive = zipped(
        {"a/track": track, "a/visits": files.semantic(), "a/notes.txt": "hello", "a/torn.jpg": photo().read(300)}
    )
    origin = imported(patient, {"all.zip": archive, "cv.doc": "words", "photo": photo("2024:05:30 10:00:00")})
    assert origin.report["kept"] == {"fixes": 3, "visits": 1, "media": 1}
    assert origin.report["duplicate"] == {"fixes": 4}
    assert origin.report["skipped"] == {messages.NO_POSITION: 1, messages.OTHER_FILE: 1, messages.BAD_PICTURE: 1}
    assert [problem["file"] for problem in origin.report["problems"]] == ["cv.doc", "all.zip/a/torn.jpg"]
    assert (origin.state, origin.first_at, origin.last_at.isoformat()) == (
        "done",
        moment(T0),
        "2024-05-30T09:00:00+00:00",
    )
    assert points_of(track_read(patient)) == POINTS
    assert (stored_uploads(settings), UploadPart.objects.count()) == ([], 0)


def test_taking_back_removes_only_what_nothing_else_brought(patient):
    shared, own, by_hand, face = (photo(colour=(n * 60, 0, 0)) for n in range(4))
    first = imported(patient, {"a": files.semantic(), "b": shared, "c": own, "d": by_hand, "e": face})
    second = imported(patient, {"a": files.semantic(POINTS[:1]), "b": shared})
    assert (second.report["kept"], second.report["duplicate"]) == ({}, {"fixes": 1, "visits": 1, "media": 1})
    assert len(visits_between(patient)) == 1
    media_store(patient=patient, file=by_hand, name="d")
    patient.photo_id = Media.objects.get(name="e").id
    patient.save()
    take_back(first)
    assert (track_count(patient), Visit.objects.count()) == (1, 1)
    assert sorted(Media.objects.values_list("name", flat=True)) == ["b", "d", "e"]
    take_back(second)
    assert (track_count(patient), Visit.objects.count(), Media.objects.count()) == (0, 0, 2)


def test_an_import_taken_back_and_made_again_gives_the_same_diary(patient):
    def diary():
        return list(Event.objects.active().order_by("start").values_list("start", "end", "lat", "lon"))

    first = imported(patient, {"day.gpx": files.gpx(OUTING)})
    before = diary()
    assert len(before) == 2
    take_back(first)
    assert diary() == []
    assert imported(patient, {"day.gpx": files.gpx(OUTING)}).report == first.report
    assert diary() == before


def test_an_import_that_is_cut_short_starts_again_and_reports_the_same(patient, monkeypatch):
    chosen = [ContentFile(files.semantic().encode(), "a"), ContentFile(photo().read(), "b")]
    origin = import_create(patient=patient, files=chosen)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(importing._Run, "_finish", lambda run: 1 / 0)
        importing.import_run(origin=origin, chosen=uploaded_entries(origin))
    settle(patient)
    origin.refresh_from_db()
    assert (origin.report["kept"], origin.report["duplicate"]) == ({"fixes": 3, "visits": 1, "media": 1}, {})
    assert Visit.objects.count() == 1


def test_taking_back_stops_an_import_that_is_running(patient):
    origin = import_create(
        patient=patient, files=[ContentFile(files.gpx().encode(), "a"), ContentFile(photo().read(), "b")]
    )
    importing.import_run(
        origin=origin,
        chosen=uploaded_entries(origin),
        on_progress=lambda now: now.state == "pictures" and import_take_back(origin=Import.objects.get()),
    )
    assert (Import.objects.get().state, TrackDay.objects.count(), Media.objects.count()) == ("taken_back", 0, 0)


def test_parts_may_come_in_any_order_and_twice_but_none_may_be_missing(patient):
    data = zipped({"track": files.gpx()})
    origin = Import.objects.create(patient=patient)

    def send(offset):
        parts_add(origin=origin, parts=[Part(0, "a.zip", len(data), offset, ContentFile(data[offset : offset + 50]))])

    for offset in [50, *range(50, len(data), 50)][::-1]:
        send(offset)
    with pytest.raises(AppError, match=r"Only part of a\.zip"):
        import_start(origin=origin)
    with pytest.raises(AppError, match="larger than 8 GB"):
        parts_add(origin=origin, parts=[Part(1, "huge", 9 << 30, 0, ContentFile(b"x"))])
    send(0)
    import_start(origin=origin)
    settle(patient)
    assert points_of(track_read(patient)) == POINTS
    with pytest.raises(AppError, match="has ended"):
        send(0)


def test_abandoned_uploads_and_imports_leave_no_files(patient, settings):
    parts_add(origin=Import.objects.create(patient=patient), parts=[Part(0, "a", 2, 0, ContentFile(b"x"))])
    import_create(patient=patient, files=[ContentFile(b"x", "b")])
    Job.objects.update(given_up=True)
    Import.objects.update(active_at=timezone.now() - timedelta(days=1))
    imports_close_abandoned()
    assert Import.objects.get().report["problems"] == [{"file": "b", "message": messages.INTERRUPTED}]
    assert stored_uploads(settings) == []


def test_pauses_and_consent_apply_to_imported_visits(patient):
    Pause.objects.create(patient=patient, start=moment(T0 + 1000), end=moment(T0 + 2000))
    assert imported(patient, {"a": files.semantic()}).report["skipped"] == {messages.PAUSED: 1}
    consent_withdraw(patient=patient, purpose="location")
    report = imported(patient, {"a": files.semantic()}).report
    assert (report["skipped"], report["problems"][0]["message"]) == (
        {messages.NO_CONSENT: 4},
        messages.NO_LOCATION_CONSENT,
    )
    assert not Visit.objects.exists()


def test_a_takeout_with_no_history_explains_the_export_from_the_phone(patient):
    takeout = {"Takeout/Cronologia/Impostazioni.json": '{"deviceSettings": []}', "Takeout/index.html": "<html>"}
    assert imported(patient, {"t.zip": zipped(takeout)}).report["problems"][0]["message"] == messages.NO_HISTORY
    assert imported(patient, {"t.zip": zipped(takeout | {"Takeout/r": files.records()})}).report["problems"] == []


def test_a_sidecar_in_another_part_of_a_takeout_dates_and_places_its_photo(patient):
    def sidecar(**more):
        place = {"geoData": {"latitude": 0, "longitude": 0}, "geoDataExif": {"latitude": 48.85, "longitude": 2.29}}
        return json.dumps({"photoTakenTime": {"timestamp": str(T0)}, "description": "Paris", **place, **more})

    pictures = {
        f"Takeout/Trip/{name}.jpg": photo(colour=(n * 90, 0, 0)) for n, name in enumerate(["a(1)", "bin", "scan"])
    }
    rosa = make_person(patient, "Rosa Dias")
    sidecars = {
        "Takeout/Trip/a.jpg.supplemental-metadata(1).json": sidecar(people=[{"name": "rosa dias"}, {"name": "Rosa"}]),
        "Takeout/Trip/bin.jpg.json": sidecar(trashed=True),
        "Takeout/Trip/scan.jpg.json": sidecar(creationTime={"timestamp": str(T0)}),
    }
    report = imported(patient, {"1.zip": zipped(pictures), "2.zip": zipped(sidecars)}).report
    dated = Media.objects.get(name="a(1).jpg")
    assert (dated.start, dated.lat, dated.zone, dated.title) == (moment(T0), 48.85, "Europe/Paris", "Paris")
    assert people_tagged(patient, moment(T0), moment(T0 + 1)) == {dated.id: {rosa.id}}
    assert Media.objects.get(name="scan.jpg").start is None
    assert (report["skipped"], report["undated"]) == ({messages.TRASHED: 1}, 1)


def test_a_camera_clock_follows_the_track_abroad_whichever_comes_first(patient):
    imported(patient, {"p": photo("2024:05:29 14:40:00")})
    abroad = imported(patient, {"t": files.gpx([(T0 + 600 * n, 40.71, -74.0) for n in range(-30, 30)])})
    assert Media.objects.get().start == moment(T0)
    take_back(abroad)
    assert Media.objects.get().zone == "Europe/Lisbon"


def test_the_api_uploads_reports_and_takes_back(api, patient):
    address = reverse("api:imports", args=[patient.id])
    made = api.post(address, {"files": [ContentFile(files.csv().encode(), "a.csv")]}, format="multipart")
    assert (made.status_code, made.json()["state"]) == (202, "waiting")
    settle(patient)
    assert api.get(address).json()["results"][0]["report"]["kept"] == {"fixes": 3}
    assert api.delete(f"{address}{made.json()['id']}/").status_code == 202
    settle(patient)
    assert track_count(patient) == 0
    assert api.post(address, {}, format="multipart").status_code == 400
    foreign = Import.objects.create(patient=make_patient("Other"))
    assert api.delete(f"{address}{foreign.id}/").status_code == 404


def test_commands_process_the_good_files_and_fail_on_the_bad(patient, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "walk").write_text(files.semantic())
    (tmp_path / "p.jpg").write_bytes(photo("2024:05:29 19:40:00", "+01:00").read())
    paths, out = [str(tmp_path / name) for name in ("absent.gpx", "folder", "p.jpg")], io.StringIO()
    with pytest.raises(CommandError, match=r"absent\.gpx: No such file"):
        call_command("inspect", *paths, stdout=out)
    track, picture = map(json.loads, out.getvalue().splitlines())
    assert (track["file"], track["format"], track["fixes"], track["visits"]) == (paths[1], "google-semantic", 3, 1)
    assert (picture["photos"][0]["taken_at"], picture["photos"][0]["lat"]) == ("2024-05-29T19:40:00+01:00", None)
    with pytest.raises(CommandError, match=r"absent\.gpx: No such file"):
        call_command("import_data", "--patient", str(patient.id), *paths, stdout=out, stderr=out)
    assert (track_count(patient), Media.objects.count()) == (3, 1)
