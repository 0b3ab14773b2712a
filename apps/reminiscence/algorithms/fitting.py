"""Which reminder fits the moment best. Only one is shown at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

AT_TIME, AT_HOME, BEFORE_OUTING, COMING_BACK = "time", "at_home", "before_outing", "coming_back"
WELCOME_BACK = timedelta(minutes=45)


@dataclass(frozen=True, slots=True)
class Occurrence:
    """One reminder on one day."""

    key: str
    trigger: str
    start: datetime
    end: datetime
    important: bool = False


@dataclass(frozen=True, slots=True)
class Situation:
    # None when the phone is silent or absent: that is not the same as being at home.
    at_home: bool | None = None
    came_back_at: datetime | None = None
    # Whoever reads the kitchen tablet is at home, wherever the phone is.
    screen_is_at_home: bool = False


def in_situation(occurrence: Occurrence, situation: Situation) -> Occurrence | None:
    """The occurrence with the span in which it applies, or None when the situation rules it out."""
    if occurrence.trigger == AT_HOME:
        return occurrence if situation.screen_is_at_home or situation.at_home else None
    if occurrence.trigger == BEFORE_OUTING:
        return occurrence if situation.screen_is_at_home or situation.at_home is not False else None
    if occurrence.trigger == COMING_BACK:
        back = situation.came_back_at
        if not situation.at_home or back is None or not occurrence.start <= back < occurrence.end:
            return None
        return replace(occurrence, start=back, end=back + WELCOME_BACK)
    return occurrence


def ranked(occurrences: Iterable[Occurrence], situation: Situation) -> list[Occurrence]:
    """Best first: the important, then those tied to a passing moment, then whichever runs out soonest.

    The order does not depend on the time, so a screen with no network shows the first whose span holds its clock.
    """
    fitting = filter(None, (in_situation(occurrence, situation) for occurrence in occurrences))
    return sorted(
        fitting, key=lambda one: (not one.important, one.trigger not in (COMING_BACK, BEFORE_OUTING), one.end, one.key)
    )


def most_fitting(occurrences: Iterable[Occurrence], situation: Situation, now: datetime) -> Occurrence | None:
    return next((one for one in ranked(occurrences, situation) if one.start <= now < one.end), None)
