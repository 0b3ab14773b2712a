from datetime import timedelta

import numpy as np
import time_machine
from django.urls import reverse
from django.utils import timezone

from apps.patients.consent import has_consent, may_keep
from apps.patients.notices import notice_raise
from tests.factories import make_patient

START = timezone.now().replace(microsecond=0)


def kept(patient, *hours):
    return may_keep(patient, START.timestamp() + 3600 * np.array(hours)).tolist()


def at(hours):
    return time_machine.travel(START + timedelta(hours=hours))


def test_nothing_is_kept_without_consent(db):
    assert kept(make_patient(consent_by=""), -1, 1) == [False, False]


def test_a_pause_holds_for_fixes_that_arrive_after_it(patient, as_carer):
    with at(0):
        as_carer.post(reverse("patients:pause", args=[patient.id]))
    with at(2):
        as_carer.post(reverse("patients:pause", args=[patient.id]), {"action": "resume"})
    assert kept(patient, -1, 0, 1, 3) == [True, False, False, True]


def test_the_time_without_consent_stays_unrecorded_once_it_returns(patient, as_carer):
    url = reverse("patients:consent_edit", args=[patient.id, "location"])
    with at(0):
        as_carer.post(url, {"action": "withdraw"})
        as_carer.post(reverse("patients:pause", args=[patient.id]), {"action": "resume"})
    assert may_keep(patient, np.array([START.timestamp() + 3600]), "family").all()
    assert not has_consent(patient, "location")
    with at(2):
        as_carer.post(url, {"decided_by": "Artur", "basis": "own", "review_on": "2099-01-01"})
    assert kept(patient, -1, 1, 3) == [True, False, True]


def test_admins_see_reviews_that_are_due(patient, admin, client):
    for days, is_due in ((1, False), (175, True)):
        with at(24 * days):
            client.force_login(admin)
            assert (b"Consent to review" in client.get(reverse("patients:admin_patients")).content) is is_due


def test_a_notice_is_raised_once_and_never_for_old_data(patient):
    news = {"patient": patient, "kind": "test", "title": "Hello"}
    assert notice_raise(episode="a", **news)
    assert notice_raise(episode="a", **news) is None
    assert notice_raise(episode="b", happened_at=START - timedelta(days=3), **news) is None
