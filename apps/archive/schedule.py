"""Backups that make themselves: daily, and before anything drastic."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.utils import timezone
from filelock import FileLock

from apps.archive.backup import POOL, backup_write
from apps.archive.models import BackupSchedule
from apps.archive.packages import MANIFEST
from apps.patients.models import Patient, User

EVERY = timedelta(days=1)
KEPT_FOR = timedelta(days=30)
NEWEST_KEPT = 7
STAMP = "%Y-%m-%d-%H%M%S-%f"


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: datetime
    reason: str


def backups() -> list[Backup]:
    """Newest first. The folder is the record, since it outlives the database."""
    found = []
    for path in sorted(settings.BACKUP_DIR.glob("[0-9]" * 4 + "-??-??-??????-??????_*.zip"), reverse=True):
        stamp, _, reason = path.stem.partition("_")
        found.append(Backup(path, datetime.strptime(stamp, STAMP).replace(tzinfo=UTC), reason.replace("-", " ")))
    return found


def backup_make(reason: str) -> Path:
    settings.BACKUP_DIR.mkdir(parents=True, exist_ok=True, mode=0o700)
    path = settings.BACKUP_DIR / f"{timezone.now():{STAMP}}_{reason}.zip"
    with FileLock(settings.BACKUP_DIR / ".lock"):
        for left_by_a_crash in settings.BACKUP_DIR.rglob(".*.part"):
            left_by_a_crash.unlink()
        backup_write(path, pooled=True)
    return path


def backup_if_due() -> None:
    newest = next(iter(backups()), None)
    is_due = newest is None or timezone.now() - newest.made_at >= EVERY
    # After the last diary is erased, backups go on so that those which hold it age out. A new installation leaves
    # alone the backups that it finds, which may be waiting to be restored.
    has_begun = newest is not None and User.objects.filter(created_at__lt=newest.made_at).exists()
    if is_due and BackupSchedule.load().is_on and (has_begun or Patient.objects.filter(is_demo=False).exists()):
        backup_make("daily")
        backups_prune()


def backup_delete(name: str) -> None:
    for backup in backups():
        if backup.path.name == name:
            backup.path.unlink()
            backups_prune()


def backups_prune() -> None:
    """Keeps the newest seven, and one a week for 30 days."""
    with FileLock(settings.BACKUP_DIR / ".lock"):
        every = backups()
        recent = [backup for backup in every if timezone.now() - backup.made_at < KEPT_FOR]
        first_of_week = {backup.made_at.isocalendar()[:2]: backup for backup in recent}
        kept = {*every[:NEWEST_KEPT], *first_of_week.values()}
        for backup in set(every) - kept:
            backup.path.unlink()
        # An admin may have renamed a backup in order to keep it, so every zip here counts.
        needed = {name for path in settings.BACKUP_DIR.glob("*.zip") for name in _pooled_in(path)}
        for path in (settings.BACKUP_DIR / POOL).glob("*.*"):
            if path.name not in needed:
                path.unlink()


def _pooled_in(path: Path) -> list[str]:
    try:
        with ZipFile(path) as package:
            return list(json.loads(package.read(MANIFEST))["pool"].values())
    except (BadZipFile, KeyError, ValueError):
        return []
