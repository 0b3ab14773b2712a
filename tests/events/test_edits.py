from datetime import timedelta

import pytest

from apps.core.dates import when_parse
from apps.core.errors import AppError
from apps.events import edits
from apps.events.claims import Author, action_undo, claim_add, claims_review
from apps.events.models import ClaimKind, Event, Review
from apps.patients.visibility import Audience, Role, visible
from tests.factories import (
    NOON,
    by_carer,
    event_rename,
    make_event,
    make_media_row,
    make_patient,
    make_person,
    make_place,
)


def diary(patient):
    return [
        (e.start, e.end, e.title, e.place_id, e.is_confirmed, set(e.people.all()), set(e.media.all()))
        for e in Event.objects.filter(patient=patient).listed().order_by("start")
    ]


def test_a_typed_place_goes_with_the_last_edit_that_used_it(patient):
    by = by_carer(patient)
    pier = edits.place_ensure(by=by, patient=patient, name="The peir")
    uses = [edits.event_add(by=by, patient=patient, when=when_parse("1968"), place=pier)[1] for _ in range(2)]
    for action_id, name in zip(uses, ("The peir", ""), strict=True):
        action_undo(patient=patient, action_id=action_id)
        pier.refresh_from_db()
        assert pier.name == name


EDITS = {
    "confirm": lambda by, a, b: edits.events_confirm(by=by, events=[a, b]),
    "rename": lambda by, a, b: event_rename(by=by, event=a, title="Lunch"),
    "delete": lambda by, a, b: edits.event_delete(by=by, event=a),
    "merge": lambda by, a, b: edits.events_merge(by=by, events=[a, b]),
    "split": lambda by, a, b: edits.event_split(by=by, event=a, at=NOON + timedelta(minutes=20))[1],
    "add": lambda by, a, b: edits.event_add(by=by, patient=a.patient, when=when_parse("summer 1968"))[1],
    "merge places": lambda by, a, b: edits.places_merge(by=by, kept=a.place, other=b.place),
}


@pytest.mark.parametrize("edit", EDITS)
def test_every_edit_changes_the_diary_and_undo_restores_it(patient, edit):
    photo = make_media_row(patient, NOON + timedelta(minutes=30))
    first = make_event(patient, place=make_place(patient), media=[photo])
    second = make_event(patient, NOON + timedelta(hours=2), place=make_place(patient))
    before = diary(patient)
    action_id = EDITS[edit](by_carer(patient), first, second)
    assert diary(patient) != before
    action_undo(patient=patient, action_id=action_id)
    assert diary(patient) == before


def test_split_gives_each_part_its_own_pictures(patient):
    early, late = (make_media_row(patient, NOON + timedelta(minutes=minutes)) for minutes in (5, 50))
    event = make_event(patient, media=[early, late])
    later, _ = edits.event_split(by=by_carer(patient), event=event, at=NOON + timedelta(minutes=30))
    assert (list(event.media.all()), list(later.media.all())) == ([early], [late])
    with pytest.raises(AppError, match="between"):
        edits.event_split(by=by_carer(patient), event=later, at=NOON)


def test_merging_keeps_the_stricter_visibility(patient):
    first, second = make_event(patient), make_event(patient, NOON + timedelta(hours=2))
    edits.visibility_set(by=by_carer(patient), subject=second, level="never")
    edits.events_merge(by=by_carer(patient), events=[first, second])
    first.refresh_from_db()
    assert (first.visibility, first.end) == ("never", second.end)


def test_a_carer_outranks_a_later_relative(patient, relative):
    event = make_event(patient)
    event_rename(by=by_carer(patient), event=event, title="Lunch")
    event_rename(by=Author(person=relative), event=event, title="Dinner")
    event.refresh_from_db()
    assert event.title == "Lunch"


def test_an_answer_counts_only_once_accepted_and_then_confirms(patient, relative):
    event = make_event(patient)
    author = Author(person=relative, review=Review.PENDING)
    claim_add(by=author, subject=event, kind=ClaimKind.PERSON, **edits.member(relative))
    assert not event.people.exists()
    claims_review(claims=event.claims.all(), review=Review.ACCEPTED)
    event.refresh_from_db()
    assert (list(event.people.all()), event.is_confirmed) == ([relative], True)


def test_naming_a_place_confirms_its_confident_visits_only(patient):
    place = make_place(patient)
    sure, unsure = make_event(patient, place=place, confidence=0.95), make_event(patient, place=place)
    edits.place_name(by=by_carer(patient), place=place, name="Café Central", place_type="cafe")
    assert list(Event.objects.filter(is_confirmed=True)) == [sure]
    assert Event.objects.get(id=unsure.id).place.name == "Café Central"


def test_a_claim_cannot_attach_another_patients_person(patient):
    event, stranger = make_event(patient), make_person(make_patient("Other"))
    claim_add(by=by_carer(patient), subject=event, kind=ClaimKind.PERSON, **edits.member(stranger))
    assert not event.people.exists()


def test_a_relative_can_date_what_a_carer_left_undated(patient, relative):
    event, _ = edits.event_add(by=by_carer(patient), patient=patient, when=when_parse(""))
    claim_add(by=Author(person=relative), subject=event, kind=ClaimKind.TIME, **when_parse("1969").to_json())
    event.refresh_from_db()
    assert event.when.text("UTC") == "1969"


def test_merging_shares_no_unshared_part_and_swallows_nothing_between(patient):
    first, middle, last = (make_event(patient, NOON + timedelta(hours=hours), shared=not hours) for hours in (0, 2, 4))
    with pytest.raises(AppError, match="between"):
        edits.events_merge(by=by_carer(patient), events=[first, last])
    edits.events_merge(by=by_carer(patient), events=[first, middle])
    first.refresh_from_db()
    assert first.share is None


@pytest.mark.parametrize("private_first", [True, False])
@pytest.mark.parametrize("why", ["clinic", "lost", "kept back"])
def test_merging_with_a_shared_event_releases_nothing_until_the_whole_is_shared(patient, why, private_first):
    patient.auto_share = True
    by, family = by_carer(patient), Audience(patient, Role.FAMILY)
    private = make_event(patient, place=make_place(patient, guess_type="hospital" if why == "clinic" else ""))
    if why == "lost":
        claim_add(by=Author(), subject=private, kind=ClaimKind.HOLD, reason="off_route")
    if why == "kept back":
        edits.events_share(by=by, events=[private], on=False)
    shared = make_event(patient, NOON + timedelta(hours=2), shared=True)
    events = [private, shared] if private_first else [shared, private]
    edits.events_merge(by=by, events=events)
    assert not visible(Event.objects.all(), family).exists()
    edits.events_share(by=by, events=events[:1])
    assert list(visible(Event.objects.all(), family)) == events[:1]
