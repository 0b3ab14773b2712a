from django.urls import reverse

from apps.events.edits import place_name, visibility_set
from apps.questions.states import askable
from tests.factories import by_carer, make_place
from tests.questions.diary import fresh, outing, question_of


def test_asking_all_leaves_out_what_may_be_sensitive(patient, as_carer):
    lunch = outing(patient, shared=False)
    question_of(outing(patient, 3, make_place(patient, guess_type="hospital"), shared=False), "where")
    listed = as_carer.get(reverse("questions:queue", args=[patient.id])).context["ordinary"]
    as_carer.post(reverse("questions:approve", args=[patient.id]), {"question": [one.id for one in listed]})
    assert {question.event for question in askable(patient)} == {lunch}


def test_the_api_lists_rewords_holds_approves_and_withdraws(patient, api):
    question = question_of(outing(patient), "where")
    url = reverse("api:question", args=[patient.id, question.id])
    listed = api.get(reverse("api:questions", args=[patient.id]), {"kind": "where"}).json()["results"]
    assert [(one["text"], one["state"]) for one in listed] == [("Where was this?", "queued")]
    assert api.patch(url, {"text": "Which café?"}).json()["text"] == "Which café?"
    actions = ["hold", "approve", "withdraw", "approve"]
    after = [api.patch(url, {"action": action}).json()["state"] for action in actions]
    assert after == ["held", "queued", "withdrawn", "queued"]
    assert api.get(reverse("api:questions", args=[patient.id]), {"state": "lost"}).status_code == 400


def test_approving_cannot_reveal_what_is_hidden(patient, api):
    event = outing(patient, shared=False)
    question = question_of(event, "who")
    visibility_set(by=by_carer(patient), subject=event, level="company")
    assert api.patch(reverse("api:question", args=[patient.id, question.id]), {"action": "approve"}).status_code == 400
    assert fresh(event).share is None


def test_asking_all_leaves_out_what_was_held_after_the_page_was_drawn(patient, as_carer):
    lunch, check_up, walk = (outing(patient, days, shared=False) for days in (2, 3, 4))
    listed = [question_of(event, "who").id for event in (lunch, check_up, walk)]
    place_name(by=by_carer(patient), place=check_up.place, name="The surgery", place_type="hospital")
    as_carer.post(reverse("questions:approve", args=[patient.id]), {"question": listed})
    assert {question.event for question in askable(patient)} == {lunch, walk}
