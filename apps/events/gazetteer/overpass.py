"""Asks Overpass for one whole grid cell, so that it never learns which place inside it was visited."""

from typing import Any

from django.conf import settings

from apps.events.gazetteer.features import Cell, Feature, Line
from apps.events.gazetteer.tags import TYPES_BY_TAG
from apps.events.gazetteer.web import LookupFailed, fetch_json


def cell_query(cell: Cell) -> str:
    south, west, north, east = cell.bounds
    box = f"{south:.4f},{west:.4f},{north:.4f},{east:.4f}"
    tests = [f"[{key}]" if "*" in types else f'[{key}~"^({"|".join(types)})"]' for key, types in TYPES_BY_TAG.items()]
    inside = "".join(f"nwr({box})[name]{test};" for test in tests)
    # A park larger than the cell may have no edge inside it.
    around = f"is_in({(south + north) / 2:.4f},{(west + east) / 2:.4f})->.around;"
    return f"[out:json][timeout:40];{around}({inside}wr(pivot.around)[name][leisure=park];);out geom;"


def features_in(cell: Cell) -> list[Feature]:
    reply = fetch_json(settings.OVERPASS_URL, form={"data": cell_query(cell)})
    try:
        found = [
            Feature.from_osm(f"{element['type']}/{element['id']}", element.get("tags", {}), _lines(element))
            for element in reply["elements"]
        ]
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise LookupFailed("the reply had an unknown shape") from error
    return [feature for feature in found if feature]


def _lines(element: dict[str, Any]) -> list[Line]:
    if "lat" in element:
        return [[(element["lat"], element["lon"])]]
    ways = [member for member in element.get("members", [element]) if "geometry" in member]
    return [[(point["lat"], point["lon"]) for point in way["geometry"] if point] for way in ways]
