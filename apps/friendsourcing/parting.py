"""Ending someone's part in a diary."""

from django.db import transaction

from apps.friendsourcing.answers import answers_withdraw
from apps.friendsourcing.models import Account, Answer, Chat
from apps.friendsourcing.undelivered import undelivered_forget
from apps.patients.links import link_revoke, open_links
from apps.patients.models import Person
from apps.questions.models import Preferences


@transaction.atomic
def relative_revoke(*, person: Person) -> None:
    """Whoever held the link could pair a chat and change the e-mail address, and must not be sent the next link."""
    for link in open_links().filter(person=person):
        link_revoke(link=link)
    Chat.objects.filter(person=person).delete()
    Account.objects.filter(person=person, channel="telegram").delete()
    no_mail = {"wants_email": False, "wants_digest": False}
    Preferences.objects.update_or_create(patient=person.patient, person=person, defaults=no_mail)


@transaction.atomic
def contributor_forget(*, person: Person) -> None:
    """Before erasing them: what they settled opens again, and their name goes from other people's answers."""
    undelivered_forget(person=person)
    answers_withdraw(answers=Answer.objects.filter(author=person))
    for answer in Answer.objects.filter(patient=person.patient, value__ids__icontains=str(person.id)):
        others = Person.objects.filter(id__in=answer.value["ids"]).exclude(id=person.id)
        if others:
            answer.value = {"ids": [str(one.id) for one in others], "text": ", ".join(one.name for one in others)}
            answer.save(update_fields=["value"])
        else:
            answers_withdraw(answers=[answer])
            answer.delete()
