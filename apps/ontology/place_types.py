"""The tree of place types, as plain data. An unknown type is the empty key, and stands at the root."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

HOME = "home"

# Parent key -> its children. Parents come before their children.
_TREE: dict[str, dict[str, "StrOrPromise"]] = {
    "": {
        "amusement": _("Leisure"),
        "establishment": _("Shops and services"),
        "worship": _("Place of worship"),
        "private": _("Private place"),
        "public_service": _("Public service"),
        "transit": _("Transport"),
    },
    "amusement": {
        "amusement_park": _("Amusement park"),
        "aquarium": _("Aquarium"),
        "art_gallery": _("Art gallery"),
        "beach": _("Beach"),
        "bowling_alley": _("Bowling alley"),
        "casino": _("Casino or betting shop"),
        "cinema": _("Cinema"),
        "countryside": _("Countryside"),
        "garden": _("Public garden"),
        "golf_course": _("Golf course"),
        "gym": _("Gym or sports centre"),
        "landmark": _("Landmark"),
        "museum": _("Museum"),
        "night_club": _("Night club"),
        "park": _("Park"),
        "playground": _("Playground"),
        "stadium": _("Stadium"),
        "swimming_pool": _("Swimming pool"),
        "theatre": _("Theatre or concert hall"),
        "zoo": _("Zoo"),
    },
    "establishment": {
        "education": _("Education"),
        "finance": _("Money"),
        "health": _("Health"),
        "lodging": _("Lodging"),
        "store": _("Shop"),
        "service": _("Service"),
    },
    "education": {"library": _("Library"), "school": _("School"), "university": _("University")},
    "finance": {"atm": _("Cash machine"), "bank": _("Bank"), "insurance_agency": _("Insurance office")},
    "health": {
        "care_home": _("Care home"),
        "clinic": _("Clinic"),
        "dentist": _("Dentist"),
        "doctor": _("Doctor"),
        "hospital": _("Hospital"),
        "optician": _("Optician"),
        "pharmacy": _("Pharmacy"),
        "physiotherapist": _("Physiotherapist"),
    },
    "lodging": {"campsite": _("Campsite"), "guest_house": _("Guest house"), "hotel": _("Hotel")},
    "store": {
        "food": _("Food and drink"),
        "book_store": _("Bookshop"),
        "clothing_store": _("Clothes shop"),
        "department_store": _("Department store"),
        "electronics_store": _("Electronics shop"),
        "florist": _("Florist"),
        "furniture_store": _("Furniture shop"),
        "garden_centre": _("Garden centre"),
        "hardware_store": _("Hardware shop"),
        "newsagent": _("Newsagent"),
        "pet_store": _("Pet shop"),
        "shoe_store": _("Shoe shop"),
        "shopping_mall": _("Shopping centre"),
    },
    "food": {
        "bakery": _("Bakery"),
        "bar": _("Bar or pub"),
        "butcher": _("Butcher"),
        "cafe": _("Café"),
        "convenience_store": _("Corner shop"),
        "greengrocer": _("Greengrocer"),
        "market": _("Market"),
        "restaurant": _("Restaurant"),
        "supermarket": _("Supermarket"),
        "takeaway": _("Takeaway"),
    },
    "service": {
        "beauty_salon": _("Beauty salon"),
        "car_repair": _("Garage"),
        "funeral_home": _("Funeral home"),
        "hairdresser": _("Hairdresser"),
        "laundry": _("Laundry"),
        "lawyer": _("Solicitor"),
        "veterinary": _("Vet"),
    },
    "worship": {
        "church": _("Church"),
        "gurdwara": _("Gurdwara"),
        "mosque": _("Mosque"),
        "synagogue": _("Synagogue"),
        "temple": _("Temple"),
    },
    "private": {
        HOME: _("Home"),
        "allotment": _("Allotment"),
        "family_home": _("A relative’s home"),
        "former_home": _("Former home"),
        "friend_home": _("A friend’s home"),
        "holiday_home": _("Holiday home"),
        "workplace": _("Workplace"),
    },
    "public_service": {
        "cemetery": _("Cemetery"),
        "community_centre": _("Community centre"),
        "courthouse": _("Court"),
        "day_centre": _("Day centre"),
        "embassy": _("Embassy"),
        "fire_station": _("Fire station"),
        "police": _("Police station"),
        "post_office": _("Post office"),
        "social_services": _("Social services"),
        "town_hall": _("Town hall"),
    },
    "transit": {
        "airport": _("Airport"),
        "bus_station": _("Bus stop or station"),
        "ferry_terminal": _("Ferry terminal"),
        "fuel_station": _("Petrol station"),
        "parking": _("Car park"),
        "subway_station": _("Metro station"),
        "taxi_stand": _("Taxi rank"),
        "train_station": _("Railway station"),
        "tram_stop": _("Tram stop"),
    },
}

# A visit here, or anywhere below, may be painful or tell of health or trouble, so a carer decides who sees it.
_SENSITIVE = frozenset(
    {"health", "cemetery", "funeral_home", "police", "courthouse", "lawyer", "social_services", "casino"}
)


@dataclass(frozen=True, slots=True)
class PlaceType:
    key: str
    label: "StrOrPromise"
    parent: str

    @property
    def is_leaf(self) -> bool:
        return self.key not in _TREE


PLACE_TYPES = {key: PlaceType(key, text, parent) for parent, members in _TREE.items() for key, text in members.items()}
BRANCHES = tuple(_TREE[""])
LEAVES = tuple(key for key, place_type in PLACE_TYPES.items() if place_type.is_leaf)


def label(key: str) -> str:
    return str(PLACE_TYPES[key].label) if key in PLACE_TYPES else ""


def children(key: str) -> tuple[str, ...]:
    return tuple(_TREE.get(key, ()))


@cache
def lineage(key: str) -> tuple[str, ...]:
    """The keys from the branch down to the type itself."""
    return (*lineage(PLACE_TYPES[key].parent), key) if key in PLACE_TYPES else ()


def subtree(key: str) -> tuple[str, ...]:
    """The type and every type below it."""
    return tuple(other for other in PLACE_TYPES if key in lineage(other))


def branch(key: str) -> str:
    return lineage(key)[0] if key in PLACE_TYPES else ""


def edge_distance(first: str, second: str) -> int:
    """The number of edges between two types: university to library 2, university to bus station 5."""
    return len(set(lineage(first)) ^ set(lineage(second)))


def is_sensitive(key: str) -> bool:
    return not _SENSITIVE.isdisjoint(lineage(key))


def choices() -> list[tuple["StrOrPromise", list[tuple[str, "StrOrPromise"]]]]:
    """Every type under its parent's heading, for a form's select."""
    return [
        (PLACE_TYPES[parent].label, [(parent, PLACE_TYPES[parent].label), *_leaves_of(parent)])
        for parent in _TREE
        if parent
    ]


def _leaves_of(parent: str) -> list[tuple[str, "StrOrPromise"]]:
    return [(key, text) for key, text in _TREE[parent].items() if key not in _TREE]
