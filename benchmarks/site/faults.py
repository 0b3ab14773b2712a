"""Kills processes and fills the disk at random moments, while imports, answers and live fixes arrive.

    python -m benchmarks.site.faults SMALL_DISK [ROUNDS] [DATABASE_URL]

SMALL_DISK is an empty folder on a disk of its own that may be filled, such as a tmpfs of 300 MB. With an empty
PostgreSQL database, it starts a Redis and kills that too. Nothing helps but what a service manager would do: start
the web process and Redis again. PostgreSQL's files may lie on the same disk.
The filler is removed, as an admin would make room.
"""

import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import psutil
import requests

from benchmarks.installation import throwaway_installation
from benchmarks.server import served, wait_until
from tests.installation import free_port

LARGEST_DISK_BYTES = 2**30
FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)
HOME, CAFE = (38.71, -9.14), (38.72, -9.14)
LIVE_FIXES, ANSWERS = 30, 3


class Site:
    """The processes, and the ways to hurt them."""

    def __init__(self, disk: Path, redis_port: int | None) -> None:
        self.filler, self.redis_port, self.running = disk / "filler", redis_port, ExitStack()
        self.faults: dict[str, Callable[[], object]] = {"web": lambda: self.web.kill(), "worker": self._kill_workers}
        self.faults["disk"] = self._fill_disk
        if redis_port:
            self.faults["redis"] = lambda: self.redis.kill()
            self._start_redis()
        self._start_web()

    def recover(self) -> None:
        self.filler.unlink(missing_ok=True)
        if self.redis_port and self.redis.poll() is not None:
            self._start_redis()
        if self.web.poll() is not None:
            self._start_web()

    def _start_web(self) -> None:
        self.web, port = self.running.enter_context(served())
        self.url = f"http://127.0.0.1:{port}"

    def _start_redis(self) -> None:
        options = ["--bind", "127.0.0.1", "--port", str(self.redis_port), "--save", ""]
        self.redis = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        self.running.callback(self.redis.kill)

    def _kill_workers(self) -> None:
        for worker in psutil.Process(self.web.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                worker.kill()

    def _fill_disk(self) -> None:
        with suppress(OSError), self.filler.open("wb", buffering=0) as filler:
            for _ in range(LARGEST_DISK_BYTES // 2**20 + 1):
                filler.write(bytes(2**20))


def is_acknowledged(url: str, status: int, **request: Any) -> bool:
    try:
        return requests.post(url, timeout=60, allow_redirects=False, **request).status_code == status
    except requests.RequestException:
        return False


def main(disk: Path, rounds: int, redis_port: int | None) -> None:
    from django.db import connection
    from django.urls import reverse
    from django.utils import timezone

    from apps.core.dates import when_parse
    from apps.core.models import Job
    from apps.events.claims import Author
    from apps.events.edits import event_add
    from apps.events.models import Claim, Event
    from apps.ingestion.live.devices import device_add
    from apps.ingestion.models import Delivery
    from apps.ingestion.tracks import track_count, track_read
    from apps.patients.links import relative_link_ensure
    from apps.patients.models import User
    from apps.patients.services import patient_create, person_ensure
    from apps.questions.models import Question

    carer = User.objects.create(username="carer", name="Carer")
    patient = patient_create(name="Person", timezone="UTC", consent_by="Themselves", carer=carer, auto_share=True)
    token, secret = carer.api_tokens.create(label="faults").token, device_add(patient=patient, kind="owntracks").secret
    # Several, so that none reaches the limit on a link's posts.
    links = [relative_link_ensure(person=person_ensure(patient=patient, name=f"Relative {n}")) for n in range(10)]
    questions = []
    for number in range(rounds * ANSWERS):
        event, _ = event_add(by=Author(user=carer), patient=patient, when=when_parse("1970"), title=f"Memory {number}")
        asked = {"kind": "story", "state": "sent", "sent_at": timezone.now()}
        questions.append(Question.objects.create(patient=patient, event=event, about_id=event.id, **asked))
    site, rng = Site(disk, redis_port), random.Random(1)
    fixes: set[float] = set()
    days, stories = [], []

    # Each sender repeats what was not acknowledged, as phones and people do, which is what could double it.
    def send_import(number: int) -> bool:
        times = [FIRST_DAY + timedelta(days=number, minutes=minute) for minute in range(0, 1200, 2)]
        rows = (f"{at.isoformat()},{','.join(map(str, CAFE if at.hour == 10 else HOME))}\n" for at in times)
        file = {"files": ("day.csv", "time,lat,lon\n" + "".join(rows))}
        url = site.url + reverse("api:imports", args=[patient.id])
        if done := is_acknowledged(url, 202, files=file, headers={"Authorization": f"Bearer {token}"}):
            fixes.update(at.timestamp() for at in times)
            days.append(times[0].date())
        return done

    def send_fix(number: int) -> bool:
        time_s = (FIRST_DAY + timedelta(days=number // LIVE_FIXES, hours=21, minutes=number % LIVE_FIXES)).timestamp()
        message = {"_type": "location", "lat": HOME[0], "lon": HOME[1], "tst": int(time_s)}
        if done := is_acknowledged(
            f"{site.url}/in/owntracks/", 200, json=message, headers={"Authorization": f"Bearer {secret}"}
        ):
            fixes.add(time_s)
        return done

    def send_answer(number: int) -> bool:
        url = site.url + reverse("friendsourcing:question", args=[links[number % 10].token, questions[number].id])
        form = {"text": f"Story {number}", "csrfmiddlewaretoken": "x" * 32}
        if done := is_acknowledged(url, 302, data=form, cookies={"csrftoken": "x" * 32}):
            stories.append(form["text"])
        return done

    senders = {send_import: 1, send_fix: LIVE_FIXES, send_answer: ANSWERS}
    owed: dict[Callable[[int], bool], list[int]] = {send: [] for send in senders}
    faults: Counter[str] = Counter()
    repeats = 0

    def pay(send: Callable[[int], bool]) -> None:
        owed[send] = [number for number in owed[send] if not send(number)]

    with site.running:
        for number in range(rounds):
            for send, each in senders.items():
                owed[send] += range(number * each, (number + 1) * each)
            with ThreadPoolExecutor() as pool:
                pool.map(pay, senders)
                # Half fall among the requests, and half among the jobs that they start.
                time.sleep(rng.uniform(0, rng.choice([0.3, 4])))
                faults[fault := rng.choice(sorted(site.faults))] += 1
                site.faults[fault]()
                time.sleep(rng.uniform(0.2, 2))
            repeats += sum(map(len, owed.values()))
            site.recover()
        for send in senders:
            pay(send)
        connection.close()
        soon = timedelta(minutes=10)
        busy = Job.objects.filter(patient_id=patient.id)
        resumed_s = wait_until(
            lambda: not (busy.filter(due_at__lt=timezone.now() + soon).exists() or Delivery.objects.exists()), 900
        )

    told = Counter(claim.value["text"] for claim in Claim.objects.standing().filter(kind="story"))
    outings = Counter(event.start.date() for event in Event.objects.listed().filter(precision="time") if event.start)
    print(f"{rounds} rounds: {dict(faults)}")
    print(f"{repeats} requests had to be repeated, and {sum(map(len, owed.values()))} never got through")
    print(f"Work was finished {resumed_s:.0f} s after the last round")
    print(f"{Job.objects.filter(given_up=True).count()} jobs were given up")
    missing, extra = len(fixes - set(track_read(patient).time_s)), track_count(patient) - len(fixes)
    print(f"Fixes: {len(fixes)} acknowledged, {missing} lost, {extra} extra")
    tallies: list[tuple[str, Any, Any]] = [("Imported outings", days, outings), ("Answers", stories, told)]
    for name, sent, found in tallies:
        lost, doubled = sum(found[one] == 0 for one in sent), sum(count > 1 for count in found.values())
        print(f"{name}: {len(sent)} acknowledged, {lost} lost, {doubled} doubled")


if __name__ == "__main__":
    small_disk, variables, port = Path(sys.argv[1]), {}, None
    if shutil.disk_usage(small_disk).total > LARGEST_DISK_BYTES:
        sys.exit("That disk is larger than 1 GB, and this would fill it.")
    if len(sys.argv) > 3:
        port = free_port()
        variables = {"DATABASE_URL": sys.argv[3], "REDIS_URL": f"redis://127.0.0.1:{port}"}
    with throwaway_installation(REMEMBERME_DATA_DIR=str(small_disk / "data"), **variables):
        main(small_disk, int(sys.argv[2]) if len(sys.argv) > 2 else 100, port)
