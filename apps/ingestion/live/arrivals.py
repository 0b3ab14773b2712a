"""Photos that come without anyone importing them."""

from collections.abc import Iterable
from typing import IO
from uuid import uuid4

from django.utils import timezone

from apps.core.errors import AppError
from apps.ingestion.models import Arrival, Device
from apps.ingestion.photo_times import photos_note
from apps.media.storing import media_store, storable_name


def file_receive(*, device: Device, file: IO[bytes], name: str, key: str = "") -> Arrival:
    """A bad file is recorded with its problem, and harms nothing else."""
    media, problem = None, ""
    try:
        media, _ = media_store(patient=device.patient, file=file, name=name)
        photos_note(patient=device.patient, media=[media])
    except AppError as error:
        problem = f"{error}"
    found = {"patient": device.patient, "name": storable_name(name), "media": media, "problem": problem}
    Device.objects.filter(id=device.id).update(last_seen_at=timezone.now())
    key = key or (media.sha256 if media else uuid4().hex)
    return Arrival.objects.update_or_create(device=device, key=key, defaults=found)[0]


def files_receive(*, device: Device, files: Iterable[tuple[str, IO[bytes]]]) -> list[Arrival]:
    return [file_receive(device=device, file=file, name=name) for name, file in files]
