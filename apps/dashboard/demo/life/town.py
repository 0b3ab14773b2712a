"""A made-up town: typed places on a bent street grid, and the usual way between any two."""

from dataclasses import dataclass, field

import numpy as np

from apps.core.geo import Floats, from_metres

BLOCK_M = 110.0
LONGEST_WALK_M = 1400.0
WALKING_M_PER_S = 1.1
DRIVING_M_PER_S = 8.0

# Key, name, place type, and about how many blocks from home.
_SPOTS = (
    ("home", "Home", "home", 0),
    ("bakery", "Miller’s Bakery", "bakery", 3),
    ("newsagent", "The Paper Shop", "newsagent", 3),
    ("cafe", "The Blue Teapot", "cafe", 4),
    ("cafe_2", "Café Aurora", "cafe", 6),
    ("cafe_3", "The Corner Cup", "cafe", 7),
    ("park", "Linden Park", "park", 6),
    ("market", "Old Town Market", "market", 8),
    ("church", "St Brigid’s Church", "church", 7),
    ("library", "Riverside Library", "library", 8),
    ("pharmacy", "Green Cross Pharmacy", "pharmacy", 5),
    ("post_office", "Bridge Street Post Office", "post_office", 6),
    ("hairdresser", "Silver Scissors", "hairdresser", 5),
    ("allotment", "The allotments", "allotment", 9),
    ("club", "Orchard Community Hall", "community_centre", 8),
    ("bank", "Town Savings Bank", "bank", 7),
    ("pub", "The Ferryman", "bar", 6),
    ("supermarket", "Harvest Supermarket", "supermarket", 16),
    ("restaurant", "The Olive Tree", "restaurant", 15),
    ("pool", "Lido Baths", "swimming_pool", 19),
    ("family", "The family’s house", "family_home", 30),
    ("friend", "An old friend’s house", "friend_home", 14),
    ("clinic", "Hillside Clinic", "clinic", 21),
    ("cemetery", "Yew Hill Cemetery", "cemetery", 18),
    ("museum", "Harbour Museum", "museum", 24),
    ("cinema", "The Regal", "cinema", 20),
    ("garden_centre", "Foxglove Nurseries", "garden_centre", 34),
    ("beach", "Shell Bay", "beach", 55),
)


@dataclass(frozen=True, slots=True)
class Spot:
    key: str
    name: str
    type: str
    lat: float
    lon: float
    corner: tuple[int, int]  # On the street grid


@dataclass(frozen=True, slots=True)
class Route:
    lat: Floats
    lon: Floats
    along_m: Floats
    mode: str  # "walk" or "vehicle"

    @property
    def duration_s(self) -> float:
        return float(self.along_m[-1]) / (WALKING_M_PER_S if self.mode == "walk" else DRIVING_M_PER_S)


@dataclass(slots=True)
class Town:
    seed: int
    origin: tuple[float, float]
    bearing_rad: float
    spots: dict[str, Spot] = field(default_factory=dict)
    _routes: dict[tuple[str, str], Route] = field(default_factory=dict)

    def position(self, corners: Floats) -> tuple[Floats, Floats]:
        """Latitudes and longitudes of grid corners, given as rows."""
        across, up = corners.T * BLOCK_M
        across, up = across + 35 * np.sin(up / 310), up + 35 * np.sin(across / 270)
        cos, sin = np.cos(self.bearing_rad), np.sin(self.bearing_rad)
        return from_metres(across * cos - up * sin, across * sin + up * cos, *self.origin)

    def route(self, origin: str, destination: str) -> Route:
        """Always the same streets, in both directions, as people do."""
        if (origin, destination) not in self._routes:
            first, last = sorted((self.spots[origin].corner, self.spots[destination].corner))
            corners = self._streets(np.array(first), np.array(last))
            corners = corners if first == self.spots[origin].corner else corners[::-1]
            along_m = np.arange(len(corners), dtype=np.float64) * BLOCK_M
            mode = "walk" if along_m[-1] <= LONGEST_WALK_M else "vehicle"
            self._routes[origin, destination] = Route(*self.position(corners), along_m, mode)
        return self._routes[origin, destination]

    def _streets(self, first: np.ndarray, last: np.ndarray) -> Floats:
        rng = np.random.default_rng([self.seed, *(first + 1000), *(last + 1000)])
        span = last - first
        turns = (np.sort(rng.random((2, 2)), axis=0) * np.abs(span)).round().astype(int)
        legs = np.diff([(0, 0), *turns, np.abs(span)], axis=0)
        steps = np.repeat(np.tile(np.diag(np.sign(span)), (3, 1)), legs.ravel(), axis=0)
        return np.vstack((first, first + np.cumsum(steps, axis=0))).astype(float)


def town_build(seed: int, origin: tuple[float, float] = (52.19, -2.22)) -> Town:
    rng = np.random.default_rng([seed, 1])
    town = Town(seed, origin, rng.uniform(0, np.pi / 2))
    for key, name, place_type, blocks in _SPOTS:
        corner = _free_corner(town, blocks, rng)
        lat, lon = town.position(np.array([corner], dtype=float))
        town.spots[key] = Spot(key, name, place_type, float(lat[0]), float(lon[0]), corner)
    return town


def _free_corner(town: Town, blocks: float, rng: np.random.Generator) -> tuple[int, int]:
    while True:
        angle = rng.uniform(0, 2 * np.pi)
        across, up = round(blocks * np.cos(angle)), round(blocks * np.sin(angle))
        if all(abs(across - spot.corner[0]) + abs(up - spot.corner[1]) >= 2 for spot in town.spots.values()):
            return across, up
        blocks += 0.05
