"""Plants what must not be shown, in every way that there is, and looks for it on every surface."""

import re
from datetime import time

import pytest
from django.urls import reverse

from apps.core.dates import When
from apps.events.claims import Author, claim_add, claims_add
from apps.events.edits import describe, event_delete
from apps.events.models import ClaimKind
from apps.ingestion.models import Calendar, Plan
from apps.media.copies import copy_bytes
from apps.patients.visibility import Audience, Role
from apps.reminiscence.activities import activity_plan
from apps.reminiscence.choices import choices_for
from apps.reminiscence.models import Memory, Reminder, ShownCalendar, Step
from apps.reminiscence.telling import local_today
from apps.routines.models import Routine
from tests.factories import by_carer, make_person, make_place
from tests.reminiscence.album import alone, days_ago, hide, pdf_of, picture, remember, tell, together, url, words_of


class Planted:
    """Each word is Secret and a number; `pictures` holds the photos that go with them."""

    def __init__(self, patient, level):
        self.patient, self.pictures, self.by = patient, [], by_carer(patient)
        patient.auto_share = True
        patient.save()
        person = make_person(
            patient, "Secret1", relationship="Secret2", photo_id=self.photo().id, birthday=local_today(patient)
        )
        place = make_place(patient, "Secret3", "cafe")
        self.shown = self.memory("Shown", picture(patient))
        hidden = [person, place, self.memory("Secret4", self.photo()), self.photo()]
        claims_add(by=self.by, statements=describe(self.shown, media=[hidden[-1]]))
        self.memory("Secret5", self.photo(), people=[person])
        self.memory("Secret6", self.photo(), place=place)
        tagged = self.photo()
        claims_add(by=self.by, statements=[*describe(tagged, people=[person]), *describe(self.shown, media=[tagged])])
        tell(self.shown, person, "Secret7")
        tell(self.shown, make_person(patient, "Rui"), "I went there with secret1 once")
        self.memory("Lunch with Secret1")
        self.plans(person, place, hidden[-1])
        for subject in hidden:
            hide(subject, level)

    def photo(self):
        self.pictures.append(picture(self.patient))
        return self.pictures[-1]

    def memory(self, title, *media, **details):
        start = days_ago(self.patient, 1)
        event = remember(self.patient, title, When(start, start, "time"), "family", list(media), **details)
        Memory.objects.filter(event=event).update(favourite=True)
        return event

    def plans(self, person, place, photo):
        own, today, soon = {"patient": self.patient}, local_today(self.patient), days_ago(self.patient, -1)
        activity_plan(
            residents=[self.patient], kind="visit", title="Secret8", day=today, weekly=True, visitor=person.name
        )
        activity_plan(
            residents=[self.patient], kind="outing", title="Secret9", day=today, weekly=True, place_name=place.name
        )
        Reminder.objects.create(**own, text="Secret10", start=time(9), sender=person)
        routine = Routine.objects.create(
            **own, place=place, verdict="confirmed", weekdays=list(range(7)), minute=600, first_day=today
        )
        Reminder.objects.create(**own, text="Secret11", trigger="before_outing", routine=routine)
        reminder = Reminder.objects.create(**own, text="Tea", start=time(9))
        Step.objects.create(**own, reminder=reminder, position=0, text="Sit down", picture=photo)
        calendar = Calendar.objects.create(**own, name="Shown")
        ShownCalendar.objects.create(**own, calendar=calendar)
        Plan.objects.create(**own, calendar=calendar, key="a", start=soon, end=soon, title="Walk with Secret1")

    def awaiting_a_carer(self):
        self.memory("Secret12", self.photo(), place=make_place(self.patient, "Secret13", "clinic"))
        event_delete(by=self.by, event=self.memory("Secret14", self.photo()))
        stranger = Author(person=make_person(self.patient, "Secret15", is_listed=False), review="pending")
        claim_add(by=stranger, subject=self.shown, kind=ClaimKind.STORY, text="Secret16")
        soon, private = days_ago(self.patient, -1), Calendar.objects.create(patient=self.patient, name="Private")
        Plan.objects.create(patient=self.patient, calendar=private, key="b", start=soon, end=soon, title="Secret17")

    def found_in(self, text):
        ids = [str(one.id) for one in self.pictures if str(one.id) in text]
        return {*re.findall(r"secret\d+", text.lower()), *ids}


def choices(patient):
    return [
        one.key
        for one in choices_for(Audience(patient, Role.COMPANY), most_people=9, most_places=9)
        if one.kind != "theme"
    ]


@pytest.mark.parametrize("level", ["never", "company"])
def test_nothing_hidden_reaches_a_screen_or_paper(patient, as_screen, as_carer, level):
    planted = Planted(patient, level)
    planted.awaiting_a_carer()
    pages = [as_screen.get(url("screen_home"), {"page": page}) for page in range(3)]
    pages += [as_screen.get(url(name)) for name in ("screen_today", "screen_phone")]
    pages += [alone(as_screen, choice) for choice in choices(patient)]
    papers = [("book_pdf", {}), ("profile_pdf", {}), ("newsletter_pdf", {}), ("newsletter_pdf", {"for": "family"})]
    pdfs = [as_carer.get(url(name, patient), query) for name, query in papers]
    text = " ".join([*(page.content.decode() for page in pages), *(words_of(pdf_of(pdf)) for pdf in pdfs)])
    assert "Shown" in text
    assert planted.found_in(text) == set()
    assert copy_bytes(planted.shown.media.exclude(id__in=[one.id for one in planted.pictures]).get()) in pdfs[0].content
    for photo in planted.pictures:
        assert as_screen.get(reverse("media:screen_file", args=[photo.id, "large"])).status_code == 404
        assert not any(copy_bytes(photo) in pdf.content for pdf in pdfs)


def test_the_same_things_do_show_when_they_are_not_hidden(patient, as_screen):
    planted = Planted(patient, "show")
    text = alone(as_screen, "story").content.decode() + as_screen.get(url("screen_today")).content.decode()
    assert planted.found_in(text) >= {f"secret{number}" for number in range(1, 12)}


@pytest.mark.parametrize(("level", "status"), [("never", 404), ("company", 200)])
def test_with_company_only_never_is_left_out(patient, as_carer, level, status):
    planted = Planted(patient, level)
    assert bool(planted.found_in(together(as_carer, patient, "story").content.decode())) == (level == "company")
    assert {as_carer.get(url("file", patient, photo, "thumb")).status_code for photo in planted.pictures} == {status}
