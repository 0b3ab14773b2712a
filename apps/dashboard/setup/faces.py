from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.media.algorithms.facts import Hints
from apps.media.models import Media
from apps.media.storing import media_store
from apps.patients.models import Patient, Person


def face_set(*, patient: Patient, of: Patient | Person, photo: UploadedFile) -> None:
    media, _is_new = media_store(patient=patient, file=photo, name=photo.name or "", hints=Hints(origin="portrait"))
    if media.kind != Media.Kind.PHOTO:
        raise AppError(_("A face needs a photo, not a recording."))
    of.photo_id = media.id
    of.save(update_fields=["photo_id"])
