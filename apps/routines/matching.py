"""Between stored routines and found habits: which is which, so that a routine keeps its identity."""

from datetime import date

from apps.core.geo import distance_m
from apps.events.models import Place
from apps.routines.algorithms.pattern import Habit, Subject
from apps.routines.algorithms.timeline import LEAVING, RETURNING
from apps.routines.models import Kind, Routine, Verdict
from apps.routines.reading import TYPE_KEYS, Diary

_SAME_PLACE_M = 60
_SAME_TIME_MIN = 75
_HOME_PLACES = {Kind.LEAVING.value: LEAVING, Kind.RETURNING.value: RETURNING}


def place_follow(routine: Routine, diary: Diary) -> None:
    """Keep up with places that were merged, or clustered afresh."""
    if routine.kind != Kind.PLACE:
        return
    place = routine.place
    while place and place.merged_into:
        place = place.merged_into
    if place is None or not (place.name or place in diary.places):
        place = _nearest(routine, diary.places) or place
    routine.place = place
    if place and place.lat is not None:
        routine.lat, routine.lon = place.lat, place.lon


def _nearest(routine: Routine, places: list[Place]) -> Place | None:
    if routine.lat is None or routine.lon is None:
        return None
    metres = {
        place: distance_m(routine.lat, routine.lon, place.lat, place.lon)
        for place in places
        if place.lat is not None and place.lon is not None
    }
    return min((place for place in metres if metres[place] <= _SAME_PLACE_M), key=metres.__getitem__, default=None)


def habit_of(routine: Routine, diary: Diary) -> Habit:
    if routine.kind == Kind.TYPE:
        subject = Subject(kind=TYPE_KEYS.index(routine.place_type))
    elif routine.kind == Kind.PLACE:
        # A place that was never visited gets a number that no visit has.
        subject = Subject(
            place=diary.places.index(routine.place) if routine.place in diary.places else len(diary.places)
        )
    else:
        subject = Subject(place=_HOME_PLACES[routine.kind])
    return Habit(
        subject,
        routine.schedule,
        routine.minute,
        routine.spread_min,
        routine.length_min,
        routine.first_day.toordinal(),
        shifted_day=routine.shifted_on.toordinal() if routine.shifted_on else 0,
        earlier_minute=routine.earlier_minute,
    )


def habit_adopt(routine: Routine, habit: Habit, diary: Diary) -> None:
    routine.rules = list(habit.rules)
    if routine.is_set_by_carer:
        routine.first_day = min(routine.first_day, date.fromordinal(habit.first_day))
        return
    subject, schedule = habit.subject, habit.schedule
    if subject.is_home:
        routine.kind = Kind.LEAVING if subject.place == LEAVING else Kind.RETURNING
        spot = diary.event_places[diary.timeline.visits.source[habit.rows[-1]]]
    elif subject.place >= 0:
        routine.kind, routine.place = Kind.PLACE, diary.places[subject.place]
        spot = routine.place
    else:
        routine.kind, routine.place_type, spot = Kind.TYPE, TYPE_KEYS[subject.kind], None
    routine.lat, routine.lon = (spot.lat, spot.lon) if spot else (None, None)
    routine.weekdays, routine.every_weeks, routine.phase = list(schedule.weekdays), schedule.every_weeks, schedule.phase
    routine.nth, routine.month_day = schedule.nth, schedule.month_day
    routine.minute, routine.spread_min, routine.length_min = habit.minute, habit.spread_min, habit.length_min
    routine.first_day = date.fromordinal(habit.first_day)
    routine.shifted_on = date.fromordinal(habit.shifted_day) if habit.shifted_day else None
    routine.earlier_minute = habit.earlier_minute


def habits_match(
    routines: list[Routine], habits: list[Habit], diary: Diary
) -> tuple[dict[Routine, Habit], list[Habit]]:
    """Each routine's habit, and the habits that are new. Routines that a carer has touched choose first."""
    pairs = []
    for routine in routines:
        known = habit_of(routine, diary)
        pairs += [(routine, index, gap) for index, one in enumerate(habits) if (gap := _gap(known, one)) is not None]
    matched: dict[Routine, Habit] = {}
    taken = set()
    for routine, index, _ in sorted(pairs, key=lambda pair: (not pair[0].is_touched, pair[2])):
        if routine not in matched and index not in taken:
            matched[routine] = habits[index]
            taken.add(index)
    # What a carer dismissed or spelled out does not come back in pieces either.
    taken |= {index for routine, index, _ in pairs if routine.verdict == Verdict.DISMISSED or routine.is_set_by_carer}
    return matched, [habit for index, habit in enumerate(habits) if index not in taken]


def _gap(known: Habit, found: Habit) -> float | None:
    """Roughly in minutes; None if they cannot be the same habit."""
    if known.subject != found.subject:
        return None
    days, other_days = set(known.schedule.weekdays), set(found.schedule.weekdays)
    same_days = days & other_days or (known.schedule.month_day and known.schedule.month_day == found.schedule.month_day)
    minutes = min(abs(known.minute - minute) for minute in (found.minute, found.earlier_minute) if minute is not None)
    return minutes + 20 * len(days ^ other_days) if same_days and minutes <= _SAME_TIME_MIN else None
