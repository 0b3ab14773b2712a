"""Where things go in the drawings of a week and of a trend. Widths are percentages, heights pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil, floor
from statistics import mean
from typing import Any

from django.utils.dates import WEEKDAYS_ABBR

from apps.routines.models import Routine

_HOUR_PX = 50
_BLOCK_PX = 38
_CHART_PX = 120
_FEWEST_WATCHED_DAYS = 3
_COMPARED_WEEKS = 4


@dataclass
class Block:
    routine: Routine
    weekday: int
    y: int
    height: int
    lane: int = 0
    lanes: int = 1

    @property
    def x(self) -> str:
        return f"{100 * (self.weekday + self.lane / self.lanes) / 7:.2f}%"

    @property
    def width(self) -> str:
        return f"{100 / 7 / self.lanes:.2f}%"


def week_picture(routines: Sequence[Routine]) -> dict[str, Any] | None:
    drawn = [routine for routine in routines if routine.weekdays]
    if not drawn:
        return None
    first_hour = floor(min(routine.minute for routine in drawn) / 60 - 0.3)
    last_hour = ceil(max(routine.minute + _drawn_min(routine) for routine in drawn) / 60 + 0.3)
    blocks, marks = [], []
    for weekday in range(7):
        day = [
            Block(
                one, weekday, round((one.minute / 60 - first_hour) * _HOUR_PX), round(_drawn_min(one) / 60 * _HOUR_PX)
            )
            for one in drawn
            if weekday in one.weekdays
        ]
        blocks += _untangle([block for block in day if not block.routine.is_about_home])
        marks += [block for block in day if block.routine.is_about_home]
    height = max([(last_hour - first_hour) * _HOUR_PX, *(block.y + block.height for block in blocks)])
    return {
        "height": height,
        "days": [WEEKDAYS_ABBR[weekday] for weekday in range(7)],
        "hours": [(f"{hour % 24:02}:00", (hour - first_hour) * _HOUR_PX) for hour in range(first_hour, last_hour)],
        "blocks": blocks,
        "marks": marks,
    }


def _drawn_min(routine: Routine) -> float:
    return 0 if routine.is_about_home else max(min(routine.length_min, 600), _BLOCK_PX / _HOUR_PX * 60)


def _untangle(blocks: list[Block]) -> list[Block]:
    """Short visits are drawn larger than life, so the next moves down. Visits that really overlap share the width."""
    group: list[Block] = []
    for block in blocks:
        ends_min = max((other.routine.minute + other.routine.length_min for other in group), default=0)
        if block.routine.minute >= ends_min - 15:
            block.y = max([block.y, *(other.y + other.height for other in group)])
            group = []
        block.lane = len(group)
        group.append(block)
        for other in group:
            other.lanes = len(group)
    return blocks


def trend_chart(weeks: Sequence[dict[str, Any]], measure: str) -> dict[str, Any]:
    values = [week_value(week, measure) for week in weeks]
    known = [value for value in values if value is not None]
    top = max(known, default=0) or 1
    step = 100 / len(weeks)
    bars = [
        {
            "x": f"{(index + 0.15) * step:.2f}%",
            "width": f"{0.7 * step:.2f}%",
            "y": _CHART_PX - (height := max(2, round(_CHART_PX * (value or 0) / top))),
            "height": height,
            "value": value,
            "monday": date.fromisoformat(week["monday"]),
        }
        for index, (week, value) in enumerate(zip(weeks, values, strict=True))
    ]
    lately, before = known[-_COMPARED_WEEKS:], known[:-_COMPARED_WEEKS]
    return {
        "bars": bars,
        "height": _CHART_PX,
        "lately": mean(lately) if lately else None,
        "before": mean(before) if len(before) > 1 else None,
    }


def week_value(week: dict[str, Any], measure: str) -> float | None:
    """None where the phone said too little: a silent week is not a week at home."""
    if week["watched_days"] < _FEWEST_WATCHED_DAYS:
        return week["people"] or None if measure == "people" else None
    return 60 * week["out_min"] / week["watched_days"] if measure == "out_s" else week[measure]
