from datetime import timedelta

import time_machine
from django.utils import timezone

from apps.core.dates import When
from apps.core.models import Job
from apps.events.claims import action_undo
from apps.events.edits import event_add, event_delete, events_share, place_name
from apps.events.models import Event
from apps.patients.models import Person
from apps.questions import gaps
from apps.questions.asking import asks_plan, asks_top_up, questions_for, subscription_set
from apps.questions.gaps import questions_make
from apps.questions.jobs import ask
from apps.questions.models import Ask, Preferences, Question
from apps.questions.states import askable, question_withdraw
from tests.factories import by_carer, make_event, make_media_row, make_patient, make_place
from tests.questions.diary import days_ago, fresh, invited, old_picture, outing, question_of, remade


def states(patient):
    questions_make(patient=patient)
    return sorted(Question.objects.filter(patient=patient).values_list("kind", "state"))


def test_questions_are_made_at_once_and_held_until_the_event_is_shared(patient):
    event = outing(patient, shared=False)
    assert states(patient) == [(kind, "held") for kind in ("happened", "photo", "where", "who")]
    events_share(by=by_carer(patient), events=[event])
    assert states(patient) == [(kind, "queued") for kind in ("happened", "photo", "where", "who")]


def test_automatic_sending_still_holds_what_may_be_sensitive(db):
    patient = make_patient(auto_share=True)
    clinic = outing(patient, place=make_place(patient, guess_type="hospital"), shared=False)
    lunch = outing(patient, days=3, shared=False)
    assert (question_of(clinic, "where").state, question_of(lunch, "where").state) == ("held", "queued")


def test_nobody_is_asked_for_a_photo_of_a_clinic_visit(patient):
    outing(patient, place=make_place(patient, guess_type="hospital"), shared=False)
    assert states(patient) == [(kind, "held") for kind in ("happened", "where", "who")]


def test_home_and_ongoing_events_are_not_asked_about(patient):
    outing(patient, detected_background=True)
    outing(patient, detected_ongoing=True)
    assert states(patient) == []


def test_one_question_serves_every_visit_to_a_place(patient):
    place = make_place(patient)
    shared = outing(patient, days=30, place=place)
    for days in (2, 9):
        outing(patient, days, place, shared=False)
    questions_make(patient=patient)
    assert Question.objects.get(kind="where").event == shared


def test_old_pictures_and_undated_memories_are_asked_about(patient):
    picture = old_picture(patient)
    memory, _ = event_add(by=by_carer(patient), patient=patient, when=When(), media=[make_media_row(patient, None)])
    make_media_row(patient)
    questions_make(patient=patient)
    assert sorted(picture.questions.values_list("kind", flat=True)) == ["pictured", "when"]
    assert sorted(memory.questions.values_list("kind", flat=True)) == ["when", "where", "who"]
    assert Question.objects.count() == 5


def test_a_question_follows_what_the_carer_does_in_the_diary(patient):
    event = outing(patient)
    invited(patient, "Maria")
    question_of(event, "where")
    asks_plan(patient=patient)
    naming = place_name(by=by_carer(patient), place=event.place, name="The club")
    assert remade(event, "where").state == "answered"
    action_undo(patient=patient, action_id=naming)
    assert remade(event, "where").state == "sent"
    event_delete(by=by_carer(patient), event=event)
    assert not askable(patient).exists()
    assert remade(event, "where").state == "withdrawn"


def test_a_withdrawn_question_is_not_made_again(patient):
    event = outing(patient)
    question_withdraw(question=question_of(event, "who"))
    assert remade(event, "who").state == "withdrawn"


def test_a_long_history_floods_nobody_and_the_rare_outing_comes_first(patient, monkeypatch):
    monkeypatch.setattr(gaps, "MOST_WAITING", 12)
    shop = make_place(patient, "The shop")
    for days in range(1, 20):
        make_event(patient, days_ago(days), place=shop, shared=True)
    rare, maria = outing(patient, days=6), invited(patient, "Maria")
    questions_make(patient=patient)
    assert Question.objects.count() == 12
    for _ in range(2):
        asks_plan(patient=patient)
        asks_top_up(person=maria)
    first, *others = [question.event for question in questions_for(maria)]
    assert (first, len({first, *others}), len(others)) == (rare, 3, 2)


def test_someone_who_turns_out_to_live_far_away_is_relieved_of_outings(patient):
    rui = invited(patient, "Rui")
    question_of(outing(patient, days=540), "where")
    asks_plan(patient=patient)
    assert len(questions_for(rui)) == 1
    rui.lives_nearby = False
    asks_top_up(person=rui)
    assert not Ask.objects.exists()


def test_recent_events_go_to_those_nearby_and_the_past_to_those_who_knew_it(patient):
    event, picture = outing(patient), old_picture(patient)
    invited(patient, "Maria")
    brother = invited(patient, "Rui", lives_nearby=False, known_since_year=1950)
    questions_make(patient=patient)
    asks_plan(patient=patient)
    assert {question.subject for question in questions_for(brother)} == {picture}
    assert Ask.objects.filter(question__event=event).exists()


def test_nobody_is_asked_who_has_died_or_unsubscribed_nor_in_memorial_mode(patient):
    question_of(outing(patient), "where")
    Person.objects.filter(id=invited(patient, "Late").id).update(has_died=True)
    subscription_set(person=invited(patient, "Tired"), on=False)
    asks_plan(patient=patient)
    invited(patient, "Maria")
    patient.memorial = True
    asks_plan(patient=patient)
    assert not Ask.objects.exists()


def test_budgets_renew_and_questions_expire(patient):
    maria = invited(patient, "Maria")
    Preferences.objects.create(patient=patient, person=maria, weekly_budget=1)
    first = question_of(outing(patient), "where")
    asks_plan(patient=patient)
    with time_machine.travel(timezone.now() + timedelta(days=29)):
        questions_make(patient=patient)
        asks_plan(patient=patient)
        assert (fresh(first).state, Ask.objects.count(), len(questions_for(maria))) == ("expired", 2, 1)


def test_a_clinic_nearby_is_never_offered_as_a_choice(patient):
    question = question_of(outing(patient), "where")
    assert [choice.label for choice in question.rules.choices(question)] == ["Café Central", "Jardim da Estrela"]


def test_the_pipeline_searches_again_only_when_a_gap_may_have_opened_or_closed(patient):
    stage, lunch = Job(patient_id=patient.id), outing(patient, shared=False)
    visit = outing(patient, days=1, detected_ongoing=True)
    assert ask(stage)
    Event.objects.filter(id=visit.id).update(end=timezone.now())
    assert not ask(stage)
    assert ask(Job(patient_id=patient.id, key="all"))

    Event.objects.filter(id=visit.id).update(is_ongoing=False)
    assert ask(stage) and visit.questions.exists()
    sharing = events_share(by=by_carer(patient), events=[lunch])
    assert ask(stage) and question_of(lunch, "who").state == "queued"
    action_undo(patient=patient, action_id=sharing)
    assert ask(stage) and question_of(lunch, "who").state == "held"
