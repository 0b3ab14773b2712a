"""CPU time of finding routines, and of each page, with five years of diary; and of the search at ten times that."""

import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from statistics import median

import numpy as np
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from apps.dashboard.demo.life import fixes_record, life_generate
from apps.events.models import Event
from apps.routines.algorithms.habits import habits_find
from apps.routines.algorithms.timeline import Coverage, Timeline, clock_of, timeline_build
from apps.routines.alike import times_like
from apps.routines.finding import routines_find
from apps.routines.models import Routine, Summary
from benchmarks.routines.pipeline import fixes_feed, patient_living, places_name

_FIVE_YEARS = 1826


def run(seeds: range) -> None:
    print("| What | CPU time | Queries |\n| --- | --- | --- |")
    for seed in seeds:
        _time_diary(seed)
        for days in (_FIVE_YEARS, 10 * _FIVE_YEARS):
            _report(f"The search alone, {days // 365} years", partial(habits_find, _true_timeline(seed, days)), 1)


def _time_diary(seed: int) -> None:
    life = life_generate(seed, days=_FIVE_YEARS, first_day=timezone.localdate() - timedelta(days=_FIVE_YEARS))
    patient = patient_living(life)
    fixes_feed(patient, fixes_record(life, interval_s=180))
    places_name(patient, life)
    events = Event.objects.filter(patient=patient)

    def find_afresh() -> None:
        Summary.objects.filter(patient=patient).delete()
        routines_find(patient=patient)

    _report(f"The whole job: {events.count()} events, {events.listed().count()} away from home", find_afresh, 3)
    _report("The job, with no new visit to learn from", partial(routines_find, patient=patient), 3)
    _report("Times like this one", partial(times_like, events.listed().latest("start")), 5)
    client = Client(headers={"host": "localhost"})
    client.force_login(patient.carers.get())
    routine = Routine.objects.filter(patient=patient).earliest("minute")
    for name, arguments, query in (
        ("week", [], ""),
        ("routine", [routine.id], ""),
        ("trends", [], "?weeks=260"),
        ("explore", [], ""),
        ("explore", [], "?ask=places&period=recent"),
        ("explore", [], "?ask=visits&place_type=private&period=last_year"),
        ("explore", [], "?ask=places&period=ever"),
        ("place_type", ["establishment"], ""),
        ("owl", [], ""),
    ):
        path = reverse(f"routines:{name}", args=[patient.id, *arguments]) + query
        if client.get(path).status_code != 200:
            raise RuntimeError(f"{path} failed")
        _report(f"Page `{name}{query}`", partial(client.get, path), 3)
        if "ask=" in query:
            _report("Its answer, when the page fetches it", partial(client.get, path, headers={"HX-Request": "1"}), 3)


def _true_timeline(seed: int, days: int) -> Timeline:
    """Straight from the generated stays: fifty years of fixes would only time the detector."""
    life = life_generate(seed, days=days, first_day=date(1975, 1, 6), silent_share=0)
    start, end = clock_of([(stay.start_s, stay.end_s) for stay in life.stays], life.zone).T
    place, kind = (
        np.unique([getattr(stay.spot, name) for stay in life.stays], return_inverse=True)[1] for name in ("key", "type")
    )
    at_home = np.array([stay.spot.key == "home" for stay in life.stays])
    coverage = Coverage.of(start[:1], end[-1:])
    return timeline_build(start=start, end=end, place=place, kind=kind, at_home=at_home, coverage=coverage, now=end[-1])


def _report(name: str, work: Callable[[], object], repeats: int) -> None:
    seconds = []
    for _ in range(repeats):
        with CaptureQueriesContext(connection) as queries:
            began = time.process_time()
            work()
            seconds.append(time.process_time() - began)
    print(f"| {name} | {1000 * median(seconds):.0f} ms | {len(queries)} |", flush=True)
