"""How a device is doing, in words for carers."""

from dataclasses import dataclass

from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from apps.ingestion.live.devices import devices_of
from apps.ingestion.live.watch import quiet_since
from apps.ingestion.models import Device
from apps.patients.consent import current_pause
from apps.patients.models import Patient


@dataclass(frozen=True)
class Status:
    device: Device
    tone: str  # good, info, warn or bad, as in the design system
    icon: str
    title: str
    text: str = ""


def device_status(device: Device) -> Status:
    if device.is_tracker and current_pause(device.patient):
        return Status(device, "info", "pause", _("Paused"), _("Positions are not being kept."))
    if device.problem:
        return Status(device, "bad", "triangle-alert", _("Needs attention"), device.get_problem_display())
    if device.last_seen_at is None:
        waiting = _("Waiting for the first position") if device.is_tracker else _("Nothing has arrived yet")
        return Status(device, "info", "hourglass", waiting)
    heard = _("Last heard from just now.")
    if (timezone.now() - device.last_seen_at).total_seconds() >= 60:
        heard = _("Last heard from %(time)s ago.") % {"time": timesince(device.last_seen_at, depth=1)}
    if device.battery_percent:
        heard += " " + _("Battery %(percent)s%%.") % {"percent": device.battery_percent}
    if quiet_since(device):
        return Status(device, "warn", "wifi-off", _("Gone quiet"), heard)
    if device.battery_low_since:
        return Status(device, "warn", "battery-low", _("Needs charging"), heard)
    if device.is_tracker and device.last_fix_at is None:
        return Status(device, "info", "hourglass", _("Connected, and waiting for a position"), heard)
    is_new = device.is_tracker and (timezone.now() - device.created_at).total_seconds() < 3600
    return Status(device, "good", "circle-check", _("First position received") if is_new else _("Reporting"), heard)


def phone_statuses(patient: Patient) -> list[Status]:
    """For the overview. Empty if no phone is connected."""
    phones = devices_of(patient).filter(kind__in=Device.TRACKERS).select_related("patient")
    return [device_status(device) for device in phones]
