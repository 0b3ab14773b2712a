"""Which of the things on the map was visited: a sum of log-likelihoods, one for each kind of evidence.

The form follows Shaw, Shea, Sinha and Hogue, "Learning to rank for spatiotemporal search" (WSDM 2013). The numbers are
judgement, not fitted to anyone's visits.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, utils

from apps.core.geo import distance_m
from apps.events.gazetteer.features import REACH_M, Feature, depth_m
from apps.events.gazetteer.opening_hours import is_open


class Custom(NamedTuple):
    """How a type of place is usually visited."""

    popularity: float
    minutes: float
    opens: int
    closes: int
    radius_m: float = 6  # its size when the map has only a point


_CUSTOMS = {
    kind: custom
    for kinds, custom in {
        "cafe": Custom(3, 40, 7, 19),
        "restaurant": Custom(2, 75, 11, 23),
        "bar night_club casino": Custom(1, 90, 12, 26),
        "takeaway bakery butcher greengrocer convenience_store newsagent food": Custom(1.5, 12, 7, 21),
        "supermarket market department_store": Custom(5, 30, 7, 21, 20),
        "shopping_mall": Custom(3, 60, 9, 21, 50),
        "pharmacy post_office bank": Custom(2, 12, 8, 19),
        "atm taxi_stand parking fuel_station": Custom(0.3, 7, 0, 24),
        "bus_station tram_stop": Custom(1, 8, 5, 25),
        "train_station subway_station ferry_terminal": Custom(3, 15, 5, 25, 50),
        "airport": Custom(3, 100, 0, 24, 150),
        "doctor dentist clinic physiotherapist optician health veterinary": Custom(1.5, 45, 8, 18),
        "hospital": Custom(3, 120, 0, 24, 60),
        "hairdresser beauty_salon": Custom(1, 55, 9, 19),
        "park garden beach countryside playground cemetery allotment": Custom(2, 40, 7, 21, 40),
        "museum art_gallery aquarium library": Custom(2, 70, 9, 19, 20),
        "zoo amusement_park golf_course stadium": Custom(2, 150, 9, 22, 60),
        "cinema theatre": Custom(2, 140, 13, 23, 20),
        "gym swimming_pool bowling_alley community_centre": Custom(1.5, 80, 7, 22, 15),
        "day_centre care_home school university": Custom(1, 180, 8, 18, 20),
        "worship church mosque synagogue temple gurdwara": Custom(2, 60, 7, 20, 15),
        "hotel guest_house campsite": Custom(1, 500, 0, 24, 20),
        "landmark": Custom(1, 20, 7, 22, 20),
        "embassy lawyer insurance_agency public_service fire_station funeral_home": Custom(0.2, 40, 8, 17),
    }.items()
    for kind in kinds.split()
}
_SHOP = Custom(0.7, 18, 9, 19)
_CENTRE_ERROR_M = 14  # of a place's centre, which indoors is biased however many fixes there are
_LENGTH_SPREAD = 0.9  # of the logarithm of a visit's length
_UNMAPPED_PER_M2 = 4e-5  # the weight of "somewhere that is not on the map", such as a friend's flat
_SAME_NAME = 88


@dataclass(frozen=True, slots=True)
class Visit:
    start: datetime  # local
    minutes: float


@dataclass(frozen=True, slots=True)
class Evidence:
    lat: float
    lon: float
    visits: Sequence[Visit] = ()
    mentions: Sequence[str] = ()  # calendar entries during the visits, and names that people or exports gave
    confirmed_types: Mapping[str, int] = field(default_factory=dict)  # among this person's named places
    confirmed_names: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Guess:
    feature: Feature
    distance_m: float
    probability: float


def rank(features: Sequence[Feature], evidence: Evidence) -> list[Guess]:
    """Best first, one for each name. What the probabilities lack of 1 is the chance that it is none of them."""
    if not features:
        return []
    to_centres = distance_m([f.lat for f in features], [f.lon for f in features], evidence.lat, evidence.lon)
    best: dict[str, tuple[float, Feature, float]] = {}
    for index in np.flatnonzero(to_centres <= [REACH_M + 4 * math.sqrt(f.area_m2) for f in features]).tolist():
        feature, custom = features[index], _CUSTOMS.get(features[index].place_type, _SHOP)
        away_m = max(0, -depth_m(feature.outline, evidence.lat, evidence.lon)) if feature.outline else to_centres[index]
        if away_m > REACH_M:
            continue
        weight = _nearness(feature, custom, away_m) * custom.popularity * _familiarity(feature, evidence)
        weight *= _timeliness(feature, custom, evidence.visits)
        if weight > best.get(feature.name, (0,))[0]:
            best[feature.name] = weight, feature, float(away_m)
    total = sum(weight for weight, _, _ in best.values()) + _UNMAPPED_PER_M2
    guesses = (Guess(feature, away_m, weight / total) for weight, feature, away_m in best.values())
    return sorted(guesses, key=lambda guess: (-guess.probability, guess.feature.osm_id))


def _nearness(feature: Feature, custom: Custom, away_m: float) -> float:
    """The density of a visitor's measured position, per square metre, with the long tail that GPS errors have."""
    spread_m = _CENTRE_ERROR_M if feature.outline else math.hypot(_CENTRE_ERROR_M, custom.radius_m)
    blur_m2 = 2 * math.pi * spread_m**2
    # A large place spreads its visitors thinly, but it also draws more of them.
    dilution = (1 + feature.area_m2 / blur_m2) ** 0.6
    return (1 + (away_m / spread_m) ** 2 / 4) ** -3 / blur_m2 / dilution


def _timeliness(feature: Feature, custom: Custom, visits: Sequence[Visit]) -> float:
    """One person's visits are much alike, so many of them count for little more than a few."""
    if not visits:
        return 1
    score = 0.0
    for visit in visits:
        middle = visit.start + timedelta(minutes=visit.minutes / 2)
        unusual = math.log(max(visit.minutes, 1) / custom.minutes) / _LENGTH_SPREAD
        score += math.log(0.08 + 1.5 * math.exp(-(unusual**2) / 2))
        listed = is_open(feature.opening_hours, middle)
        usual = (middle.hour - custom.opens) % 24 < custom.closes - custom.opens
        score += math.log((1 if usual else 0.2) if listed is None else (1.1 if listed else 0.05))
    return math.exp(score / len(visits) * min(2, math.sqrt(len(visits))))


def _familiarity(feature: Feature, evidence: Evidence) -> float:
    factor = 1 + 0.5 * math.log1p(evidence.confirmed_types.get(feature.place_type, 0))
    if feature.name.casefold() in evidence.confirmed_names:
        factor *= 4  # another branch of a shop that they use, or another corner of their park
    name = utils.default_process(feature.name)
    for mention in map(utils.default_process, evidence.mentions):
        if len(name) > 3 and fuzz.token_set_ratio(name, mention) >= _SAME_NAME:
            return factor * 40
        if f" {feature.place_type.replace('_', ' ')}" in f" {mention}":
            return factor * 8  # "Dentist", "Doctor's appointment"
    return factor
