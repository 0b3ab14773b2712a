"""The OWL classes and properties, defined through owlready2."""

import io
import types
from datetime import datetime
from functools import cache
from typing import Any

from django.utils import translation
from owlready2 import AllDifferent, AllDisjoint, DataProperty, FunctionalProperty, ObjectProperty, Or, Thing, World

from apps.ontology import names, place_types

# Class -> parent.
_CLASSES = {
    **dict.fromkeys(("Event", "Person", "Place", "Time", "Media", "Routine"), "Thing"),
    **dict.fromkeys(("Interval", "Month", "Weekday"), "Time"),
    **dict.fromkeys(("Photo", "Audio", "Video", "Text"), "Media"),
    **{
        names.place_class_name(key): names.place_class_name(place_type.parent)
        for key, place_type in place_types.PLACE_TYPES.items()
    },
}

# Property -> the classes that have it, its range, and whether it has one value at most.
_PROPERTIES: dict[str, tuple[str, str | type, bool]] = {
    "hasPlace": ("Event Routine", "Place", True),
    "hasPerson": ("Event Routine", "Person", False),
    "hasTime": ("Event Routine", "Time", True),
    "hasMedia": ("Event Person Place Time", "Media", False),
    "hasMonth": ("Interval", "Month", True),
    "hasWeekday": ("Interval", "Weekday", False),
    "hasEvent": ("Routine", "Event", False),
    "isBefore": ("Routine", "Routine", False),
    "isAfter": ("Routine", "Routine", False),
    "hasName": ("Person Place Routine", str, True),
    "description": ("Event Media", str, True),
    "confirmed": ("Event Routine", bool, True),
    "alone": ("Event", bool, True),
    "begin": ("Interval", datetime, True),
    "end": ("Interval", datetime, True),
    "approximate": ("Interval", bool, True),
    "year": ("Interval", int, True),
    "week": ("Interval", int, True),
    "hour": ("Interval", int, True),
    "minute": ("Interval", int, True),
    "number": ("Month Weekday", int, True),
    "kinship": ("Person", str, True),
    "trust": ("Person", float, True),
    "latitude": ("Place", float, True),
    "longitude": ("Place", float, True),
    "period": ("Routine", str, True),
    "placeType": ("Routine", str, True),
}


@cache
def vocabulary_triples() -> bytes:
    """As N-Triples, which load several times faster than the classes are defined."""
    world, file = World(), io.BytesIO()
    ontology = world.get_ontology(names.VOCABULARY)
    with ontology:
        classes = _classes_define()
        _properties_define(classes)
        ontology.isAfter.inverse_property = ontology.isBefore
        for kind, members, first in (("Weekday", names.WEEKDAYS, 0), ("Month", names.MONTHS, 1)):
            AllDifferent([classes[kind](name, number=number) for number, name in enumerate(members, first)])
    ontology.save(file, format="ntriples")
    world.close()
    return file.getvalue()


def _classes_define() -> dict[str, Any]:
    classes: dict[str, Any] = {"Thing": Thing}
    for name, parent in _CLASSES.items():
        classes[name] = types.new_class(name, (classes[parent],))
    for parent in ("Thing", "Time", "Media", "Place"):
        AllDisjoint([classes[name] for name, its_parent in _CLASSES.items() if its_parent == parent])
    with translation.override(None):  # The vocabulary is the same document in every language.
        for key in place_types.PLACE_TYPES:
            classes[names.place_class_name(key)].label = [place_types.label(key)]
    return classes


def _properties_define(classes: dict[str, Any]) -> None:
    for name, (holders, value, single) in _PROPERTIES.items():
        kind = ObjectProperty if isinstance(value, str) else DataProperty
        defined: Any = types.new_class(name, (kind, FunctionalProperty) if single else (kind,))
        domain = [classes[holder] for holder in holders.split()]
        defined.domain = [Or(domain)] if len(domain) > 1 else domain
        defined.range = [classes[value] if isinstance(value, str) else value]
