"""Files from relatives and strangers. A new one is shown to nobody but carers until its answer is accepted."""

from collections.abc import Iterable, Sequence
from typing import IO

from django.core.files import File
from django.utils.translation import gettext as _

from apps.core.errors import AppError
from apps.events.claims import Author, claim_add, claims_review
from apps.events.models import Claim, ClaimKind, Review
from apps.media.algorithms.facts import Hints
from apps.media.models import Media
from apps.media.storing import media_store
from apps.patients.models import Patient, Person

MOST_FILES = 50
MOST_BYTES = 500 * 2**20
# Where a relative took a picture says nothing of where the person was.
_RECEIVED = Hints(origin="received")
_HOLDER = Author(channel="family")


def upload_store(*, patient: Patient, file: IO[bytes] | File, name: str, contributor: Person | None) -> Media:
    try:
        media, is_new = media_store(patient=patient, file=file, name=name, hints=_RECEIVED, contributor=contributor)
    except AppError as error:
        # The decoders know nothing of Django, so their refusals come in English.
        raise AppError(_(str(error))) from error
    if is_new:
        claim_add(by=_HOLDER, subject=media, kind=ClaimKind.HOLD, reason="offered")
    return media


def uploads_store(*, person: Person, files: Sequence[File]) -> tuple[list[Media], list[str]]:
    """The files that were kept, and a sentence about each that was not."""
    if len(files) > MOST_FILES or sum(file.size for file in files) > MOST_BYTES:
        limits = {"files": MOST_FILES, "mb": MOST_BYTES // 2**20}
        raise AppError(_("Please send up to %(files)d files and %(mb)d MB at a time.") % limits)
    kept, refusals = [], []
    for file in files:
        try:
            kept.append(upload_store(patient=person.patient, file=file, name=file.name or "", contributor=person))
        except AppError as error:
            refusals.append(_("“%(file)s” could not be added.") % {"file": file.name} + f" {error}")
    return list(dict.fromkeys(kept)), refusals


def uploads_release(*, media_ids: Iterable[str], on: bool) -> None:
    review = Review.REJECTED if on else Review.ACCEPTED
    holds = Claim.objects.filter(media__id__in=media_ids, kind=ClaimKind.HOLD, channel=_HOLDER.channel)
    if changing := list(holds.exclude(review=review)):
        claims_review(claims=changing, review=review)
