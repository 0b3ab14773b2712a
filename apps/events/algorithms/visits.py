"""Combines our stays with the visits that another product detected, so that none overlap."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import distance_m
from apps.events.algorithms.confidence import stay_confidence, stay_evidence
from apps.events.algorithms.stays import SILENCE_S, Stay
from apps.events.algorithms.stillness import SAME_GROUNDS_M

VISIT_RADIUS_M = 25
SHORTEST_REMAINDER_S = 15 * 60


def overlap_s(one: tuple[float, float], other: tuple[float, float]) -> float:
    """Negative when there is a gap between them."""
    return min(one[1], other[1]) - max(one[0], other[0])


def visit_stay(start_s: float, end_s: float, lat: float, lon: float) -> Stay:
    start_s, end_s = round(start_s), round(end_s)
    evidence = stay_evidence(*np.array([[end_s - start_s], [0], [VISIT_RADIUS_M], [0]]))
    return Stay(
        start_s=start_s,
        end_s=end_s,
        lat=lat,
        lon=lon,
        radius_m=VISIT_RADIUS_M,
        accuracy_m=VISIT_RADIUS_M,
        inferred_s=0,
        frozen=0,
        ongoing=False,
        errand=False,
        confidence=stay_confidence(evidence).round(3).item(),
    )


def combine(stays: list[Stay], visits: list[Stay], fixes: Fixes) -> list[tuple[Stay, int | None, int | None]]:
    """Each result in order, with the index of the stay and of the visit that it came from. Both lists are in order.

    Where they disagree, a stay that the phone reported throughout wins. Otherwise the visit does: an export's
    track is much thinner than what its visits were found from.
    """
    ends = [stay.end_s for stay in stays]
    visit_of: dict[int, int] = {}
    cuts: dict[int, list[Stay]] = {}
    combined: list[tuple[Stay, int | None, int | None]] = []
    taken_s = float("-inf")
    for number, visit in enumerate(visits):
        if visit.end_s - taken_s < visit.duration_s / 2:
            continue
        visit = replace(visit, start_s=max(visit.start_s, taken_s))
        taken_s = visit.end_s
        shared = {}
        for index in range(bisect_right(ends, visit.start_s), len(stays)):
            if stays[index].start_s >= visit.end_s:
                break
            shared[index] = overlap_s((stays[index].start_s, stays[index].end_s), (visit.start_s, visit.end_s))
        alike = [index for index in shared if _near(stays[index], visit)]
        steps_s = np.diff(fixes.between(visit.start_s, visit.end_s).time_s)
        heard_s = min(sum(shared.values()), steps_s[steps_s <= SILENCE_S].sum())
        if max(heard_s, sum(shared[index] for index in alike)) >= visit.duration_s / 2:
            visit_of |= {index: number for index in alike if index not in visit_of}
        else:
            combined.append((visit, None, number))
            for index in shared:
                cuts.setdefault(index, []).append(visit)
    for index, stay in enumerate(stays):
        pieces = _remainders(stay, cuts[index]) if index in cuts else [stay]
        combined += [(piece, index, visit_of.get(index)) for piece in pieces]
    return sorted(combined, key=lambda result: result[0].start_s)


def _near(stay: Stay, visit: Stay) -> bool:
    return distance_m(stay.lat, stay.lon, visit.lat, visit.lon) < SAME_GROUNDS_M + stay.radius_m


def _remainders(stay: Stay, visits: list[Stay]) -> list[Stay]:
    """What is left of a stay around the visits that interrupt it. Beside a visit to the same place, that is nothing."""
    starts = [stay.start_s, *(stay.end_s if _near(stay, visit) else visit.end_s for visit in visits)]
    ends = [*(stay.start_s if _near(stay, visit) else visit.start_s for visit in visits), stay.end_s]
    return [
        replace(
            stay,
            start_s=start_s,
            end_s=end_s,
            inferred_s=round(stay.inferred_s * (end_s - start_s) / stay.duration_s),
            ongoing=stay.ongoing and end_s == stay.end_s,
        )
        for start_s, end_s in zip(starts, ends, strict=True)
        if end_s - start_s >= SHORTEST_REMAINDER_S
    ]
