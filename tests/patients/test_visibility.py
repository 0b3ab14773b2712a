import pytest

from apps.archive.erasure import person_erase
from apps.events import edits
from apps.events.claims import Author, claim_add, claims_add
from apps.events.models import ClaimKind, Event
from apps.media.models import Media
from apps.patients.consent import consent_withdraw
from apps.patients.visibility import Audience, Role, visible
from tests.factories import by_carer, make_event, make_media_row, make_patient, make_person, make_place

EVERYONE = {Role.CARER, Role.FAMILY, Role.PERSON, Role.COMPANY}


def who_sees(row):
    rows = type(row).objects.filter(id=row.id)
    return {role for role in Role if visible(rows, Audience(row.patient, role)).exists()}


@pytest.fixture
def outing(patient):
    photo, friend, place = make_media_row(patient), make_person(patient), make_place(patient, "Park", "park")
    event = make_event(patient, place=place, media=[photo], confirmed=True, shared=True)
    claims_add(by=by_carer(patient), statements=edits.describe(event, people=[friend]))
    return {"event": event, "photo": photo, "friend": friend, "place": place}


def test_a_confirmed_shared_event_reaches_everyone_but_the_public(outing):
    assert [who_sees(row) for row in outing.values()] == [EVERYONE] * 4


@pytest.mark.parametrize("marked", ["event", "friend", "place"])
@pytest.mark.parametrize(("level", "seers"), [("never", {Role.CARER}), ("company", {Role.CARER, Role.COMPANY})])
def test_a_mark_hides_the_event_and_even_a_chosen_picture_of_it(patient, outing, marked, level, seers):
    claim_add(by=by_carer(patient), subject=outing["photo"], kind=ClaimKind.HAPPENED, yes=True)
    edits.visibility_set(by=by_carer(patient), subject=outing[marked], level=level)
    assert who_sees(outing[marked]) == who_sees(outing["event"]) == who_sees(outing["photo"]) == seers


def test_the_person_sees_only_what_is_confirmed_and_family_only_what_is_shared(patient):
    assert who_sees(make_event(patient)) == {Role.CARER}
    assert who_sees(make_event(patient, shared=True)) == {Role.CARER, Role.FAMILY}
    assert who_sees(make_event(patient, confirmed=True)) == EVERYONE - {Role.FAMILY}


def test_automatic_sharing_leaves_out_home_ongoing_and_loose_pictures(carer):
    patient = make_patient(carer=carer, auto_share=True)
    photo = make_media_row(patient)
    assert Role.FAMILY in who_sees(make_event(patient))
    assert who_sees(make_event(patient, detected_background=True)) == {Role.CARER}
    assert who_sees(make_event(patient, detected_ongoing=True, media=[photo], shared=True)) == {Role.CARER}
    assert who_sees(photo) == who_sees(make_media_row(patient)) == {Role.CARER}


def test_a_possible_clinic_waits_for_a_carer_whatever_relatives_say(carer):
    patient = make_patient(carer=carer, auto_share=True)
    event = make_event(patient, place=make_place(patient, guess_type="hospital"), confirmed=True)
    edits.place_name(by=Author(person=make_person(patient)), place=event.place, name="Café", place_type="cafe")
    assert who_sees(event) == {Role.CARER}
    edits.events_share(by=by_carer(patient), events=[event])
    assert who_sees(event) == EVERYONE


def test_a_hold_outlasts_earlier_sharing(outing):
    claim_add(by=Author(channel="system"), subject=outing["event"], kind=ClaimKind.HOLD, reason="route")
    assert who_sees(outing["event"]) == who_sees(outing["photo"]) == {Role.CARER}


def test_withdrawing_consent_hides_everything_from_family(patient, outing):
    consent_withdraw(patient=patient, purpose="family")
    assert [who_sees(row) for row in outing.values()] == [EVERYONE - {Role.FAMILY}] * 4


def test_a_relative_sees_their_own_picture_before_review(patient, relative):
    photo = make_media_row(patient, contributor=relative)
    assert list(visible(Media.objects.all(), Audience(patient, Role.FAMILY, relative))) == [photo]
    assert who_sees(photo) == {Role.CARER}


def test_no_audience_sees_another_patients_rows(outing):
    assert not visible(Event.objects.all(), Audience(make_patient("Other"), Role.CARER)).exists()


def test_sharing_an_unnamed_outing_does_not_share_the_clinic_that_it_turns_out_to_be(patient):
    event = make_event(patient, place=make_place(patient), confirmed=True, shared=True)
    edits.place_name(by=by_carer(patient), place=event.place, name="Oncology", place_type="clinic")
    assert who_sees(event) == {Role.CARER}
    edits.events_share(by=by_carer(patient), events=[event])
    edits.place_name(by=by_carer(patient), place=event.place, name="Oncology day unit", place_type="clinic")
    assert who_sees(event) == EVERYONE


def test_keeping_an_event_from_the_family_keeps_its_chosen_pictures_too(carer):
    patient = make_patient(carer=carer, auto_share=True)
    event = make_event(patient, media=[photo := make_media_row(patient)])
    claim_add(by=by_carer(patient), subject=photo, kind=ClaimKind.HAPPENED, yes=True)
    edits.events_share(by=by_carer(patient), events=[event], on=False)
    assert Role.FAMILY not in who_sees(photo)


def test_erasing_a_hidden_person_reveals_nothing(patient, outing):
    edits.visibility_set(by=by_carer(patient), subject=outing["friend"], level="never")
    outing["friend"].refresh_from_db()
    person_erase(person=outing["friend"])
    assert who_sees(outing["event"]) == who_sees(outing["photo"]) == {Role.CARER}


def test_one_audiences_answer_is_not_reused_for_the_next(carer, relative):
    photo, portrait = make_media_row(relative.patient, contributor=relative), make_media_row(relative.patient)
    other = make_patient("Other", carer=carer, auto_share=True)
    assert [Role.FAMILY in who_sees(make_event(one)) for one in (other, relative.patient)] == [True, False]
    relative.patient.photo_id = portrait.id
    for reader, seen in ((relative, {photo, portrait}), (make_person(relative.patient, "Rui"), {portrait})):
        assert set(visible(Media.objects.all(), Audience(relative.patient, Role.FAMILY, reader))) == seen
