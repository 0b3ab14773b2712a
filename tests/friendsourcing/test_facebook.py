from datetime import timedelta

import pytest
from django.urls import reverse

from apps.core.errors import AppError
from apps.friendsourcing.models import Account, Answer, Channel, Comment, Message
from apps.friendsourcing.public_posts import post_approve
from apps.friendsourcing.reviews import answer_decide
from apps.patients.consent import consent_record, consent_withdraw
from apps.questions.states import question_withdraw
from tests.factories import make_place
from tests.friendsourcing.fakes.facebook import PAGE_ID, refusal, sign
from tests.media.samples import photo
from tests.questions.diary import fresh, old_picture, outing, question_of


@pytest.fixture(autouse=True)
def _consent(patient):
    consent_record(patient=patient, purpose="public", decided_by="Artur")


@pytest.fixture
def picture(patient):
    return old_picture(patient)


@pytest.fixture
def post(patient, graph, as_carer, work):
    def approve(question):
        url = reverse("friendsourcing:public_post", args=[patient.id, question.id])
        draft = as_carer.get(url).context
        picture_id = draft["picture"].id if draft["picture"] else ""
        for _ in range(2):
            as_carer.post(url, {"action": "post", "text": draft["text"], "picture": picture_id})
        work()
        assert all(one["message"] == draft["text"] for one in graph.posts.values())
        return next(iter(graph.posts), None)

    return approve


def test_round_trip_with_no_author_and_then_an_edit_and_a_deletion(patient, picture, graph, post, work):
    work("questions.ask")
    assert graph.posts == {}
    post_id = post(question_of(picture, "when"))
    assert (len(graph.posts), graph.posts[post_id]["photo"][:2]) == (1, b"\xff\xd8")
    graph.comment(post_id, "Thanks, all", author={"id": PAGE_ID, "name": "Old photographs"})
    graph.comment(post_id, "What a hat!")
    comment = graph.comment(post_id, "#3")
    for _ in range(2):
        work("friendsourcing.collect")
    assert (Answer.objects.get().wait, Comment.objects.get().text, fresh(picture).start) == (
        "stranger",
        "What a hat!",
        None,
    )
    answer_decide(answer=Answer.objects.get(), accept=True)
    assert fresh(picture).when.text(patient.timezone) == "the 1960s"
    comment["message"] = "1972"
    work("friendsourcing.collect")
    assert (Answer.objects.standing().get().summary, fresh(picture).start) == ("1972", None)
    graph.comments[post_id].clear()
    work("friendsourcing.collect")
    assert not (Answer.objects.standing().exists() or Comment.objects.exists())


def test_a_known_author_tags_someone_and_attaches_a_photo(patient, relative, graph, post, work, monkeypatch):
    # The fake serves its pictures from loopback.
    monkeypatch.setattr("apps.core.outbound.public_address", lambda host: "127.0.0.1")
    Account.objects.create(patient=patient, channel="facebook", external_id="9", person=relative)
    event, mary = outing(patient, days=20, confirmed=True), {"id": "9", "name": "Mary S"}
    post_id = post(question_of(event, "who"))
    assert "Maria" not in graph.posts[post_id]["message"]
    graph.comment(post_id, "Mary S", author=mary, tags=[mary], photo=photo().read())
    work("friendsourcing.collect")
    assert (list(event.people.all()), event.media.count()) == ([relative], 1)


def test_what_is_never_posted(patient, carer, picture, graph):
    club = make_place(patient, lat=38.8)
    habit, *_ = [outing(patient, days, club, confirmed=True) for days in (20, 27, 34)]
    make_place(patient, "Home", "home", lat=40.0)
    next_door = outing(patient, 20, make_place(patient, lat=40.001), confirmed=True)
    when = question_of(picture, "when")

    def refusal_of(question, text="Who knows?"):
        with pytest.raises(AppError) as raised:
            post_approve(question=question, user=carer, text=text, picture_id="")
        return str(raised.value)

    assert "past week" in refusal_of(question_of(outing(patient, 6, confirmed=True), "who"))
    assert "routine" in refusal_of(question_of(habit, "who"))
    assert "home" in refusal_of(question_of(next_door, "who"))
    assert "position" in refusal_of(when, "Was it at 38.7100, -9.1400?")
    consent_withdraw(patient=patient, purpose="public")
    assert "consent" in refusal_of(when)
    assert not Message.objects.exists()


@pytest.mark.parametrize("arrived", [True, False])
def test_after_a_lost_reply_the_feed_decides_whether_to_post_again(picture, graph, post, work, afternoon, arrived):
    graph.fail("photos", acts=arrived)
    post(question_of(picture, "when"))
    afternoon.shift(timedelta(minutes=11))
    work("friendsourcing.tidy")
    work("friendsourcing.flush")
    assert list(graph.posts) == [Message.objects.get(state="sent").external_id]


@pytest.mark.parametrize("reason", ["withdrawn", "consent", "old", "turned off"])
def test_a_post_is_taken_down(patient, picture, graph, post, work, afternoon, as_admin, reason):
    question = question_of(picture, "when")
    assert post(question)
    {
        "withdrawn": lambda: question_withdraw(question=question),
        "consent": lambda: consent_withdraw(patient=patient, purpose="public"),
        "old": lambda: afternoon.shift(timedelta(days=29)),
        "turned off": lambda: as_admin.post(
            reverse("friendsourcing:channel", args=["facebook"]), {"action": "disconnect"}
        ),
    }[reason]()
    work("friendsourcing.tidy")
    assert graph.posts == {}


def test_an_expired_token_stops_the_channel_and_says_how_to_reconnect(picture, graph, post, as_admin):
    graph.fail("photos", refusal(190, 463))
    assert post(question_of(picture, "when")) is None
    assert (Channel.objects.get().needs_reconnect, Message.objects.get().state) == (True, "waiting")
    assert "does not accept the token" in as_admin.get(reverse("friendsourcing:channel", args=["facebook"])).text


def test_only_a_signed_webhook_prompts_a_reading(picture, graph, post, work, client, as_admin):
    graph.comment(post(question_of(picture, "when")), "1968")
    url, body = reverse("friendsourcing:webhook"), b'{"object": "page", "entry": []}'
    token = as_admin.get(reverse("friendsourcing:channel", args=["facebook"])).context["webhook"]["token"]
    assert client.get(url, {"hub.verify_token": token, "hub.challenge": "42"}).content == b"42"
    assert client.get(url, {"hub.verify_token": "guess", "hub.challenge": "42"}).status_code == 403
    for signed, status, answers in [(b"other", 403, 0), (body, 200, 1), (body, 200, 1)]:
        headers = {"X-Hub-Signature-256": f"sha256={sign(signed)}"}
        assert client.post(url, body, "application/json", headers=headers).status_code == status
        work()
        assert Answer.objects.count() == answers
