import pytest

from apps.core.dates import When
from apps.core.errors import AppError
from apps.events.claims import action_undo
from apps.events.edits import place_name
from apps.events.models import Claim, Event
from apps.friendsourcing import offers
from apps.friendsourcing.answers import Source, answer_give, answers_withdraw
from apps.friendsourcing.models import Answer, Comment
from apps.friendsourcing.parting import contributor_forget
from apps.friendsourcing.reviews import answer_decide, comment_adopt, diary_edits_follow, stranger_identify
from apps.friendsourcing.selectors import family_overview
from apps.friendsourcing.uploads import upload_store
from apps.media.models import Media
from apps.patients.models import Person
from apps.patients.visibility import Audience, Role, visible
from apps.questions.asking import asks_plan, questions_for
from apps.questions.kinds import Reply
from apps.questions.scenes import with_scenes
from tests.factories import by_carer, make_event, make_person, make_place
from tests.media.samples import photo
from tests.questions.diary import days_ago, fresh, invited, old_picture, outing, question_of, remade


@pytest.fixture
def event(patient):
    return outing(patient)


@pytest.fixture
def where(event):
    return question_of(event, "where")


def say(question, author, text, **source):
    reply = Reply(text=text, is_literal=True)
    return answer_give(question=question, author=author, reply=reply, source=Source(**source)).answers[0]


def on_screen(model, patient):
    return list(visible(model.objects.all(), Audience(patient, Role.PERSON)))


def test_an_answer_becomes_a_claim_with_its_author_and_closes_the_question(event, where, relative):
    say(where, relative, "cafe central")
    event = fresh(event)
    assert (event.place.name, event.place.type, event.is_confirmed) == ("Café Central", "cafe", True)
    assert Claim.objects.get(kind="name").author == relative
    assert remade(event, "where").state == "answered"


def test_a_conflict_goes_to_the_carer_and_her_choice_moves_trust(patient, event, where, relative):
    rui = make_person(patient, "Rui")
    say(where, relative, "Café Central")
    second = say(where, rui, "The library")
    assert (fresh(event).place.name, fresh(where).in_conflict, family_overview(patient).waiting) == ("", True, 1)
    answer_decide(answer=second, accept=True)
    assert (fresh(event).place.name, fresh(where).state) == ("The library", "answered")
    assert fresh(relative).trust < 0.6 < 0.7 < fresh(rui).trust
    answer_decide(answer=Answer.objects.get(author=relative), accept=True)
    assert fresh(event).place.name == "Café Central"
    assert fresh(rui).trust < fresh(relative).trust


def test_agreement_outvotes_and_one_person_on_two_channels_counts_once(patient, event, where, relative):
    say(where, make_person(patient, "Rui"), "The library")
    say(where, relative, "Café Central")
    say(where, relative, "cafe centrall", channel="telegram", ref="1")
    assert fresh(where).in_conflict
    say(where, make_person(patient, "Ana"), "Central")
    assert fresh(where).state == "answered"
    assert Answer.objects.get(author__name="Rui").review == "rejected"


def test_a_doubted_voice_waits_for_a_second(patient, event, where):
    first = say(where, make_person(patient, "Rui", trust=0.4), "Café Central")
    assert (first.wait, fresh(event).place.name) == ("doubted", "")
    say(where, make_person(patient, "Ana"), "Café Central")
    assert (fresh(first).review, fresh(event).place.name) == ("accepted", "Café Central")


def test_taking_an_answer_back_reopens_the_question(event, where, relative):
    answers_withdraw(answers=[say(where, relative, "Café Central")])
    assert (fresh(event).place.name, fresh(event).is_confirmed, fresh(where).state) == ("", False, "sent")


def test_a_carers_correction_or_undo_in_the_diary_overrules(patient, event, where, relative):
    say(where, relative, "Café Central")
    correction = place_name(by=by_carer(patient), place=event.place, name="The library")
    diary_edits_follow(patient=patient)
    assert fresh(relative).trust < 0.6
    action_undo(patient=patient, action_id=correction)
    diary_edits_follow(patient=patient)
    assert (fresh(relative).trust, fresh(event).place.name) == (pytest.approx(0.7), "Café Central")
    action_undo(patient=patient, action_id=Answer.objects.get().action_id)
    diary_edits_follow(patient=patient)
    assert fresh(where).state == "sent"


def test_losing_trust_does_not_unsettle_what_nobody_disputes(patient, event, where, relative):
    who = question_of(event, "who")
    say(who, relative, "Maria")
    answer_decide(answer=say(where, relative, "Café Central"), accept=False)
    answer_give(question=who, author=relative, reply=Reply(text="maria"))
    assert list(fresh(event).people.all()) == [relative]


def test_a_strangers_words_and_pictures_wait_until_they_are_known(patient, event, relative):
    stranger, question = make_person(patient, "mary_77", is_listed=False), question_of(event, "photo")
    picture = upload_store(patient=patient, file=photo(), name="a.jpg", contributor=stranger)
    answer_give(question=question, author=stranger, reply=Reply(media=[picture]))
    assert (on_screen(Event, patient), on_screen(Media, patient), fresh(picture).is_held) == ([], [], True)
    stranger_identify(stranger=stranger, known=relative)
    assert on_screen(Media, patient) == [picture]
    assert Claim.objects.standing().get(kind="media").author == fresh(picture).contributor == relative


def test_who_takes_known_people_and_someone_new(patient, event, relative):
    joao = make_person(patient, "João Costa")
    answer = say(question_of(event, "who"), relative, "me, joao and Dona Rosa")
    rosa = Person.objects.get(name="Dona Rosa")
    assert (set(fresh(event).people.all()), rosa.is_listed, answer.wait) == (
        {relative, joao, rosa},
        False,
        "new_person",
    )
    answer_decide(answer=answer, accept=True)
    assert fresh(rosa).is_listed


def test_alone_closes_the_question_for_good(event, relative):
    answer_give(question=question_of(event, "who"), author=relative, reply=Reply(picked=["alone"]))
    assert remade(event, "who").state == "answered"


def test_no_removes_an_event_only_once_a_carer_agrees(event, relative):
    answer = say(question_of(event, "happened"), relative, "no")
    assert fresh(event).state == "active"
    answer_decide(answer=answer, accept=True)
    assert fresh(event).state == "deleted"


def test_the_more_exact_of_two_dates_that_agree_is_kept(patient, relative):
    picture = old_picture(patient)
    when = question_of(picture, "when")
    say(when, relative, "summer 1968")
    say(when, make_person(patient, "Rui"), "the 1960s")
    assert fresh(picture).when.text(patient.timezone) == "summer 1968"
    with pytest.raises(AppError, match="not a date"):
        say(when, relative, "long ago")
    assert Answer.objects.standing().count() == 2


def test_an_outing_with_no_position_can_be_put_at_a_known_place(patient, relative):
    club, event = make_place(patient, "The Club"), make_event(patient, days_ago(2), shared=True)
    say(question_of(event, "where"), relative, "the club")
    assert fresh(event).place == club


def test_chat_that_matches_nothing_is_a_comment_that_the_carer_can_use(event, where, relative):
    heard = answer_give(question=where, author=relative, reply=Reply(text="that was the new bakery I think"))
    assert (heard.answers, fresh(where).is_open) == ([], True)
    comment_adopt(comment=heard.comment, text="The new bakery")
    assert (fresh(event).place.name, Comment.objects.count()) == ("The new bakery", 0)


def test_an_untested_voice_gets_a_second_opinion_a_day_later(patient, where, relative, time_machine):
    say(where, relative, "Café Central")
    rui = invited(patient, "Rui")
    time_machine.move_to(days_ago(-2))
    asks_plan(patient=patient)
    shown = dict(with_scenes(questions_for(rui), Audience(patient, Role.FAMILY)))
    assert "Café" not in shown[where].caption


def test_a_typed_clinic_waits_for_a_carer(patient, event, relative):
    say(
        question_of(make_event(patient, days_ago(3), place=make_place(patient), shared=True), "where"),
        relative,
        "Hospital da Luz",
    )
    assert on_screen(Event, patient) == []


def test_forgetting_a_contributor_reopens_their_questions_and_drops_their_name(patient, event, where, relative):
    say(where, relative, "Café Central")
    named = say(question_of(event, "who"), make_person(patient, "Rui"), "Maria and me")
    contributor_forget(person=relative)
    assert (fresh(where).state, fresh(named).summary) == ("sent", "Rui")


def test_offers_reach_the_person_only_when_a_carer_accepts(patient, relative):
    pictures = [
        upload_store(patient=patient, file=photo(colour=(n, 0, 0)), name="a", contributor=relative) for n in (0, 99)
    ]
    made = [
        offers.memory_offer(patient=patient, author=relative, title="The ferry", when=When(), media=pictures[:1]),
        offers.pictures_offer(patient=patient, author=relative, media=pictures[1:]),
        offers.link_offer(author=relative, url="https://example.org/song"),
    ]
    assert on_screen(Event, patient) == on_screen(Media, patient) == []
    for answer in made:
        answer_decide(answer=answer, accept=True)
    assert ([one.title for one in on_screen(Event, patient)], set(on_screen(Media, patient))) == (
        ["The ferry"],
        {*pictures},
    )
    assert Claim.objects.standing().get(kind="story").value["url"] == "https://example.org/song"
    with pytest.raises(AppError, match="web address"):
        offers.link_offer(author=relative, url="javascript:alert(1)")


def test_a_guess_from_far_away_reaches_the_screen_only_with_a_second_voice(patient, event, where, relative):
    brother = make_person(patient, "Rui", lives_nearby=False)
    guess = say(where, brother, "Café Central")
    assert (guess.wait, fresh(event).place.name, on_screen(Event, patient)) == ("doubted", "", [])
    assert say(question_of(old_picture(patient), "when"), brother, "1968").review == "accepted"
    say(where, relative, "Café Central")
    assert (fresh(guess).review, on_screen(Event, patient)) == ("accepted", [event])


def test_someone_from_far_away_who_was_there_is_believed(patient, event, where):
    brother = make_person(patient, "Rui", lives_nearby=False)
    assert say(question_of(event, "who"), brother, "me").review == "accepted"
    assert say(where, brother, "Café Central").review == "accepted"


@pytest.mark.parametrize("typed", ["Maybe the market", "O mercado?", "Dr Silva's", "Fisioterapia"])
def test_a_hedged_or_medical_name_stays_off_the_screen(patient, event, where, relative, typed):
    say(where, relative, typed)
    assert on_screen(Event, patient) == []
