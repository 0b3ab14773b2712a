"""Asks outside services, if they are turned on: one request at a time for the whole site, with a rest after each."""

from base64 import b64encode
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from apps.core.jobs import job_enqueue
from apps.core.text import plain
from apps.events.gazetteer.features import Cell
from apps.events.gazetteer.maps import CACHED_FOR
from apps.events.gazetteer.overpass import features_in
from apps.events.gazetteer.web import LookupFailed
from apps.events.gazetteer.wikipedia import find_article
from apps.events.models import Lookups, OverpassCell, Place, PlaceArticle
from apps.ontology.place_types import PLACE_TYPES, branch, is_sensitive
from apps.patients.models import Level

REST = timedelta(seconds=10)
REST_AFTER_FAILURE = timedelta(minutes=5)
CELLS_A_DAY = 500
PUBLIC_TYPES = [key for key in PLACE_TYPES if branch(key) != "private" and not is_sensitive(key)]


def look_up_if_wanted() -> None:
    """Cheap enough to repeat; it wakes the slow worker only when there is something to ask."""
    lookups, cells = Lookups.load(), OverpassCell.objects.exclude(wanted_at=None)
    if (lookups.overpass_on and cells.exists()) or (lookups.wikipedia_on and _lacking_articles().exists()):
        job_enqueue("events.look_up")


def look_up_next() -> None:
    lookups = Lookups.load()
    if not (lookups.rest_until and lookups.rest_until > timezone.now()):
        try:
            if not ((lookups.overpass_on and _fetch_cell()) or (lookups.wikipedia_on and _fetch_article())):
                return
            lookups.rest_until, lookups.last_error = timezone.now() + REST, ""
        except LookupFailed as error:
            lookups.rest_until, lookups.last_error = timezone.now() + REST_AFTER_FAILURE, f"{error}"
        lookups.save(update_fields=["rest_until", "last_error"])
    job_enqueue("events.look_up", delay_s=(lookups.rest_until - timezone.now()).total_seconds())


def _fetch_cell() -> bool:
    now = timezone.now()
    wanted = OverpassCell.objects.exclude(wanted_at=None).order_by("wanted_at").first()
    if wanted is None or OverpassCell.objects.filter(fetched_at__gt=now - timedelta(days=1)).count() >= CELLS_A_DAY:
        return False
    same = OverpassCell.objects.filter(key=wanted.key)
    waiting = same.exclude(wanted_at=None)
    waiting.update(wanted_at=now)  # If it fails, the other cells go first.
    recent = same.filter(fetched_at__gt=now - CACHED_FOR).first()
    features = recent.features if recent else [one.to_json() for one in features_in(Cell.from_key(wanted.key))]
    with transaction.atomic():
        for patient_id in waiting.values_list("patient_id", flat=True):
            job_enqueue("events.name_places", patient_id=patient_id)
        waiting.update(features=features, fetched_at=recent.fetched_at if recent else now, wanted_at=None)
    return True


def _lacking_articles() -> QuerySet[Place]:
    """Only for a public place that someone has named: never a guess, a home or a clinic."""
    public = Place.objects.filter(type__in=PUBLIC_TYPES, merged_into=None, is_held=False, patient__is_demo=False)
    public = public.exclude(name="").exclude(visibility=Level.NEVER).exclude(lat=None)
    return public.exclude(article__place_name=F("name"))


def _fetch_article() -> bool:
    place = _lacking_articles().order_by("?").first()  # so that no bad reply blocks the rest
    if place is None or place.lat is None or place.lon is None:
        return False
    tagged = next((one.wikipedia for one in place.candidates.all() if plain(one.name) == plain(place.name)), "")
    language = place.patient.language[:2]
    found = find_article(name=place.name, lat=place.lat, lon=place.lon, language=language, tagged=tagged)
    article = PlaceArticle(patient=place.patient, place=place, place_name=place.name)
    if found:
        article.summary, article.language, article.url = found.summary, found.language, found.url
    if found and (picture := found.picture):
        article.picture_base64, article.picture_url = b64encode(picture.jpeg).decode(), picture.url
        article.picture_artist, article.picture_licence = picture.artist, picture.licence
    with transaction.atomic():
        PlaceArticle.objects.filter(place=place).delete()
        article.save()
    return True
