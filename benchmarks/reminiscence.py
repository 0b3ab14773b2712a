"""Sessions, screens and search with five years and 20,000 photos, and a book of 200 photos.

Usage: python -m benchmarks.reminiscence [--pages-only]
"""

import io
import random
import statistics
import sys
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.installation import throwaway_installation

DAYS, PHOTOS, MEMORIES, BOOK_PHOTOS, REPEATS = 5 * 365, 20_000, 150, 200, 9
WORDS = ("lunch", "walk", "garden", "visit", "birthday", "market", "river", "coffee", "church", "picnic", "praça")


def long_diary(patient: Any) -> None:
    """Written as rows, since detection is measured elsewhere: three outings and two spells at home each day."""
    from django.utils import timezone

    from apps.events.models import Claim, Event, Place
    from apps.media.models import Media
    from apps.patients.models import Person
    from apps.reminiscence.models import Memory, Session, Showing

    rng, now, own = random.Random(1), timezone.now(), {"patient": patient}
    people = Person.objects.bulk_create(
        Person(**own, name=f"Friend{n}", relationship="friend", visibility="show" if n else "never") for n in range(25)
    )
    places = Place.objects.bulk_create(Place(**own, name=f"Place{n}", lat=38.7 + n / 999, lon=-9.1) for n in range(200))

    def event(days_ago: float, **fields: Any) -> Event:
        start = now - timedelta(days=days_ago)
        times = {"start": start, "end": start + timedelta(hours=1), "precision": "time", "zone": patient.timezone}
        title = " ".join(rng.sample(WORDS, 3)) if rng.random() < 0.3 else ""
        return Event(**own, **times, is_confirmed=True, title=title, lat=38.7, lon=-9.1, **fields)

    Event.objects.bulk_create(event(half / 2 + 0.2, is_background=True) for half in range(2 * DAYS))
    outings = Event.objects.bulk_create(
        event(third / 3 + 0.1, place=places[int(rng.paretovariate(0.6)) % 200]) for third in range(3 * DAYS)
    )
    old = Event.objects.bulk_create(event(rng.uniform(10, 75) * 365) for _ in range(MEMORIES))
    Memory.objects.bulk_create(
        Memory(**own, event=one, chapter=rng.choice(["childhood", "work", "family"])) for one in old
    )
    owners = old + rng.choices(outings, k=PHOTOS - MEMORIES)
    photos = Media.objects.bulk_create(
        Media(**own, sha256=str(n), zone=patient.timezone, start=one.start) for n, one in enumerate(owners)
    )
    Event.media.through.objects.bulk_create(
        Event.media.through(event=one, media=photo) for one, photo in zip(owners, photos, strict=True)
    )
    Event.people.through.objects.bulk_create(
        Event.people.through(event=one, person=rng.choice(people)) for one in outings[::2]
    )
    stories = ((one, " ".join(rng.choices(WORDS, k=30))) for one in outings[::5])
    Claim.objects.bulk_create(
        Claim(**own, event=one, kind="story", value={"text": text}, author=people[1]) for one, text in stories
    )
    sessions = Session.objects.bulk_create(
        Session(**own, took_place=True, created_at=now - timedelta(days=day)) for day in range(DAYS)
    )
    Showing.objects.bulk_create(
        Showing(
            **own,
            session=session,
            card=f"event:{one.id}",
            created_at=session.created_at,
            response="enjoyed" if rng.random() < 0.05 else "",
        )
        for session in sessions
        for one in rng.sample(outings, 12)
    )


def report(label: str, request: Callable[[], Any], repeats: int = REPEATS) -> None:
    cpu_ms, wall_ms = [], []
    for _ in range(repeats):
        cpu, wall = time.process_time(), time.perf_counter()
        response = request()
        cpu_ms.append((time.process_time() - cpu) * 1000)
        wall_ms.append((time.perf_counter() - wall) * 1000)
        if response.status_code not in (200, 304):
            raise SystemExit(f"{label}: HTTP {response.status_code}")
    print(
        f"| {label} | {statistics.median(cpu_ms):,.0f} | {statistics.median(wall_ms):,.0f} |",
        flush=True,
    )


def camera_photos() -> Callable[[int], Any]:
    """12 megapixels with detail at several scales. Each differs, or the PDF would hold just one."""
    from django.core.files.uploadedfile import SimpleUploadedFile

    rng = np.random.default_rng(1)
    coarse, fine = (
        Image.fromarray(rng.integers(0, 256, (3 * n, 4 * n, 3), np.uint8)).resize((4000, 3000)) for n in (6, 300)
    )
    base = Image.blend(coarse, fine, 0.15)

    def photo(number: int) -> Any:
        base.paste((number, 90, 90), (number * 15, 0, number * 15 + 200, 200))
        base.save(file := io.BytesIO(), "JPEG", quality=90)
        return SimpleUploadedFile(f"{number}.jpg", file.getvalue())

    return photo


def main() -> None:
    from django.test import Client

    from apps.events.models import Place
    from apps.patients.links import SCREEN_COOKIE, screen_link_create
    from apps.patients.models import Person, User
    from apps.patients.services import patient_create
    from apps.reminiscence.life_story import picture_add

    user = User.objects.create(username="carer", name="Carer")
    patient, other = (
        patient_create(name=name, timezone="Europe/Lisbon", consent_by=name, carer=user, birth_year=1945)
        for name in ("Long", "Book")
    )
    long_diary(patient)
    carer, screen = Client(SERVER_NAME="localhost"), Client(SERVER_NAME="localhost")
    carer.force_login(user)
    screen.cookies[SCREEN_COOKIE] = screen_link_create(patient=patient).token

    print("| Request | CPU, ms | Wall, ms |\n| --- | --- | --- |")
    choices = {name: name for name in ("mix", "yesterday", "week", "on_this_day", "favourites", "chapter:work")}
    choices |= {
        "person": f"person:{Person.objects.get(name='Friend1').id}",
        "place": f"place:{Place.objects.get(name='Place1').id}",
    }
    for label, choice in choices.items():
        report(f"Start a session: {label}", partial(screen.post, "/s/start/", {"choice": choice}, follow=True))
    session = screen.post("/s/start/").headers["Location"]
    for label, path in (("A session, drawn again", session), ("The screen's choices", "/s/"), ("Today", "/s/today/")):
        report(label, partial(screen.get, path))
    asking = {"X-Live": "1", "If-None-Match": screen.get(session, headers={"X-Live": "1"}).headers["ETag"]}
    report("An open screen's check, nothing changed", partial(screen.get, session, headers=asking))
    for page in ("together/", "story/", "reminders/", "search/?q=praca+friend1", "paper/missing.pdf"):
        report(f"`{page}`", partial(carer.get, f"/p/{patient.id}/{page}"))
    if "--pages-only" not in sys.argv:
        photo = camera_photos()
        for number in range(BOOK_PHOTOS):
            picture_add(user=user, patient=other, file=photo(number))
        for label in ("Book, no photo resized yet", "Book, photos resized"):
            report(label, partial(carer.get, f"/p/{other.id}/paper/book.pdf"), repeats=1)


if __name__ == "__main__":
    with throwaway_installation():
        main()
