"""Week by week: time out of home, places visited and people seen."""

from collections import defaultdict
from datetime import date
from typing import Any
from uuid import UUID

import numpy as np

from apps.routines.algorithms.timeline import DAY_MIN, UNKNOWN, day_of, weekday_of
from apps.routines.reading import Diary

_MOST_WEEKS = 520
_DAYTIME_MIN = (8 * 60, 20 * 60)
_WATCHED_SHARE = 0.75
_SHORT_SILENCE_MIN = 180


def weeks_count(diary: Diary) -> list[dict[str, Any]]:
    timeline, visits = diary.timeline, diary.timeline.visits
    if not diary.event_ids:
        return []
    today = int(day_of(timeline.now))
    first = max(
        min([today, *(timeline.coverage.start[:1] // DAY_MIN).astype(int), *visits.day[:1]]), today - 7 * _MOST_WEEKS
    )
    days = np.arange(first - weekday_of(first), today - weekday_of(today) + 7)
    midnight = days * DAY_MIN
    morning, evening = midnight + _DAYTIME_MIN[0], midnight + _DAYTIME_MIN[1]
    heard = timeline.coverage.bridged(_SHORT_SILENCE_MIN)
    watched = heard.minutes_within(morning, evening) >= _WATCHED_SHARE * (evening - morning)
    # An outing that runs into a long silence has no known length, so its days are left out.
    outings = timeline.outings
    for index in np.flatnonzero(~heard.covers(outings.start, outings.end)):
        watched[slice(*np.searchsorted(midnight, (outings.start[index] - DAY_MIN, outings.end[index])))] = False
    out_min = outings.minutes_within(midnight, midnight + DAY_MIN) * watched

    places: defaultdict[int, set[int]] = defaultdict(set)
    people: defaultdict[int, set[UUID]] = defaultdict(set)
    placed = visits[visits.place > UNKNOWN]
    for week, place in zip(((placed.day - days[0]) // 7).tolist(), placed.place.tolist(), strict=True):
        places[week].add(place)
    for week, event_id in zip(((diary.event_days - days[0]) // 7).tolist(), diary.event_ids, strict=True):
        people[week].update(diary.company.get(event_id, ()))
    return [
        {
            "monday": date.fromordinal(int(monday)).isoformat(),
            "watched_days": int(watched[7 * week : 7 * week + 7].sum()),
            "out_min": round(out_min[7 * week : 7 * week + 7].sum()),
            "places": len(places[week]),
            "people": len(people[week]),
        }
        for week, monday in enumerate(days[::7])
    ]
