"""Thumbnails, large pictures and playable recordings. A job makes them ahead; whoever needs one sooner makes it."""

import threading
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from django.core.cache import cache
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.core.jobs import job_enqueue
from apps.core.storage import patient_folder
from apps.media.algorithms.formats import FORMATS
from apps.media.models import Copy, Media, Size

LONGEST_SIDE = {Size.LARGE: 1600, Size.THUMB: 480}
SIZES_OF_KIND = {"photo": (Size.LARGE, Size.THUMB), "video": (Size.LARGE, Size.THUMB, Size.PLAY), "audio": (Size.PLAY,)}
# Recordings that convert in about a second, so that nobody has to wait for the job.
_QUICK_S = {"video": 5, "audio": 120}
# A page of missing thumbnails must not decode a huge picture in every thread at once.
_DECODERS = threading.Semaphore(2)


def copy_stored(media: Media, size: str) -> Copy | None:
    return Copy.objects.filter(media=media, size=size, rotation=media.rotation).first()


def copy_ensure(media: Media, size: str) -> Copy:
    """Raises AppError if the original cannot be decoded."""
    if size not in SIZES_OF_KIND[media.kind]:
        raise AppError(_("There is no such copy of this file."))
    if copy := copy_stored(media, size):
        return copy
    try:
        if size == Size.PLAY:
            return _make_playable(media)
        # A JPEG decodes straight to a small size. Anything else is decoded whole, so both sizes are made at once.
        return _make_pictures(media, [Size(size)] if media.format == "jpeg" else [*LONGEST_SIDE])[size]
    except FileNotFoundError as error:
        raise AppError(_("The original file is missing from storage.")) from error


def copy_bytes(media: Media, size: str = Size.LARGE) -> bytes:
    """For messages and printouts: a JPEG, or an MP4 for `play`, with no location. Check `visible` first."""
    with copy_ensure(media, size).file.open("rb") as file:
        return file.read()


def picture_bytes(media: Media | None, size: str = Size.LARGE) -> bytes | None:
    """A video gives a still. A damaged picture gives None, so that it does not cost a whole message or printout."""
    try:
        return copy_bytes(media, size) if media else None
    except AppError:
        return None


def play_state(media: Media) -> Literal["ready", "converting", "failed"]:
    """Asks the job for a playable copy that is too long to make now. One that failed is tried again hourly."""
    length_s = media.duration_s or media.size_bytes / 16_000  # Browsers' own recordings state no length.
    if media.kind not in _QUICK_S or length_s <= _QUICK_S[media.kind] or copy_stored(media, Size.PLAY):
        return "ready"
    is_first_ask = cache.add(f"convert:{media.id}:{media.rotation}", True, 3600)
    if is_first_ask:
        with transaction.atomic():
            Media.objects.filter(id=media.id).update(is_prepared=False)
            job_enqueue("media.prepare", patient_id=media.patient_id)
    return "converting" if is_first_ask or not media.is_prepared else "failed"


def _make_pictures(media: Media, sizes: Sequence[Size]) -> dict[str, Copy]:
    from apps.media.algorithms import pictures  # Pillow and FFmpeg are slow to load.

    with _DECODERS, default_storage.open(f"{media.file}") as original:
        if media.kind == Media.Kind.VIDEO:
            from apps.media.algorithms.recordings import poster_frame

            image = poster_frame(original, FORMATS[media.format])
        else:
            image = pictures.open_picture(original, FORMATS[media.format])
        jpegs = pictures.picture_copies(image, [LONGEST_SIDE[size] for size in sizes], media.rotation)
    return {size: _keep(media, size, ContentFile(jpeg), "jpg") for size, jpeg in zip(sizes, jpegs, strict=True)}


def _make_playable(media: Media) -> Copy:
    from apps.media.algorithms.recordings import write_playable  # FFmpeg is slow to load.

    with TemporaryDirectory() as folder, default_storage.open(f"{media.file}") as original:
        target = Path(folder) / "copy.mp4"
        write_playable(original, FORMATS[media.format], target, media.rotation)
        with target.open("rb") as written:
            return _keep(media, Size.PLAY, File(written), "mp4")


def _keep(media: Media, size: Size, content: File, extension: str) -> Copy:
    """The row is written last, so a half-written file is never served."""
    copy = Copy(patient_id=media.patient_id, media=media, size=size, rotation=media.rotation)
    path = f"{patient_folder(media.patient_id)}/copies/{copy.id.hex[:2]}/{copy.id}.{extension}"
    copy.file = default_storage.save(path, content)
    try:
        with transaction.atomic():
            copy.save(force_insert=True)
    except IntegrityError as error:
        default_storage.delete(path)
        if rival := copy_stored(media, size):
            return rival
        raise AppError(_("This file has just been removed.")) from error
    return copy
