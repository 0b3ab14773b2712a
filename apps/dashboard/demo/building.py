"""Fills the demo's diary as a family would: files through the pipeline, then a carer's edits and relatives' answers.

Each step looks for its own result first, so a worker that is restarted halfway doubles nothing.
"""

import io
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import ExifTags, Image

from apps.core.dates import when_parse
from apps.core.geo import distance_m
from apps.dashboard.demo import cast
from apps.dashboard.demo.life import Life, Spot, Stay, Visit, fixes_record, life_generate
from apps.dashboard.demo.lifecycle import BUILD_JOB, demo_author
from apps.dashboard.demo.pictures import draw_face, draw_scene
from apps.dashboard.demo.trace import csv_lines
from apps.dashboard.setup.faces import face_set
from apps.events import edits
from apps.events.claims import Author, claims_add
from apps.events.models import ClaimKind, Event, Place
from apps.friendsourcing.answers import answer_give
from apps.friendsourcing.models import Answer
from apps.friendsourcing.offers import memory_offer
from apps.ingestion.models import Import
from apps.ingestion.uploads import import_create
from apps.patients.links import relative_link_ensure
from apps.patients.models import Patient, Person, User
from apps.patients.services import person_ensure
from apps.questions.kinds import Reply
from apps.questions.models import OPEN_STATES, Question
from apps.reminiscence.life_story import memory_describe, picture_add
from apps.reminiscence.models import Profile, Reminder
from apps.routines.edits import routines_judge
from apps.routines.models import Kind, Routine, Verdict
from workers.runner import run_until_idle

SEED = 7
DAYS = 56
# The carer has been through everything older than this, and the family has been asked about the rest.
RECENT = timedelta(days=10)
SAME_SPOT_M = 80
WELL_KEPT = 10


@dataclass(frozen=True)
class Demo:
    patient: Patient
    carer: User
    life: Life
    people: dict[str, Person]


def demo_build(patient: Patient) -> None:
    demo = Demo(patient, demo_author(patient), _life(patient), _people(patient))
    if not Import.objects.filter(patient=patient).exclude(state="uploading").exists():
        import_create(patient=patient, files=[_trace(demo.life), *_photos(demo.life)])
    _life_story(demo)
    run_until_idle(patient.id, leave=[BUILD_JOB])
    _carer_looks(demo)
    run_until_idle(patient.id, leave=[BUILD_JOB])
    _family_answers(demo)
    usual = Routine.objects.filter(patient=patient, kind=Kind.PLACE, kept_count__gte=WELL_KEPT)
    routines_judge(patient=patient, routines=usual, verdict=Verdict.CONFIRMED)


def _life(patient: Patient) -> Life:
    today = patient.created_at.astimezone(patient.zone).date()
    extra = []
    for spot, days_ago, hour, minutes, company in cast.OUTINGS:
        start_s = datetime.combine(today - timedelta(days_ago), time(), patient.zone).timestamp() + hour * 3600
        extra.append(Visit(spot, start_s, start_s + minutes * 60, company=company))
    life = life_generate(
        SEED,
        days=DAYS + 1,
        first_day=today - timedelta(DAYS),
        zone=patient.timezone,
        habits=cast.HABITS,
        skipped_share=0.08,
        jitter_min=10,
        silent_share=0.08,
        outings_per_week=1.5,
        extra=extra,
    )
    life.silent_days -= {life.day_of(visit.start_s) for visit in extra}
    return life


def _jpeg(picture: Image.Image, taken: datetime | None = None, at: Spot | None = None) -> bytes:
    exif = Image.Exif()
    if at:
        sides = "N" if at.lat > 0 else "S", "E" if at.lon > 0 else "W"
        exif[ExifTags.IFD.GPSInfo] = {1: sides[0], 2: (abs(at.lat), 0, 0), 3: sides[1], 4: (abs(at.lon), 0, 0)}
    if taken:
        exif[ExifTags.Base.Make] = "Made-up phone"
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    picture.save(file := io.BytesIO(), "JPEG", quality=88, exif=exif)
    return file.getvalue()


def _people(patient: Patient) -> dict[str, Person]:
    face_set(patient=patient, of=patient, photo=SimpleUploadedFile("face.jpg", _jpeg(draw_face(0, look=cast.ARTHUR))))
    people = {}
    for seed, (key, one) in enumerate(cast.RELATIVES.items(), 1):
        details = {"known_since_year": one.known_since_year, "lives_nearby": one.lives_nearby}
        people[key] = person_ensure(patient=patient, name=one.name, relationship=one.relationship, **details)
        face = SimpleUploadedFile("face.jpg", _jpeg(draw_face(seed, look=one.look)))
        face_set(patient=patient, of=people[key], photo=face)
    for key in cast.ANSWERING:
        relative_link_ensure(person=people[key])
    return people


def _trace(life: Life) -> ContentFile:
    fixes = fixes_record(life, interval_s=45).between(0, timezone.now().timestamp())
    return ContentFile("".join(csv_lines(fixes)).encode(), name="made-up-phone.csv")


def _photos(life: Life) -> list[ContentFile]:
    """Someone who came along takes a picture, most times."""
    photos = []
    for number, stay in enumerate(life.visits):
        is_seen = stay.end_s < timezone.now().timestamp() and life.day_of(stay.start_s) not in life.silent_days
        is_taken = (stay.habit is None or number % 3) if stay.company else number % 7 == 0
        if is_seen and is_taken and stay.spot.key in cast.SCENE_AT:
            looks = [cast.ARTHUR, *(cast.RELATIVES[key].look for key in stay.company)]
            taken = datetime.fromtimestamp((stay.start_s + stay.end_s) / 2, life.zone)
            picture = draw_scene(cast.SCENE_AT[stay.spot.key], number, people=looks)
            photos.append(ContentFile(_jpeg(picture, taken, stay.spot), name=f"IMG_{1000 + number}.jpg"))
    return photos


def _life_story(demo: Demo) -> None:
    for seed, old in enumerate(cast.OLD_PICTURES):
        file = SimpleUploadedFile(f"{old.scene}.jpg", _jpeg(draw_scene(old.scene, seed, people=old.looks, sepia=True)))
        event = picture_add(user=demo.carer, patient=demo.patient, file=file).event
        if not event.title:
            memory_describe(
                user=demo.carer,
                event=event,
                title=old.title,
                when=when_parse(old.when, demo.patient.zone),
                chapter=old.chapter,
                people=[demo.people[key] for key in old.people],
                favourite=old.scene == "wedding",
                story=old.telling,
                own_telling=True,
            )
    Profile.objects.update_or_create(patient=demo.patient, defaults=cast.PROFILE)
    Reminder.objects.get_or_create(patient=demo.patient, text="Lunch is in the fridge", start=time(12, 15))


def _truth(demo: Demo, event: Event) -> Stay | None:
    if not (event.origins and event.start and event.end):
        return None
    middle_s = (event.start.timestamp() + event.end.timestamp()) / 2
    return next((stay for stay in demo.life.stays if stay.start_s <= middle_s <= stay.end_s), None)


def _carer_looks(demo: Demo) -> None:
    said = []
    for place in Place.objects.filter(patient=demo.patient, name="").exclude(lat=None):
        for spot in demo.life.town.spots.values():
            if spot.key not in cast.UNNAMED and distance_m(place.lat, place.lon, spot.lat, spot.lon) < SAME_SPOT_M:  # type: ignore[arg-type]
                said.append(edits.naming(place, name=spot.name, place_type=spot.type))
    older = Event.objects.listed().filter(patient=demo.patient, end__lt=timezone.now() - RECENT, claims=None)
    for event in older:
        if stay := _truth(demo, event):
            said.append((event, ClaimKind.HAPPENED, {"yes": True, "alone": not stay.company}))
            said += edits.describe(event, people=[demo.people[key] for key in stay.company])
    claims_add(by=Author(user=demo.carer), statements=said)


def _family_answers(demo: Demo) -> None:
    """Relatives answer about the outings that they were on. The rest stay open for the visitor to try."""
    for kind in ("where", "who", "story"):
        for question in Question.objects.filter(patient=demo.patient, kind=kind, state__in=OPEN_STATES):
            stay = question.event and not question.event.is_held and _truth(demo, question.event)
            if stay and (witness := next((key for key in cast.ANSWERING if key in stay.company), None)):
                text = {"where": stay.spot.name, "story": cast.STORIES.get(stay.spot.key, "")}.get(kind, "")
                picked = [str(demo.people[key].id) for key in stay.company] if kind == "who" else []
                if text or picked:
                    answer_give(
                        question=question, author=demo.people[witness], reply=Reply(picked, text, is_literal=True)
                    )
        run_until_idle(demo.patient.id, leave=[BUILD_JOB])
    tom = demo.people["son"]
    if not Answer.objects.filter(author=tom, kind="memory").exists():
        title, when, story = cast.OFFERED
        memory_offer(
            patient=demo.patient, author=tom, title=title, when=when_parse(when, demo.patient.zone), story=story
        )
