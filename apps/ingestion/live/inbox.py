"""Live fixes land in small rows, which is quick and safe, and a job then files them in the packed track."""

from collections import defaultdict
from datetime import timedelta
from typing import Any
from uuid import UUID

import numpy as np
from django.utils import timezone

from apps.core.commits import shared_commit
from apps.core.fixes import Fixes
from apps.core.jobs import job_enqueue
from apps.ingestion.changes import moment
from apps.ingestion.live.pace import pace_configuration
from apps.ingestion.live.protocols import owntracks
from apps.ingestion.live.protocols.base import Report
from apps.ingestion.live.resting import RESTING_DETECTED_AFTER_S, is_resting
from apps.ingestion.live.watch import battery_changes
from apps.ingestion.models import Delivery, Device
from apps.ingestion.photo_times import photos_rezone
from apps.ingestion.tracks import track_store
from apps.patients.consent import may_keep
from apps.patients.models import Patient

FILED_AFTER_S = 2  # Gathers a backlog, which arrives one fix at a time, into few rewrites of the day.
_DELIVERIES_PER_WRITE = 500
_BURST = timedelta(seconds=1)
_PACED_IF_WITHIN = timedelta(minutes=30)


def report_receive(*, device: Device, report: Report) -> dict[str, Any]:
    """When it returns, the fixes that may be kept are on the disk. Gives the settings to send to the phone, if any."""
    fixes, now = report.fixes(), timezone.now()
    times_s = np.append(fixes.time_s, report.battery_s or report.received_s)
    # Loading the whole row would be a fifth of what a fix costs.
    patient = Patient.objects.raw(
        "SELECT id, tracking_on FROM patients_patient WHERE id = %s", [device.patient_id.hex]
    )[0]
    allowed = may_keep(patient, times_s) & patient.tracking_on
    fixes = fixes[allowed[:-1]]
    changes: dict[str, Any] = {"last_seen_at": now}
    if problem := _problem(report):
        changes["problem"] = problem
    if len(fixes) and (device.last_fix_at is None or moment(fixes.time_s[-1]) > device.last_fix_at):
        # A clock that runs ahead must not hide a later silence.
        changes |= {"last_fix_at": min(moment(fixes.time_s[-1]), now), "problem": ""} | _pace_changes(device, fixes)
    if allowed[-1]:
        changes |= battery_changes(device, report)
    with shared_commit():
        if len(fixes):
            columns = np.nan_to_num(fixes.columns).tolist()
            Delivery.objects.create(patient_id=device.patient_id, device=device, columns=columns)
            inbox_file_soon(device.patient_id)
        if _is_news(device, changes):
            Device.objects.filter(id=device.id).update(**changes)
    return changes.get("pace_sent") or {}


def _is_news(device: Device, changes: dict[str, Any]) -> bool:
    """In a burst, the device's row is not rewritten merely because its times have moved on."""
    if device.last_seen_at is None or changes["last_seen_at"] - device.last_seen_at > _BURST:
        return True
    before = {name: getattr(device, name) for name in changes}
    return any(value != before[name] and not (name.endswith("_at") and before[name]) for name, value in changes.items())


def _problem(report: Report) -> str:
    if report.encrypted:
        return Device.Problem.ENCRYPTED
    return Device.Problem.UNUSABLE if report.ignored and not report.points else ""


def _pace_changes(device: Device, fixes: Fixes) -> dict[str, Any]:
    """An old fix from a backlog says nothing of what the person is doing now."""
    if device.pace is None and device.pace_sent not in (None, owntracks.SETTINGS):
        return {"pace_fix": None, "pace_sent": owntracks.SETTINGS}  # The plan was given up.
    if device.pace is None or timezone.now() - moment(fixes.time_s[-1]) > _PACED_IF_WITHIN:
        return {"pace_fix": None}
    latest = float(fixes.time_s[-1]), float(fixes.lat[-1]), float(fixes.lon[-1])
    settings = pace_configuration(device.pace, device.pace_fix, latest)
    return {"pace_fix": latest} | ({"pace_sent": settings} if settings != device.pace_sent else {})


def inbox_file_soon(patient_id: UUID) -> None:
    job_enqueue("ingestion.file_live", patient_id=patient_id, delay_s=FILED_AFTER_S)


def inbox_file(*, patient: Patient) -> None:
    """Rows go only after their fixes are in the track; filing them twice changes nothing."""
    waiting = Delivery.objects.filter(patient=patient).values_list("id", "device_id", "columns")
    while rows := list(waiting[:_DELIVERIES_PER_WRITE]):
        by_device = defaultdict(list)
        for _, device_id, columns in rows:
            by_device[device_id].append(Fixes.of(*columns))
        for device_id, parts in by_device.items():
            fixes = Fixes.join(parts)
            fixes.accuracy_m[fixes.accuracy_m == 0] = np.nan
            wait_s = RESTING_DETECTED_AFTER_S if is_resting(patient, fixes) else 0
            track_store(patient=patient, fixes=fixes, source=f"device:{device_id}", detect_after_s=wait_s)
            photos_rezone(patient=patient, start=moment(fixes.time_s.min()), end=moment(fixes.time_s.max()))
        Delivery.objects.filter(id__in=[row[0] for row in rows]).delete()
        if len(rows) < _DELIVERIES_PER_WRITE:
            return  # Whatever has arrived meanwhile asked for a job of its own.
