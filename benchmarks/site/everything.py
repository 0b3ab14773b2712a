"""Times every page, API endpoint and command, and counts each page's queries.

    python -m benchmarks.site.everything [small|long|wide] [FOLDER] [DATABASE_URL]

With no size, it runs all three. FOLDER keeps the installation for another run. The default database is SQLite.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.installation import throwaway_installation
from benchmarks.server import COMMAND

# Patients; and for each, days, seconds between fixes, and photos.
SIZES = {"small": (1, 56, 60, 60), "long": (1, 1826, 12.5, 20_000), "wide": (200, 14, 120, 10)}
REQUESTS = 30
SLOW_S = 0.4
TARGET_MS = 100


def installation_fill(size: str) -> tuple[Any, dict[str, Any]]:
    """Returns the carer, and for each route argument the value with the most behind it."""
    from django.db.models import Count

    from apps.events.models import Event, Place
    from apps.patients.models import Person, User
    from apps.routines.models import Routine
    from benchmarks.site.diaries import diary_fill
    from tests.world import plant

    patients, days, interval_s, photos = SIZES[size]
    carer, is_new = User.objects.get_or_create(username="benchmark", name="Benchmark", is_admin=True)
    for seed in range(patients if is_new else 0):
        diary_fill(seed, carer, days=days, interval_s=interval_s, photos=photos)
    patient = carer.patients.get(name="Person 0")
    kept = Path(os.environ["REMEMBERME_DATA_DIR"], "planted.json")
    if not kept.exists():
        kept.write_text(json.dumps(plant(patient), default=str))
    event = Event.objects.listed().filter(patient=patient).annotate(n=Count("media")).latest("n", "start")
    person = Person.objects.filter(patient=patient).annotate(n=Count("events")).latest("n")
    return carer, json.loads(kept.read_text()) | {
        "event_id": event.id,
        "day": event.start and event.start.date(),
        "person_id": person.id,
        "place_id": Place.objects.filter(patient=patient).annotate(n=Count("events")).latest("n").id,
        "routine_id": Routine.objects.filter(patient=patient).latest("due_count").id,
    }


def pages_time(carer: Any, arguments: dict[str, Any]) -> None:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from apps.core.server import application_load
    from apps.patients.models import Patient
    from tests.factories import api_of, screen_of, signed_in
    from tests.world import ROUTES

    clients = {"screen": screen_of(Patient.objects.get(id=arguments["patient_id"])), "relative": Client()}
    clients |= dict.fromkeys(("api-carer", "api-user"), api_of(carer))
    signed = signed_in(carer)
    application_load()
    results = []
    for route in (route for route in ROUTES if route.access != "device"):
        client, url = clients.get(route.access, signed), route.url(arguments)
        with CaptureQueriesContext(connection) as queries:
            response = client.get(url, HTTP_HOST="localhost")
        if response.status_code != 200:
            continue
        count, size_kb, waits = len(queries), len(response.getvalue()) / 1000, [0.0]
        while len(waits) <= REQUESTS and (len(waits) < 3 or waits[-1] < SLOW_S):
            began = time.perf_counter()
            client.get(url, HTTP_HOST="localhost").getvalue()
            waits.append(time.perf_counter() - began)
        is_page = response["Content-Type"].startswith(("text/html", "application/json"))
        results.append((float(np.percentile(waits[1:], 95)) * 1000, count, size_kb, route.name, is_page))
    for p95_ms, count, size_kb, name, is_page in sorted(results, reverse=True):
        print(f"{p95_ms:8.0f} ms {count:4} queries {size_kb:7.0f} KB  {name}{'' if is_page else ' (a file)'}")
    pages = [result[0] for result in results if result[-1]]
    within = sum(p95_ms < TARGET_MS for p95_ms in pages)
    print(f"{within} of {len(pages)} pages under {TARGET_MS} ms at p95; the median page {np.median(pages):.0f} ms")


def commands_time(patient_id: str) -> None:
    from apps.dashboard.demo.life import fixes_record, life_generate
    from benchmarks.itinerary import write_csv

    with tempfile.TemporaryDirectory() as folder:
        trace, motion, whose = Path(folder, "week.csv"), Path(folder, "motion.csv"), ["--patient", patient_id]
        write_csv(fixes_record(life_generate(0, days=7, first_day=date(2019, 1, 7))), trace)
        motion.write_text("time,ax,ay,az\n" + "".join(f"{n / 50},0.1,{9.8 + n % 25 / 25},0.2\n" for n in range(30_000)))
        elsewhere = {"REMEMBERME_DATA_DIR": f"{folder}/restored", "DATABASE_URL": ""}
        for arguments, variables in (
            (["add_patient", "Another", "--timezone", "UTC", "--consent-by", "Themselves"], {}),
            (["add_relative", "Another", *whose], {}),
            (["add_screen", *whose], {}),
            (["add_device", "--kind", "owntracks", *whose], {}),
            (["inspect", trace], {}),
            (["stays", trace], {}),
            (["activity", motion], {}),
            (["import_data", trace, *whose], {}),
            (["export_diary", *whose], {}),
            (["export_archive", f"{folder}/archive.zip", *whose], {}),
            (["import_archive", f"{folder}/archive.zip"], elsewhere),
            (["backup", f"{folder}/backup.zip"], {}),
            (["restore", f"{folder}/backup.zip", "--force"], elsewhere),
        ):
            began = time.perf_counter()
            subprocess.run(
                [*COMMAND, *map(str, arguments)], check=True, capture_output=True, env=os.environ | variables
            )
            print(f"{time.perf_counter() - began:8.1f} s  rememberme {arguments[0]}")


def main(size: str = "", folder: str = "", database_url: str = "") -> None:
    if not size:
        for one in SIZES:
            subprocess.run([sys.executable, "-m", "benchmarks.site.everything", one], check=True)
        return
    with throwaway_installation(DATABASE_URL=database_url, **{"REMEMBERME_DATA_DIR": folder} if folder else {}):
        print(f"== {size}")
        carer, arguments = installation_fill(size)
        pages_time(carer, arguments)
        commands_time(arguments["patient_id"])


if __name__ == "__main__":
    main(*sys.argv[1:])
