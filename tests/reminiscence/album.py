"""Builders for memories with real pictures."""

import io
import itertools
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from pypdf import PdfReader

from apps.core.dates import when_parse
from apps.events.claims import Author, claim_add
from apps.events.edits import event_add, visibility_set
from apps.events.models import ClaimKind
from apps.media.storing import media_store
from apps.reminiscence.models import Memory
from tests.factories import by_carer
from tests.media.samples import photo

_widths = itertools.count(96, 2)


def upload(name="old.jpg", taken=None):
    return SimpleUploadedFile(name, photo(taken, size=(next(_widths), 64)).read())


def picture(patient, image=None, **options):
    file = upload() if image is None else io.BytesIO()
    if image:
        image.save(file, "JPEG")
        file.seek(0)
    return media_store(patient=patient, file=file, name="picture.jpg", **options)[0]


def remember(patient, title, when="1968", chapter="", media=None, **details):
    if isinstance(when, str):
        when = when_parse(when, patient.zone)
    media = [picture(patient)] if media is None else media
    event, _ = event_add(by=by_carer(patient), patient=patient, when=when, title=title, media=media, **details)
    Memory.objects.create(patient=patient, event=event, chapter=chapter)
    return event


def days_ago(patient, days, hour=10):
    now = timezone.localtime(timezone=patient.zone)
    return (now - timedelta(days=days)).replace(hour=hour, minute=0, second=0, microsecond=0)


def tell(event, person, text, **value):
    claim_add(by=Author(person=person), subject=event, kind=ClaimKind.STORY, text=text, **value)


def hide(subject, level="never"):
    visibility_set(by=by_carer(subject.patient), subject=subject, level=level)


def url(name, *args):
    return reverse(f"reminiscence:{name}", args=[getattr(arg, "id", arg) for arg in args])


def alone(client, choice="mix"):
    """The page of a session on a paired screen."""
    return client.post(url("screen_start"), {"choice": choice}, follow=True)


def together(client, patient, choice="mix"):
    return client.post(url("start", patient), {"choice": choice}, follow=True)


def titles(response):
    return [card.title for card in response.context["cards"]]


def pdf_of(response):
    assert response["Content-Type"] == "application/pdf"
    return PdfReader(io.BytesIO(response.content))


def words_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in pdf.pages).split())
