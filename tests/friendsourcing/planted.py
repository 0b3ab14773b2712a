from apps.friendsourcing.answers import answer_give
from apps.friendsourcing.feed import comment_add
from apps.friendsourcing.models import Account, Chat, Message
from apps.friendsourcing.notes import thanks_give
from apps.patients.links import open_links
from apps.questions.kinds import Reply
from apps.questions.models import Question
from tests.factories import make_event, make_person


def plant(patient):
    person = open_links().filter(patient=patient).exclude(person=None).earliest("created_at").person
    event = make_event(patient, shared=True)
    question = Question.objects.create(patient=patient, kind="story", about_id=event.id, event=event)
    reply = Reply(text="We fed the ducks.", is_literal=True)
    (answer,) = answer_give(question=question, author=person, reply=reply).answers
    thanks_give(answer=answer, sender=make_person(patient, "Rui"))
    Account.objects.create(patient=patient, channel="telegram", external_id="7", person=person)
    chat = Chat.objects.create(patient=patient, chat_id=-7)
    sent = {"channel": "telegram", "purpose": "question", "state": "sent", "key": f"planted:{question.id}"}
    Message.objects.create(patient=patient, chat=chat, question=question, **sent)
    comment = comment_add(author=person, event=event, text="Lovely!")
    return {"answer_id": answer.id, "comment_id": comment.id, "channel_name": "email"}
