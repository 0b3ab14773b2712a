"""500 phones report every 30 seconds while 20 carers browse, on the real server with its workers.

    python -m benchmarks.site.load DATABASE_URL REDIS_URL [MINUTES]

The database must be empty. Each phone belongs to another patient, and has lain in one place for the hour before; each
carer's patient has eight weeks of diary. One phone in five then walks away, and one fix in fifty strays by 100 m.
"""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import requests

from benchmarks.installation import throwaway_installation
from benchmarks.server import served

PHONES, REPORT_EVERY_S = 500, 30
CARERS, READING_S = 20, 5
LAT, LON = 52.19, -2.22
PAGES = ["dashboard:overview", "dashboard:calendar", "dashboard:review", "dashboard:places", "dashboard:people"]
PAGES += ["questions:queue", "routines:week", "reminiscence:story"]

Call = Callable[[], requests.Response]


def main(minutes: float) -> None:
    from django.urls import reverse

    from apps.core.fixes import Fixes
    from apps.core.models import Job
    from apps.events.models import Event
    from apps.ingestion.live.devices import device_add
    from apps.ingestion.tracks import track_store
    from apps.patients.models import User
    from apps.patients.services import patient_create
    from benchmarks.site.diaries import diary_fill
    from tests.factories import signed_in
    from workers.runner import run_until_idle

    carers = [User.objects.create(username=f"carer-{number}", name="Carer") for number in range(CARERS)]
    patients = [diary_fill(seed, carer, days=56, interval_s=120, photos=60) for seed, carer in enumerate(carers)]
    patients += [patient_create(name="Phone", timezone="UTC", consent_by="Themselves") for _ in range(PHONES - CARERS)]
    secrets = [device_add(patient=patient, kind="owntracks").secret for patient in patients]
    rng, length_s = random.Random(1), minutes * 60
    for patient in patients:
        times_s = np.arange(time.time() - 3600, time.time(), REPORT_EVERY_S)
        lain = Fixes.of(times_s, [LAT + rng.gauss(0, 8) / 111_000 for _ in times_s], np.full(len(times_s), LON))
        track_store(patient=patient, fixes=lain, source="benchmark")
        run_until_idle(patient.id)

    with served() as (_, port):
        site = f"http://127.0.0.1:{port}"

        def report(secret: str, metres: float) -> Call:
            position = {"_type": "location", "lat": LAT + metres / 111_000, "lon": LON, "acc": 12}
            headers = {"Authorization": f"Bearer {secret}"}
            return lambda: requests.post(
                f"{site}/in/owntracks/", json=position | {"tst": int(time.time())}, headers=headers, timeout=60
            )

        def look(path: str, session: str) -> Call:
            return lambda: requests.get(site + path, cookies={"sessionid": session}, allow_redirects=False, timeout=60)

        plan: list[tuple[float, str, Call]] = []
        for number, secret in enumerate(secrets):
            for at_s in np.arange(rng.uniform(0, REPORT_EVERY_S), length_s, REPORT_EVERY_S):
                metres = rng.gauss(0, 8) + 100 * (rng.random() < 1 / 50) + at_s * (number % 5 == 0)
                plan.append((at_s, "phones", report(secret, metres)))
        for carer, patient in zip(carers, patients, strict=False):
            paths = [reverse(page, args=[patient.id]) for page in PAGES]
            for event in Event.objects.listed().filter(patient=patient).exclude(start=None)[:4]:
                paths += [reverse("dashboard:event", args=[patient.id, event.id])]
                paths += [reverse("dashboard:day", args=[patient.id, f"{event.start:%Y-%m-%d}"])]
            session = signed_in(carer).cookies["sessionid"].value
            for at_s in np.arange(rng.uniform(0, READING_S), length_s, READING_S):
                plan.append((at_s, "pages", look(rng.choice(paths), session)))
        with ThreadPoolExecutor() as pool:
            watching = pool.submit(queues_watch, length_s)
            follow(plan)
            watching.result()
        print(f"At the end, {Job.objects.exclude(error='').count()} jobs were failing")


def queues_watch(length_s: float) -> None:
    from django.utils import timezone

    from workers.runner import due_in

    began = timezone.now()  # Setting up leaves jobs that no worker could have taken sooner.
    behind_s: dict[str, list[float]] = {"quick": [], "diary": []}
    for _ in range(int(length_s / 2)):
        time.sleep(2)
        for queue, samples in behind_s.items():
            oldest = due_in(queue).order_by("due_at").first()
            samples.append((timezone.now() - max(oldest.due_at, began)).total_seconds() if oldest else 0)
    for queue, samples in behind_s.items():
        print(f"The {queue} queue's oldest job: median {np.median(samples):.1f} s, worst {max(samples):.1f} s")


def follow(plan: list[tuple[float, str, Call]]) -> None:
    """Each wait counts from when the request was due, so a slow server cannot hide by slowing its clients."""
    waits: dict[str, list[Any]] = defaultdict(list)
    began = time.monotonic()

    def send(at_s: float, kind: str, call: Call) -> None:
        try:
            is_ok = call().status_code == 200
        except requests.RequestException:
            is_ok = False
        waits[kind].append((time.monotonic() - began - at_s, is_ok))

    with ThreadPoolExecutor(100) as pool:
        for step in sorted(plan, key=lambda step: step[0]):
            time.sleep(max(0, began + step[0] - time.monotonic()))
            pool.submit(send, *step)
    waits["all"] = waits["phones"] + waits["pages"]
    for kind, results in waits.items():
        seconds, is_ok = np.transpose(results)
        median, p95 = np.percentile(seconds * 1000, [50, 95])
        errors = int((is_ok == 0).sum())
        print(f"{kind}: {len(seconds)} requests, {errors} errors, median {median:.0f} ms, p95 {p95:.0f} ms")


if __name__ == "__main__":
    with throwaway_installation(DATABASE_URL=sys.argv[1], REDIS_URL=sys.argv[2]):
        main(float(sys.argv[3]) if len(sys.argv) > 3 else 10)
