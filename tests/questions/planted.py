from apps.patients.models import Person
from apps.questions.models import Ask, Preferences, Question, Survey
from tests.factories import make_event, make_person


def plant(patient):
    event = make_event(patient, shared=True)
    question = Question.objects.create(patient=patient, kind="who", about_id=event.id, event=event, state="sent")
    person = Person.objects.filter(patient=patient).first() or make_person(patient)
    Ask.objects.create(patient=patient, question=question, person=person)
    Preferences.objects.create(patient=patient, person=person)
    Survey.objects.get_or_create(patient=patient)
    return {"question_id": question.id}
