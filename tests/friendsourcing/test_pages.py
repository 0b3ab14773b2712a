import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.events.claims import claim_add, claims_add
from apps.events.edits import describe, events_merge, events_share, visibility_set
from apps.friendsourcing.answers import answer_give
from apps.friendsourcing.feed import comment_add
from apps.friendsourcing.models import Answer
from apps.friendsourcing.notes import enjoyed_tell
from apps.questions.gaps import questions_make
from apps.questions.kinds import Reply
from apps.questions.models import Ask
from tests.factories import by_carer, make_event, make_media_row, make_person, make_place
from tests.questions.diary import days_ago, fresh, outing, question_of


@pytest.fixture
def url(relative_link):
    return lambda name, *args: reverse(f"friendsourcing:{name}", args=[relative_link.token, *args])


def test_relatives_see_no_position_and_nothing_hidden_unshared_or_ongoing(patient, client, url):
    secret = make_person(patient, "SECRET person")
    visibility_set(by=by_carer(patient), subject=secret, level="never")
    shown = outing(patient, detected_title="Picnic")
    comment_add(author=secret, event=shown, text="SECRET words")
    outing(patient, detected_title="SECRET unshared", shared=False)
    outing(patient, detected_title="SECRET ongoing", detected_ongoing=True)
    outing(patient, detected_title="SECRET company", detected_people_ids=[str(secret.id)])
    outing(patient, place=make_place(patient, guess_name="SECRET guess"))
    addresses = [url("home"), url("feed"), url("question", question_of(shown, "who").id)]
    for html in (client.get(address).text for address in addresses):
        assert "Picnic" in html
        assert not any(word in html for word in ("SECRET", "38.71", "-9.14"))


def test_a_night_away_is_called_so_in_the_feed(patient, client, url):
    events_share(by=by_carer(patient), events=[make_event(patient, days_ago(3), 20 * 60)])
    assert "<h2>A night away</h2>" in client.get(url("feed")).text


def test_unsharing_closes_a_question_at_once(patient, client, url):
    event = outing(patient)
    question = question_of(event, "where")
    assert question.text in client.get(url("home")).text
    events_share(by=by_carer(patient), events=[event], on=False)
    assert question.text not in client.get(url("home")).text
    assert client.post(url("question", question.id), {"text": "Here"}).status_code == 404


def test_not_knowing_passes_it_on_and_a_keen_relative_can_ask_for_more(patient, client, url):
    question_of(outing(patient), "where")
    for card in client.get(url("home")).context["cards"]:
        client.post(url("question", card.question.id), {"pass": "yes"})
    assert (Ask.objects.filter(knew=False).count(), client.get(url("home")).context["cards"]) == (1, [])
    assert client.post(url("another"), follow=True).context["card"].question.kind == "who"


def test_bad_input_is_explained_and_sending_twice_counts_once(patient, client, url):
    event = outing(patient)
    photo, where = url("question", question_of(event, "photo").id), url("question", question_of(event, "where").id)
    assert "notes.jpg" in client.post(photo, {"files": SimpleUploadedFile("notes.jpg", b"words")}).text
    assert "Nothing was chosen" in client.post(where).text
    assert "200 characters" in client.post(where, {"text": "x" * 300}).text
    for _ in range(2):
        client.post(where, {"text": "<b>Tasca</b>"})
    assert Answer.objects.count() == 1
    assert "&lt;b&gt;Tasca" in client.get(url("feed")).text


def test_thanks_and_enjoyment_reach_the_contributor(patient, relative, client, as_carer, url):
    question = question_of(outing(patient), "where")
    (answer,) = answer_give(question=question, author=relative, reply=Reply(picked=["Café Central"])).answers
    as_carer.post(reverse("friendsourcing:decide", args=[patient.id, answer.id]), {"action": "thank"})
    enjoyed_tell(media=make_media_row(patient, contributor=relative))
    html = client.get(url("home")).text
    assert "Clara says thank you" in html
    assert "Artur enjoyed a picture" in html


def test_a_revoked_link_closes_and_a_new_one_differs(patient, relative, client, as_carer, url):
    page = reverse("friendsourcing:relative", args=[patient.id, relative.id])
    assert url("home") in as_carer.get(page).context["message"]
    as_carer.post(page, {"action": "revoke"})
    assert client.get(url("home")).status_code == 404
    assert url("home") not in as_carer.post(page, {"action": "invite"}, follow=True).context["message"]


def test_pages_are_in_the_relatives_language(patient, relative, client, url):
    relative.language = "pt"
    relative.save()
    question_of(outing(patient), "where")
    assert "Onde foi isto?" in client.get(url("home")).text


def test_a_relative_chooses_their_language_and_says_that_they_live_far_away(patient, relative, client, url):
    question_of(outing(patient), "where")
    assert client.get(url("home")).context["cards"]
    hours = {"weekly_budget": 3, "quiet_from_hour": 21, "quiet_until_hour": 9}
    entered = {"action": "save", "language": "pt", "lives_nearby": "False", **hours}
    page = client.post(url("preferences"), entered, follow=True).text
    assert "Guardado" in page and 'lang="pt"' in page
    assert not client.get(url("home")).context["cards"]


def test_query_counts_do_not_grow_with_the_diary(patient, relative, client, as_carer, url):
    def counts():
        for days in range(1, 4):
            event = outing(patient, days, media=[make_media_row(patient)])
            answer_give(question=question_of(event, "who"), author=fresh(relative), reply=Reply(text="Maria"))
        questions_make(patient=patient)
        carers = [reverse(name, args=[patient.id]) for name in ("questions:queue", "friendsourcing:answers")]
        for visitor, address in [(client, url("feed")), *((as_carer, one) for one in carers)]:
            visitor.get(address)
            with CaptureQueriesContext(connection) as queries:
                visitor.get(address)
            yield len(queries)

    assert list(counts()) == list(counts())


def test_stories_and_comments_follow_an_event_into_a_merge(patient, relative, client, as_carer, url):
    kept, part = outing(patient), outing(patient, 3)
    comment_add(author=relative, event=part, text="What a day")
    claim_add(by=by_carer(patient), subject=part, kind="story", text="It rained on the picnic")
    events_merge(by=by_carer(patient), events=[kept, part])
    for page in (client.get(url("feed")), as_carer.get(reverse("dashboard:event", args=[patient.id, kept.id]))):
        assert "What a day" in page.text
        assert "It rained on the picnic" in page.text


def test_a_bad_photo_is_refused_in_the_relatives_language(relative, client, url):
    relative.language = "pt"
    relative.save()
    page = client.post(url("offer"), {"action": "pictures", "files": SimpleUploadedFile("a.jpg", b"not a photo")})
    assert "Isto não é uma fotografia" in page.text


def test_trust_is_told_in_words(patient, relative, as_carer):
    relative.trust = 0.35
    relative.save()
    answer_give(question=question_of(outing(patient), "where"), author=relative, reply=Reply(picked=["Café Central"]))
    for name, args in (("answers", []), ("relative", [relative.id])):
        page = as_carer.get(reverse(f"friendsourcing:{name}", args=[patient.id, *args])).text
        assert "needs a second voice" in page.lower()
        assert "0.35" not in page


def test_words_that_name_a_hidden_person_stay_from_the_family_though_nobody_tagged_them(patient, client, url):
    event = make_event(patient, confirmed=True, shared=True)
    claims_add(by=by_carer(patient), statements=describe(event, title="Tea with Zulmira", story="Zulmira was late."))
    assert client.get(url("feed")).content.count(b"Zulmira") >= 2
    visibility_set(by=by_carer(patient), subject=make_person(patient, "Zulmira"), level="never")
    assert b"Zulmira" not in client.get(url("feed")).content


def test_the_feed_pages_through_every_event_once(patient, client, url, monkeypatch):
    monkeypatch.setattr("apps.friendsourcing.views.family.PAGE_SIZE", 2)
    events = [make_event(patient, days_ago(days), shared=True) for days in (1, 2, 3)]
    pages = [client.get(url("feed"), {"page": number}).context["page"] for number in ("x", "2", "9")]
    assert [(list(page), page.has_next()) for page in pages] == [(events[:2], True), *[(events[2:], False)] * 2]
