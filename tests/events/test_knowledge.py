from apps.events.claims import claims_add
from apps.events.edits import describe
from apps.events.knowledge import records_of
from apps.events.models import Event
from tests.factories import by_carer, make_event, make_media_row, make_person, make_place


def test_records_hold_what_is_known_and_no_guess(patient, relative):
    photo = make_media_row(patient)
    event = make_event(patient, place=make_place(patient, guess_name="Perhaps a bar", guess_type="bar"), media=[photo])
    claims_add(by=by_carer(patient), statements=describe(event, people=[relative], story="We sang."))
    make_event(patient, place=make_place(patient, "Elsewhere"))
    make_person(patient, "Not there")

    records = records_of(Event.objects.filter(id=event.id))

    [record] = records.events
    assert (record.begin.hour, record.person_ids) == (12, [str(relative.id)])
    assert [(one.kind, one.description) for one in record.media] == [("text", "We sang."), ("photo", "")]
    assert [(place.id, place.name, place.type) for place in records.places] == [(record.place_id, "", "")]
    assert [(person.name, person.kinship) for person in records.people] == [("Maria", "daughter")]
