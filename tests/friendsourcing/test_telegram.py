from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse

from apps.core.models import Job
from apps.events.models import Claim
from apps.friendsourcing import listening
from apps.friendsourcing.channels.telegram_pairing import pairing_change
from apps.friendsourcing.listening import Listener
from apps.friendsourcing.models import Account, Answer, Channel, Chat, Comment, Message
from apps.friendsourcing.queueing import message_queue
from apps.patients.links import link_revoke
from apps.patients.models import Notice, Person
from apps.patients.notices import notice_raise
from apps.questions.states import question_withdraw
from tests.factories import make_person
from tests.friendsourcing.fakes.telegram import GROUP, TOKEN, refusal
from tests.media.samples import photo, recording
from tests.questions.diary import fresh, outing, question_of

MARIA, OTHER = {"id": 11, "first_name": "Mary"}, {"id": 12, "first_name": "Maria"}


@pytest.fixture
def hear(bot):
    listener = Listener()
    return lambda: listener.poll(wait_s=0)


@pytest.fixture
def pair(bot, hear):
    def run(chat_id, **owner):
        pairing_change("pair", **{"patient": None, "person": None, "user": None, **owner})
        bot.say(MARIA, f"/start@diary_bot {Chat.objects.get(chat_id=None).pairing_code}", chat=chat_id)
        hear()
        bot.sent.clear()
        return Chat.objects.filter(chat_id=chat_id).first()

    return run


@pytest.fixture
def group(patient, relative, pair):
    Account.objects.create(patient=patient, channel="telegram", external_id="11", person=relative)
    return pair(GROUP, patient=patient)


@pytest.fixture
def event(patient):
    return outing(patient)


@pytest.fixture
def post(patient, event, group, bot, work):
    def run(kind):
        question = question_of(event, kind)
        message_queue(
            "telegram", "question", f"{group.id}:{question.id}", patient=patient, chat=group, question=question
        )
        Job.objects.exclude(kind="friendsourcing.flush").delete()
        work()
        return bot.sent[-1] if bot.sent else None

    return run


def test_round_trip_by_button_and_a_replay_counts_once(event, group, relative, bot, work, hear):
    work("questions.ask")
    work("questions.ask")
    (asked,) = bot.sent
    assert list(asked["buttons"]) == ["Café Central", "Jardim da Estrela", "I don’t know"]
    bot.press(MARIA, asked, "Jardim da Estrela")
    bot.press(MARIA, asked, "Café Central")
    replay = list(bot.pending)
    hear()
    bot.pending = [{**update} for update in replay]
    Channel.objects.update(listener_until=fresh(event).start)
    Listener().poll(wait_s=0)
    assert (fresh(event).place.name, Answer.objects.count(), len(bot.acknowledged)) == ("Café Central", 2, 2)
    assert Claim.objects.standing().get(kind="name").author == relative


def test_typed_replies_edits_and_threads(event, post, bot, hear):
    reply = bot.say(MARIA, "it was the cafe centarl", reply_to=post("where"))
    hear()
    assert fresh(event).place.name == "Café Central"
    bot.edit(reply, "2")
    bot.say(MARIA, "and it rained all day", reply_to=reply)
    bot.say(MARIA, "who is cooking on Sunday?")
    hear()
    assert fresh(event).place.name == "Jardim da Estrela"
    assert [comment.text for comment in Comment.objects.all()] == ["and it rained all day"]


def test_a_new_name_counts_once_its_own_author_confirms_it(event, post, bot, hear):
    bot.say(MARIA, "The bakery", reply_to=post("where"))
    hear()
    for user, name in [(OTHER, ""), (MARIA, "The bakery")]:
        bot.press(user, bot.sent[-1], "Yes: The bakery")
        hear()
        assert fresh(event).place.name == name
    assert not Comment.objects.exists()


def test_an_album_and_a_voice_note_enrich_the_event(event, post, bot, hear):
    asked = post("photo")
    bot.say(MARIA, reply_to=asked, photo=photo().read(), media_group_id="g")
    bot.say(MARIA, photo=photo(colour=(9, 99, 9)).read(), media_group_id="g")
    bot.say(MARIA, reply_to=asked, voice=recording("ogg", video=None, audio="libopus").read())
    bot.say(MARIA, reply_to=asked, photo=b"not a picture")
    bot.fail("getFile", refusal(500, "Internal Server Error"))
    for _ in range(2):
        hear()
    assert sorted(event.media.values_list("kind", flat=True)) == ["audio", "photo", "photo"]
    assert event.claims.standing().filter(kind="story").count() == 1


def test_names_add_up_and_a_second_press_takes_one_back(patient, event, post, bot, hear):
    rui = make_person(patient, "Rui")
    asked = post("who")
    for name in ("Maria", "Rui", "Maria"):
        bot.press(MARIA, asked, name)
    hear()
    assert list(event.people.all()) == [rui]


def test_only_the_paired_chat_is_heard_and_a_borrowed_name_earns_no_trust(event, post, bot, hear):
    asked = post("where")
    bot.press(MARIA, {**asked, "chat": {"id": -5}}, "Café Central")
    bot.say(MARIA, "1", chat=-5, reply_to=asked)
    bot.say(MARIA, "/start wrong-code", chat=11)
    for data in ("nonsense", asked["buttons"]["Café Central"][:-1] + "99"):
        bot.press(MARIA, asked, data=data)
    bot.push(message={"chat": None})
    hear()
    assert (Answer.objects.count(), len(bot.sent)) == (0, 1)
    bot.press(OTHER, asked, "Café Central")
    bot.say(MARIA, "1", reply_to=asked, sender_chat={"id": GROUP})
    hear()
    assert ([answer.wait for answer in Answer.objects.all()], fresh(event).place.name) == (["stranger"] * 2, "")
    assert Person.objects.filter(name="Maria", is_listed=False).count() == 1


def test_a_lost_reply_or_a_crash_never_posts_twice(post, bot, work, afternoon):
    bot.fail("sendMessage", acts=True)
    post("where")
    post("who")
    Message.objects.filter(state="sent").update(state="sending")
    afternoon.shift(timedelta(minutes=10))
    work("friendsourcing.flush", "friendsourcing.tidy")
    assert (len(bot.sent), set(Message.objects.values_list("state", flat=True))) == (2, {"unsure"})
    assert Notice.objects.get().title == "A question may not have reached the family"


def test_a_pause_is_waited_out_and_a_moved_group_is_followed(group, post, bot, work, afternoon):
    bot.fail("sendMessage", refusal(429, "Too Many Requests", retry_after=30))
    bot.moved[GROUP] = GROUP - 1
    assert post("where") is None
    work("friendsourcing.flush")
    assert bot.sent == []
    afternoon.shift(31)
    work("friendsourcing.flush")
    assert [one["chat"]["id"] for one in bot.sent] == [fresh(group).chat_id] == [GROUP - 1]


def test_a_withdrawn_question_is_deleted_from_the_chat(event, post, bot, work):
    post("where")
    question_withdraw(question=question_of(event, "where"))
    work()
    assert bot.sent == []


def test_a_dead_token_tells_the_admin_and_none_is_stored_in_clear(bot, hear, as_admin, connect):
    bot.token = "123456:another"
    hear()
    assert "@BotFather for a new one" in as_admin.get(reverse("friendsourcing:channel", args=["telegram"])).text
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM friendsourcing_channel")
        assert TOKEN not in str(cursor.fetchall())
    assert not connect("telegram", token=bot.token).needs_reconnect


def test_a_second_listener_waits_for_the_first(bot, hear):
    assert (hear(), Listener().poll(wait_s=0), hear()) == (0, listening.IDLE_S, 0)


def test_pairing_a_group_says_to_choose_it(patient, as_carer, bot):
    page = as_carer.post(f"/p/{patient.id}/relatives/", {"action": "pair"}, follow=True).text
    assert ("?startgroup=" in page, "Choose the family’s group" in page, "Press Start" in page) == (True, True, False)


def test_notices_go_to_the_carers_own_chat_and_never_to_a_group(patient, carer, group, pair, bot, work):
    assert pair(-77, user=carer) is None
    pair(55, user=carer)
    notice_raise(patient=patient, kind="quiet", episode="1", title="The phone is quiet")
    work()
    assert [one["chat"]["id"] for one in bot.sent] == [55]


def test_a_relatives_own_chat_takes_offers_and_reminders_until_their_link_is_revoked(
    patient, relative, relative_link, pair, bot, hear
):
    pair(11, patient=patient, person=relative)
    for text in (
        "/memory The ferry to Cacilhas. We went every summer.",
        "https://example.org/fado",
        "Remind him: pills",
    ):
        bot.say(MARIA, text, chat=11)
    bot.say(MARIA, "Our old street", chat=11, photo=photo().read())
    hear()
    link_revoke(link=relative_link)
    bot.say(MARIA, "/memory Too late", chat=11)
    hear()
    assert [(one.kind, one.wait) for one in Answer.objects.all()] == [
        (k, "offer") for k in ("memory", "link", "pictures")
    ]
    assert Job.objects.get(kind="reminiscence.reminder_from_message").payload["text"] == "Remind him: pills"
