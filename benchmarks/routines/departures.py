"""Departures as they would have been shown, with the fixes arriving a day at a time after the eighth week.

In the ninth week one weekly habit stops. Later come one outing at night and one very long day out.
"""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from apps.dashboard.demo.life import Life, Visit, fixes_record, life_generate
from apps.routines.models import Departure, Routine
from benchmarks.routines.pipeline import fixes_feed, found_of, patient_living, places_name
from benchmarks.routines.scoring import is_about

_LEARNING_DAYS, _WATCHED_DAYS = 56, 35
_PLANTED_WITHIN_S = 3 * 3600


def run(seeds: range) -> None:
    tally: Counter[str] = Counter()
    for seed in seeds:
        life, planted = _life_with_departures(seed)
        patient, fixes = patient_living(life), fixes_record(life, interval_s=60)
        edges_s = [0, *(life.clock_s(day + timedelta(days=1)) for day in life.days[_LEARNING_DAYS - 1 :])]
        episodes: dict[object, str] = {}
        marks: dict[object, bool] = {}
        for from_s, until_s in pairwise(edges_s):
            fixes_feed(patient, fixes.between(from_s, until_s))
            if not from_s:
                places_name(patient, life)
            for routine in Routine.objects.filter(patient=patient, kind__in=("place", "type")):
                marks |= {(routine.id, day): _is_false_miss(routine, day, life) for day in _missed_days(routine)}
            for departure in Departure.objects.filter(patient=patient, end__date__gte=life.days[_LEARNING_DAYS]):
                key = departure.routine_id or (departure.kind, departure.start.date())
                if episodes.get(key) != "false":
                    episodes[key] = _judge(departure, life, planted)
        tally.update(episodes.values())
        tally.update("misses marked wrongly" if wrong else "misses marked rightly" for wrong in marks.values())
    months = len(seeds) * _WATCHED_DAYS / 30.4
    print(f"{len(seeds)} lives, {months:.1f} months; {tally['false'] / months:.2f} false departures a month")
    for name, count in sorted(tally.items()):
        print(f"{name}: {count}")


def _life_with_departures(seed: int) -> tuple[Life, dict[str, Visit]]:
    plain = life_generate(seed, days=_LEARNING_DAYS + _WATCHED_DAYS)
    stopped = next(habit for habit in plain.habits if habit.spots[0] in ("market", "supermarket"))
    habits = [replace(one, last_day=plain.days[_LEARNING_DAYS]) if one == stopped else one for one in plain.habits]
    heard = [day for day in plain.days[_LEARNING_DAYS + 7 :] if day not in plain.silent_days]
    planted = {
        "night": Visit("park", plain.clock_s(heard[0], 150), plain.clock_s(heard[0], 175)),
        "long": Visit("beach", plain.clock_s(heard[7], 9 * 60), plain.clock_s(heard[7], 20 * 60)),
    }
    life = life_generate(seed, days=len(plain.days), habits=habits, extra=list(planted.values()))
    return life, planted


def _missed_days(routine: Routine) -> list[date]:
    return [date.fromisoformat(entry["date"]) for entry in routine.history if entry["outcome"] == "missed"]


def _is_false_miss(routine: Routine, day: date, life: Life) -> bool:
    happened = (visit.habit for visit in life.visits if visit.habit and life.day_of(visit.start_s) == day)
    return day in life.silent_days or any(is_about(found_of(routine), habit, life) for habit in happened)


def _judge(departure: Departure, life: Life, planted: dict[str, Visit]) -> str:
    if routine := departure.routine:
        days = [day for day in _missed_days(routine) if day >= departure.start.date()]
        if any(_is_false_miss(routine, day, life) for day in days):
            return "false"
        stopped = any(is_about(found_of(routine), habit, life) for habit in life.habits if habit.last_day < date.max)
        return "stopped habit shown" if stopped else "real skips shown"
    start_s, end_s = departure.start.timestamp(), departure.end.timestamp()
    if abs(start_s - planted[departure.kind].start_s) <= _PLANTED_WITHIN_S:
        return f"planted {departure.kind} outing shown"
    middle_s = (start_s + end_s) / 2
    at_home = any(stay.start_s <= middle_s <= stay.end_s for stay in life.stays if stay.spot.key == "home")
    return "false" if at_home else f"real {departure.kind} outing shown"
