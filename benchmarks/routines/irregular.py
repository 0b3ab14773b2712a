"""Routines found in lives that have none."""

from apps.dashboard.demo.life import fixes_record, life_generate
from apps.routines.models import Routine
from benchmarks.routines.accuracy import events_of
from benchmarks.routines.pipeline import fixes_feed, patient_living, places_name
from benchmarks.routines.thesis import Baseline

# The setting at which the baseline does best on lives with habits.
_THRESHOLD, _FEWEST = 0.92, 4


def run(seeds: range) -> None:
    print("| Outings a week | Lives | False routines | The thesis’s method |\n| --- | --- | --- | --- |")
    for outings_per_week in (7, 21):
        false = thesis_false = 0
        for seed in seeds:
            life = life_generate(seed, habits=[], outings_per_week=outings_per_week)
            patient = patient_living(life)
            fixes_feed(patient, fixes_record(life, interval_s=60))
            places_name(patient, life)
            false += Routine.objects.filter(patient=patient).count()
            thesis_false += len(Baseline(*events_of(patient)).routines(threshold=_THRESHOLD, fewest=_FEWEST))
        print(f"| {outings_per_week} | {len(seeds)} | {false} | {thesis_false} |")
