"""Live fixes against the real server on its embedded default: rate, loss across `kill -9`, and delay to the diary.

python -m benchmarks.live
"""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import Any

import numpy as np

from benchmarks.installation import throwaway_installation
from benchmarks.server import served, wait_until

PHONES = 4
MOST_EACH = 20_000
KILLS = 3
WORKER_START_S = 5
SENDING_S = 10
HOME, CAFE = (38.71, -9.14), (38.7127, -9.14)  # 300 m apart


def post(connection: HTTPConnection, secret: str, time_s: int, position: tuple[float, float]) -> bool:
    message = {"_type": "location", "lat": position[0], "lon": position[1], "tst": time_s, "acc": 10, "batt": 80}
    connection.request("POST", "/in/owntracks/", json.dumps(message).encode(), {"Authorization": f"Bearer {secret}"})
    reply = connection.getresponse()
    reply.read()
    return reply.status == 200


def send_until_killed(port: int, secret: str, first_s: int) -> dict[int, float]:
    """Each acknowledged fix's time, with how long its answer took."""
    acknowledged = {}
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection, suppress(OSError, HTTPException):
        for time_s in range(first_s, first_s + MOST_EACH):
            started = time.perf_counter()
            if post(connection, secret, time_s, HOME):
                acknowledged[time_s] = time.perf_counter() - started
    return acknowledged


def main() -> None:
    # Models can be imported only once Django is set up.
    from apps.core.models import Job
    from apps.events.models import Event
    from apps.ingestion.live.devices import device_add
    from apps.ingestion.models import Delivery
    from apps.ingestion.tracks import track_read
    from apps.patients.services import patient_create

    home: dict[str, Any] = {
        "timezone": "Europe/Lisbon",
        "consent_by": "Themselves",
        "home_lat": HOME[0],
        "home_lon": HOME[1],
    }
    patients = [patient_create(name=f"Person {number}", **home) for number in range(PHONES + 1)]
    *secrets, last_secret = (device_add(patient=patient, kind="owntracks").secret for patient in patients)
    promised: list[set[int]] = [set() for _ in secrets]
    for kill in range(KILLS):
        first_s = int(time.time()) - (KILLS - kill) * 2 * MOST_EACH
        with served() as (process, port), ThreadPoolExecutor(PHONES) as pool:
            time.sleep(WORKER_START_S)
            threading.Timer(SENDING_S, process.kill).start()
            results = list(pool.map(send_until_killed, [port] * PHONES, secrets, [first_s] * PHONES))
        waits_ms = np.array([wait_s for result in results for wait_s in result.values()]) * 1000
        median, slow = np.percentile(waits_ms, [50, 99])
        print(f"{len(waits_ms) / SENDING_S:.0f} requests a second, median {median:.0f} ms, 99% {slow:.0f} ms; killed")
        for times, result in zip(promised, results, strict=True):
            times.update(result)

    with served() as (_, port), closing(HTTPConnection("127.0.0.1", port)) as connection:
        wait_until(lambda: not Delivery.objects.exists())
        lost = sum(len(times - set(track_read(one).time_s)) for times, one in zip(promised, patients, strict=False))
        print(f"{sum(map(len, promised)):,} fixes acknowledged, {lost} lost")

        walk = [(HOME[0] + (CAFE[0] - HOME[0]) * step / 5, HOME[1]) for step in range(1, 5)]
        day = [HOME] * 60 + walk + [CAFE] * 40
        first_s = int(time.time()) - (len(day) + len(walk)) * 60
        for minute, position in enumerate(day):
            post(connection, last_secret, first_s + minute * 60, position)
        wait_until(lambda: not Job.objects.filter(kind__in=["ingestion.file_live", "events.detect"]).exists())
        for minute, position in enumerate(reversed(walk), len(day)):
            post(connection, last_secret, first_s + minute * 60, position)
        delay_s = wait_until(Event.objects.listed().filter(patient=patients[-1], is_ongoing=False).exists, 90)
        print(f"A stay 300 m from home was in the diary as finished {delay_s:.1f} s after the fixes that ended it")


if __name__ == "__main__":
    with throwaway_installation():
        main()
