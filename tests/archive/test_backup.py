import stat
import threading
from datetime import timedelta
from zipfile import ZipFile

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from apps.archive import schedule
from apps.archive.backup import NOT_KEPT, backup_write
from apps.archive.erasure import patient_erase
from apps.archive.models import BackupSchedule, Export
from apps.archive.restore import backup_restore
from apps.archive.tables import snapshot
from apps.core.database import database_prepare
from apps.core.errors import AppError
from apps.core.models import Heartbeat
from apps.ingestion.models import UploadPart
from apps.patients.links import link_open
from apps.patients.models import Patient, Person, User
from tests.archive.contents import every_file, every_row
from tests.factories import make_patient, make_person, signed_in
from tests.world import plant
from workers.runner import heartbeat_record

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _own_key(settings, tmp_path):
    settings.SECRET_KEY, settings.SECRET_KEY_FILE = "the first key " * 5, tmp_path / "secret.key"


@pytest.fixture
def world(patient):
    User.objects.update(totp_secret="SECRETWORDS", is_admin=True)
    return plant(patient)


@pytest.mark.parametrize("scheduled", [False, True])
def test_a_restore_brings_back_every_row_file_and_secret(world, patient, settings, tmp_path, scheduled):
    path = schedule.backup_make("daily") if scheduled else tmp_path / "all.zip"
    if not scheduled:
        call_command("backup", path)
    rows = every_row()
    files = {name: data for name, data in every_file().items() if name.split("/")[2] not in ("exports", "uploads")}
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert b"SECRETWORDS" not in ZipFile(path).read("tables/patients.User.jsonl")
    patient_erase(patient=patient)
    User.objects.all().delete()
    settings.SECRET_KEY = "another installation's key " * 3
    stray = make_patient("Stray")
    backup_restore(path, force=True)
    assert (every_row(), every_file()) == (rows, files)
    assert not Patient.objects.filter(id=stray.id).exists()
    assert link_open(world["token"], screen=False).person_id == world["person_id"]
    assert settings.SECRET_KEY_FILE.read_text().startswith("the first key")


def test_a_backup_that_holds_uploads_and_archives_brings_them_back_with_their_rows(world, tmp_path, monkeypatch):
    with monkeypatch.context() as earlier_version:
        not_kept = tuple(set(NOT_KEPT) - {"archive.Export", "ingestion.UploadPart"})
        earlier_version.setattr("apps.archive.backup.NOT_KEPT", not_kept)
        backup_write(tmp_path / "all.zip")
    backup_restore(tmp_path / "all.zip", force=True)
    assert Export.objects.exists()
    assert UploadPart.objects.exists()


def test_a_restore_does_not_make_the_workers_look_stopped(patient, tmp_path):
    backup_write(tmp_path / "all.zip")
    heartbeat_record("quick")
    backup_restore(tmp_path / "all.zip", force=True)
    assert Heartbeat.objects.get().queue == "quick"


def test_links_stay_paused_until_an_admin_has_reviewed_them(world, client, tmp_path):
    backup_write(tmp_path / "all.zip")
    earlier = backup_restore(tmp_path / "all.zip", force=True)
    assert earlier.exists()
    assert client.get(f"/r/{world['token']}/").status_code == 503
    admin, overview = signed_in(User.objects.get(id=world["user_id"])), f"/p/{world['patient_id']}/"
    assert "Review them and resume" in admin.get(overview).text
    admin.post(reverse("archive:resume"), {"revoke": world["link_id"]})
    assert "Review them and resume" not in admin.get(overview).text
    assert client.get(f"/r/{world['token']}/").status_code == 200
    assert link_open(world["screen_token"], screen=True) is None


def test_restore_refuses_damage_and_an_installation_in_use(world, tmp_path):
    path = tmp_path / "all.zip"
    backup_write(path)
    whole, rows = path.read_bytes(), every_row()
    with pytest.raises(CommandError, match="--force"):
        call_command("restore", path)
    picture = next(info for info in ZipFile(path).infolist() if info.filename.endswith(".jpg"))
    flipped = bytearray(whole)
    flipped[picture.header_offset + 400] ^= 1
    for damaged in (whole[:-30], whole[: len(whole) // 2], bytes(flipped), b"", b"not a zip"):
        path.write_bytes(damaged)
        with pytest.raises(CommandError, match="damaged"):
            call_command("restore", path, force=True)
    assert every_row() == rows


def test_a_scheduled_backup_is_refused_if_one_of_its_files_is_damaged(world, settings):
    path = schedule.backup_make("daily")
    next((settings.BACKUP_DIR / "files").iterdir()).write_bytes(b"rot")
    with pytest.raises(AppError, match="missing or damaged"):
        backup_restore(path, force=True)


def test_a_snapshot_neither_sees_nor_blocks_a_writer(patient):
    def write():
        make_person(patient)
        connection.close()

    with snapshot():
        assert Person.objects.count() == 0
        writer = threading.Thread(target=write)
        writer.start()
        writer.join(10)
        assert (writer.is_alive(), Person.objects.count()) == (False, 0)
    assert Person.objects.count() == 1


def test_migrating_first_backs_up_and_that_older_backup_restores(patient):
    call_command("migrate", "archive", "zero", verbosity=0)
    database_prepare()
    [backup] = schedule.backups()
    assert backup.reason == "before upgrade"
    patient_erase(patient=patient)
    backup_restore(backup.path, force=True)
    assert (Patient.objects.get().name, BackupSchedule.load().is_on) == (patient.name, True)


def test_daily_backups_thin_out_and_forget_erased_files(patient, settings):
    plant(patient)
    start = timezone.now()
    for day in (0, 0.5, 1, *range(5, 45, 5)):
        with time_machine.travel(start + timedelta(days=day, minutes=day)):
            schedule.backup_if_due()
        if day == 1:
            assert len(schedule.backups()) == 2
            assert any((settings.BACKUP_DIR / "files").iterdir())
            patient_erase(patient=patient)
    assert 4 <= len(schedule.backups()) <= 7
    assert not any((settings.BACKUP_DIR / "files").iterdir())
