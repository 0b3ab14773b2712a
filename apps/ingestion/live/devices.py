"""Adding, recognising and disconnecting devices."""

from base64 import b64decode

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, JsonResponse
from django.utils import timezone

from apps.core.addresses import absolute_url
from apps.core.tokens import id_in_token
from apps.ingestion.live.protocols import PROTOCOLS
from apps.ingestion.live.protocols.base import Credential
from apps.ingestion.models import Device
from apps.patients.consent import consent_require, has_consent
from apps.patients.models import Patient, Purpose


def devices_of(patient: Patient) -> QuerySet[Device]:
    return Device.objects.filter(patient=patient, revoked_at=None)


@transaction.atomic
def device_add(*, patient: Patient, kind: str, label: str = "") -> Device:
    if kind in Device.TRACKERS or kind == Device.Kind.SENSOR:
        # A sensor sends no positions, so consent for what it does measure is enough.
        if kind in Device.TRACKERS or not any(has_consent(patient, one) for one in (Purpose.ACTIVITY, Purpose.FALLS)):
            consent_require(patient, Purpose.LOCATION)
        patient.tracking_on = True
        patient.save(update_fields=["tracking_on"])
    return Device.objects.create(patient=patient, kind=kind, label=label)


@transaction.atomic
def device_revoke(*, device: Device) -> None:
    """What it has already brought stays."""
    Device.objects.filter(id=device.id).update(revoked_at=timezone.now(), pace_fix=None)
    if not devices_of(device.patient).filter(kind__in=[*Device.TRACKERS, Device.Kind.SENSOR]).exists():
        Patient.objects.filter(id=device.patient_id).update(tracking_on=False)


def device_of(request: HttpRequest, kind: str, secret_in_path: str = "") -> Device | None:
    """The device of that kind whose secret is in the path, a Bearer token or a Basic password."""
    device_id = id_in_token("device", secret_in_path or secret_in_header(request))
    if device_id is None:
        return None
    # Written out, because building a query costs several times what running it does, and this runs for every fix.
    query = "SELECT * FROM ingestion_device WHERE id = %s AND kind = %s AND revoked_at IS NULL"
    return next(iter(Device.objects.raw(query, [device_id.hex, kind])), None)


def unknown_device() -> JsonResponse:
    refusal = {"error": "This device is not connected. Add it again in RememberMe."}
    return JsonResponse(refusal, status=401, headers={"WWW-Authenticate": 'Basic realm="RememberMe"'})


def secret_in_header(request: HttpRequest) -> str:
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return value.strip()
    try:
        return b64decode(value).decode().partition(":")[2]
    except ValueError:
        return ""


def _credential(device: Device) -> Credential:
    return Credential(absolute_url(f"/in/{device.kind}/"), f"phone{device.id.hex[:6]}", device.secret)


def device_values(device: Device) -> dict[str, str]:
    """What to type into the app."""
    credential = _credential(device)
    if device.is_tracker:
        return PROTOCOLS[device.kind].values(credential)
    return {"url": credential.url, "token": credential.secret}


def device_link(device: Device) -> str:
    """What to open on the phone, if its app can be set up that way."""
    credential = _credential(device)
    if device.kind == Device.Kind.PHOTOS:
        return f"{credential.url}{credential.secret}/"
    make = PROTOCOLS[device.kind].setup_link if device.is_tracker else None
    return make(credential) if make else ""
