"""Tells carers when a phone goes quiet or runs low: a silent phone is not a day at home."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from apps.ingestion.changes import moment
from apps.ingestion.live.protocols.base import Report
from apps.ingestion.models import Device
from apps.patients.consent import current_pause
from apps.patients.models import Pause
from apps.patients.notices import notice_raise, open_notices

LOW_PERCENT = 15
RECOVERED_PERCENT = 30  # Readings wobble, so one episode does not end just above the line.
QUIET, LOW_BATTERY, UNREADABLE = "phone_quiet", "battery_low", "phone_unreadable"


def battery_changes(device: Device, report: Report) -> dict[str, Any]:
    at, percent = min(moment(report.battery_s), timezone.now()), report.battery_percent
    if percent is None or (device.battery_at and at < device.battery_at):
        return {}
    low_since = device.battery_low_since
    if report.charging or percent >= RECOVERED_PERCENT:
        low_since = None
    elif percent <= LOW_PERCENT:
        low_since = low_since or at
    return {"battery_percent": percent, "battery_at": at, "battery_low_since": low_since}


def quiet_since(device: Device) -> datetime | None:
    """When it was last heard, if that is too long ago. Time in a pause does not count."""
    if not (device.is_tracker and device.last_seen_at and device.quiet_after_h) or device.revoked_at:
        return None
    limit = timezone.now() - timedelta(hours=device.quiet_after_h)
    if device.last_seen_at > limit or current_pause(device.patient):
        return None
    resumed = Pause.objects.filter(patient=device.patient).aggregate(end=Max("end"))["end"]
    return None if resumed and resumed > limit else device.last_seen_at


def phones_watch() -> None:
    """Raises each notice once an episode, and closes it when the trouble is over."""
    for device in Device.objects.filter(kind__in=Device.TRACKERS).exclude(last_seen_at=None).select_related("patient"):
        with translation.override(device.patient.language):
            _watch(device)


def _watch(device: Device) -> None:
    patient, names = device.patient, {"name": device.patient.name, "device": device.name}
    troubles = []
    if since := quiet_since(device):
        text = _("Nothing has come from %(device)s for %(hours)s hours. It may be flat, off or without a signal.")
        title = _("%(name)s’s phone has gone quiet") % names
        troubles.append((QUIET, since, timezone.now(), title, text % {**names, "hours": device.quiet_after_h}))
    if device.battery_low_since and not device.revoked_at:
        text = _("%(device)s last reported %(percent)s%% battery.") % {**names, "percent": device.battery_percent}
        title = _("%(name)s’s phone needs charging") % names
        troubles.append((LOW_BATTERY, device.battery_low_since, device.battery_low_since, title, text))
    if device.problem == Device.Problem.ENCRYPTED and not device.revoked_at:
        title, began = _("Positions from %(name)s’s phone are being lost") % names, device.last_fix_at
        troubles.append((UNREADABLE, began or device.created_at, timezone.now(), title, device.get_problem_display()))

    over = open_notices(patient).filter(kind__in=(QUIET, LOW_BATTERY, UNREADABLE), episode__startswith=f"{device.id}")
    path = reverse("ingestion:device", args=[patient.id, device.id])
    for kind, since, at, title, text in troubles:
        episode = f"{device.id}:{since.timestamp():.0f}"
        notice_raise(patient=patient, kind=kind, episode=episode, title=title, text=text, path=path, happened_at=at)
        over = over.exclude(kind=kind, episode=episode)
    if over.exists():
        over.update(closed_at=timezone.now())
