"""The IRIs of the vocabulary and of the things described with it."""

VOCABULARY = "urn:rememberme:ontology#"
INDIVIDUALS = "urn:rememberme:diary#"

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def place_class_name(key: str) -> str:
    """`bus_station` is rm:BusStation; an unknown type is rm:Place."""
    return key.title().replace("_", "") or "Place"
