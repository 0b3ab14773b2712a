from datetime import timedelta

from django.utils import timezone

from apps.patients.accounts import invitation_create
from apps.patients.links import relative_link_ensure, screen_link_create
from apps.patients.models import ApiToken, AuditEntry, Pause
from apps.patients.notices import notice_raise
from tests.factories import make_event, make_person, make_place


def plant(patient):
    carer = patient.carers.first()
    person = make_person(patient, "Planted Pia", relationship="niece")
    screen = screen_link_create(patient=patient, label="Kitchen")
    invitation = invitation_create(name="Invited", patients=[patient])
    long_ago = timezone.now() - timedelta(days=9000)
    Pause.objects.create(patient=patient, start=long_ago, end=long_ago + timedelta(hours=1))
    AuditEntry.objects.create(patient=patient, user=carer, actor=carer.name, changed=False, route="dashboard:overview")
    place = make_place(patient, "Planted Park", "park")
    return {
        "patient_id": patient.id,
        "person_id": person.id,
        "token": relative_link_ensure(person=person).token,
        "link_id": screen.id,
        "screen_token": screen.token,
        "invitation_id": invitation.id,
        "invitation_token": invitation.token,
        "api_token_id": ApiToken.objects.create(user=carer, label="planted").id,
        "user_id": carer.id,
        "purpose": "location",
        "notice_id": notice_raise(patient=patient, kind="quiet_phone", episode="planted", title="Quiet").id,
        "place_id": place.id,
        "event_id": make_event(patient, place=place, confirmed=True, shared=True).id,
    }
