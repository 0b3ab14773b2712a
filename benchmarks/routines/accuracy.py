"""Precision, recall and start error after eight weeks, beside the thesis's method on the same events."""

from itertools import product
from statistics import median

import numpy as np

from apps.dashboard.demo.life import Life, fixes_record, life_generate
from apps.events.models import Event
from apps.patients.models import Patient
from apps.routines.algorithms.similarity import Moments
from apps.routines.algorithms.timeline import clock_of
from apps.routines.models import Kind, Routine
from apps.routines.selectors import chains_among
from benchmarks.routines import thesis
from benchmarks.routines.pipeline import fixes_feed, found_of, patient_living, places_name, visits_found
from benchmarks.routines.scoring import SAME_TIME_MIN, Score, is_about

_THRESHOLDS = (0.88, 0.9, 0.92, 0.94, 0.96)
_FEWEST = (3, 4, 5)


def run(seeds: range) -> None:
    unnamed, ours = Score("exact"), [Score("exact"), Score("all days"), Score("any day")]
    baselines = {setting: [Score("all days"), Score("any day")] for setting in product(_THRESHOLDS, _FEWEST)}
    home_habits: list[bool] = []
    chains: list[bool] = []
    for seed in seeds:
        life = life_generate(seed)
        patient = patient_living(life)
        fixes_feed(patient, fixes_record(life, interval_s=60))
        unnamed.add(life, visits_found(patient))
        places_name(patient, life)
        for score in ours:
            score.add(life, visits_found(patient))
        routines = list(Routine.objects.filter(patient=patient))
        home_habits += [_home_habit_holds(routine, life) for routine in routines if routine.is_about_home]
        chains += [_chain_holds(chain, life) for chain in chains_among(routines)]
        baseline = thesis.Baseline(*events_of(patient))
        for (threshold, fewest), scores in baselines.items():
            for score in scores:
                score.add(life, baseline.routines(threshold=threshold, fewest=fewest))

    rows = [("RememberMe, no place named", unnamed), *(("RememberMe", score) for score in ours)]
    for index in range(2):
        # The baseline gets its best setting for each way of counting, chosen on these very lives.
        best = min(baselines, key=lambda setting: baselines[setting][index].errors)
        rows.append((f"Thesis, threshold {best[0]}, {best[1]} events or more", baselines[best][index]))
    print(f"{len(seeds)} lives, {unnamed.recalled + unnamed.missed} habits observed four times or more")
    print("| Method | Counting | Precision | Recall | Errors | Median start error |\n" + "| --- " * 6 + "|")
    for name, score in rows:
        start_error = median(score.start_errors_min)
        figures = f"{score.precision:.3f} | {score.recall:.3f} | {score.errors} | {start_error:.1f} min"
        print(f"| {name} | {score.rule} | {figures} |")
    print(f"Chains: {sum(chains)} of {len(chains)} right")
    print(f"Leaving and coming home: {sum(home_habits)} of {len(home_habits)} right")


def events_of(patient: Patient) -> tuple[Moments, list[str]]:
    rows = Event.objects.listed().filter(patient=patient).values_list("start", "lat", "lon", "place__type")
    starts, lats, lons, types = zip(*rows, strict=True)
    clock = clock_of([start.timestamp() for start in starts], patient.zone)
    return Moments(clock, np.array(lats), np.array(lons)), [key or "" for key in types]


def _chain_holds(chain: list[Routine], life: Life) -> bool:
    true_chain = [habit for habit in life.habits if habit.after or habit.spots == ("bakery",)]
    return len(chain) == len(true_chain) and all(map(is_about, map(found_of, chain), true_chain, [life] * len(chain)))


def _home_habit_holds(routine: Routine, life: Life) -> bool:
    """On every one of its weekdays, some true habit takes them out of the door, or brings them back, about then."""
    times = []
    for habit in life.habits:
        way_min = life.town.route("home", habit.spots[0]).duration_s / 60
        minute = habit.start_min + (-way_min if routine.kind == Kind.LEAVING else habit.length_min + way_min)
        times += [(weekday, minute) for weekday in habit.weekdays]
    return all(
        any(day == weekday and abs(minute - routine.minute) <= SAME_TIME_MIN for day, minute in times)
        for weekday in routine.weekdays
    )
