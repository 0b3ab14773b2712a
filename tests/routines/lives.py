"""Generated lives as timelines, straight from their truth, for testing the algorithms alone."""

from datetime import timedelta

import numpy as np

from apps.ontology.place_types import LEAVES
from apps.routines.algorithms.timeline import Coverage, clock_of, timeline_build


def timeline_of(life, typed=True):
    heard = [day for day in life.days if day not in life.silent_days]
    spans = clock_of([[life.clock_s(day), life.clock_s(day + timedelta(days=1))] for day in heard], life.zone)
    stays = [s for s in life.stays if s.spot.key == "home" or life.day_of(s.start_s) not in life.silent_days]
    keys = list(life.town.spots)
    return timeline_build(
        start=clock_of([stay.start_s for stay in stays], life.zone),
        end=clock_of([stay.end_s for stay in stays], life.zone),
        place=np.array([keys.index(stay.spot.key) for stay in stays]),
        kind=np.array([LEAVES.index(stay.spot.type) if typed else -1 for stay in stays]),
        at_home=np.array([stay.spot.key == "home" for stay in stays]),
        coverage=Coverage.of(*spans.T),
        now=float(clock_of([life.stays[-1].end_s], life.zone)[0]),
    )


def spot_of(habit, life):
    """A spot's key, a place type, or "home"."""
    if habit.subject.is_home:
        return "home"
    return list(life.town.spots)[habit.subject.place] if habit.subject.place >= 0 else LEAVES[habit.subject.kind]
