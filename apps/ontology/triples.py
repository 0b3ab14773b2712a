"""Records as N-Triples, which owlready2 loads many times faster than it makes one object for each."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from urllib.parse import quote

from apps.ontology import names, place_types
from apps.ontology.records import EventRecord, MediaRecord, Records, RoutineRecord

_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
_OWL = "http://www.w3.org/2002/07/owl#"
_XSD = "http://www.w3.org/2001/XMLSchema#"
# XML, the format of the download, cannot hold these at all.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Value = str | bool | int | float | datetime | None


class _Iri(str):
    """Tells a link from text, which is always quoted."""


def week_number(day: date) -> int:
    """Counts Monday-to-Sunday weeks without a break at New Year."""
    return (day.toordinal() - 1) // 7


def individual_iri(record_id: object) -> str:
    return names.INDIVIDUALS + quote(str(record_id), safe="")


def document(records: Records) -> bytes:
    header = f"<{names.INDIVIDUALS.rstrip('#')}> {_TYPE} <{_OWL}Ontology> .\n"
    return "".join((header, *_lines(records))).encode()


def _lines(records: Records) -> Iterator[str]:
    for person in records.people:
        yield from _describe(person.id, "Person", hasName=person.name, kinship=person.kinship, trust=person.trust)
        yield from _media(person.id, person.media)
    for place in records.places:
        kind = names.place_class_name(place.type if place.type in place_types.PLACE_TYPES else "")
        yield from _describe(place.id, kind, hasName=place.name, latitude=place.lat, longitude=place.lon)
        yield from _media(place.id, place.media)
    for event in records.events:
        yield from _event(event)
    for routine in records.routines:
        yield from _routine(routine)


def _event(event: EventRecord) -> Iterator[str]:
    time_id = f"{event.id}-time" if event.begin else None
    yield from _describe(
        event.id,
        "Event",
        description=event.description,
        confirmed=event.confirmed,
        alone=event.alone,
        hasPlace=_link(event.place_id),
        hasPerson=[_link(person_id) for person_id in event.person_ids],
        hasTime=_link(time_id),
    )
    yield from _media(event.id, event.media)
    if event.begin and time_id:
        begin, exact = event.begin, not event.approximate
        last = event.end or begin
        one_year = exact or begin.year == last.year
        yield from _describe(
            time_id,
            "Interval",
            begin=begin,
            end=event.end,
            approximate=event.approximate,
            year=begin.year if one_year else None,
            hasMonth=_term(names.MONTHS[begin.month - 1])
            if exact or (one_year and begin.month == last.month)
            else None,
            week=week_number(begin) if exact else None,
            hasWeekday=_term(names.WEEKDAYS[begin.weekday()]) if exact else None,
            hour=begin.hour if exact else None,
        )


def _routine(routine: RoutineRecord) -> Iterator[str]:
    yield from _describe(
        routine.id,
        "Routine",
        hasName=routine.name,
        period=routine.period,
        confirmed=routine.confirmed,
        placeType=routine.place_type,
        hasPlace=_link(routine.place_id),
        hasPerson=[_link(person_id) for person_id in routine.person_ids],
        hasEvent=[_link(event_id) for event_id in routine.event_ids],
        isBefore=[_link(next_id) for next_id in routine.next_ids],
        hasTime=_link(f"{routine.id}-time"),
    )
    # No reasoner runs in the product, so the inverse is stated too.
    for next_id in routine.next_ids:
        yield from _describe(next_id, "Routine", isAfter=_link(routine.id))
    yield from _describe(
        f"{routine.id}-time",
        "Interval",
        hasWeekday=[_term(names.WEEKDAYS[weekday]) for weekday in routine.weekdays],
        hour=routine.start.hour if routine.start else None,
        minute=routine.start.minute if routine.start else None,
    )


def _media(holder_id: str, media: Sequence[MediaRecord]) -> Iterator[str]:
    for item in media:
        yield f"{_link(holder_id)} {_term('hasMedia')} {_link(item.id)} .\n"
        yield from _describe(item.id, item.kind.title(), description=item.description)


def _describe(record_id: str, kind: str, **properties: Value | Sequence[Value]) -> Iterator[str]:
    subject = _link(record_id)
    yield f"{subject} {_TYPE} <{_OWL}NamedIndividual> .\n{subject} {_TYPE} {_term(kind)} .\n"
    for name, values in properties.items():
        for value in values if isinstance(values, list) else (values,):
            if value is not None and value != "":
                yield f"{subject} <{names.VOCABULARY}{name}> {_object(value)} .\n"


def _link(record_id: str | None) -> _Iri | None:
    return _Iri(f"<{individual_iri(record_id)}>") if record_id else None


def _term(name: str) -> _Iri:
    return _Iri(f"<{names.VOCABULARY}{name}>")


def _object(value: object) -> str:
    match value:
        case _Iri():
            return value
        case bool():
            return f'"{str(value).lower()}"^^<{_XSD}boolean>'
        case int():
            return f'"{value}"^^<{_XSD}integer>'
        case float():
            return f'"{value:.7f}"^^<{_XSD}decimal>'
        case datetime():
            # One zone and one spelling, because owlready2 compares times as text.
            return f'"{value.astimezone(UTC).isoformat(timespec="milliseconds")}"^^<{_XSD}dateTime>'
    return f"{json.dumps(_NOT_XML.sub('', str(value)), ensure_ascii=False)}^^<{_XSD}string>"
