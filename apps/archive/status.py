"""Whether the installation is well, in words that an admin can act on."""

import shutil
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.archive.models import BackupSchedule
from apps.archive.schedule import EVERY, backups
from apps.core.jobs import QUEUES
from apps.core.models import Heartbeat, Job
from apps.friendsourcing.connections import channel_statuses
from apps.patients.models import Patient

SILENT_AFTER = timedelta(seconds=90)
LOW_DISK_BYTES = 2 * 2**30


@dataclass(frozen=True)
class Check:
    title: str
    is_well: bool
    text: str
    url_name: str = ""


def checks() -> list[Check]:
    return [_workers(), _disk(), _backups(), *_channels()]


def _channels() -> list[Check]:
    page = "friendsourcing:channels"
    connected = [
        Check(label, is_well, problem or _("Connected."), page) for label, is_well, problem in channel_statuses()
    ]
    return connected or [Check(_("Channels"), True, _("None is connected. Relatives use their private links."), page)]


def _workers() -> Check:
    alive = Heartbeat.objects.filter(seen_at__gt=timezone.now() - SILENT_AFTER).count()
    waiting = Job.objects.filter(due_at__lte=timezone.now(), given_up=False).count()
    if alive < len(QUEUES):
        return Check(
            _("Background work"), False, _("A worker has stopped. Restart RememberMe; nothing is lost meanwhile.")
        )
    text = _("Running. Jobs in hand: %(count)s.") % {"count": waiting} if waiting else _("Running, and up to date.")
    return Check(_("Background work"), True, text)


def _disk() -> Check:
    free = min(shutil.disk_usage(path).free for path in (settings.DATA_DIR, settings.BACKUP_DIR) if path.exists())
    text = (
        _("%(size)s free.")
        if free > LOW_DISK_BYTES
        else _("Only %(size)s free. Make room, or new photos will be refused.")
    )
    return Check(_("Disk"), free > LOW_DISK_BYTES, text % {"size": filesizeformat(free)})


def _backups() -> Check:
    newest = next(iter(backups()), None)
    if not BackupSchedule.load().is_on:
        is_well, text = False, _("Daily backups are turned off.")
    elif newest is None:
        is_well = not Patient.objects.filter(is_demo=False, created_at__lt=timezone.now() - EVERY).exists()
        text = _("None yet. The first is made within an hour of adding someone.")
    else:
        is_well = timezone.now() - newest.made_at < 2 * EVERY
        text = _("The last was made and verified %(ago)s.") % {"ago": naturaltime(newest.made_at)}
    return Check(_("Backups"), is_well, text, "archive:backups")
