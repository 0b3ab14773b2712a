import uuid
from datetime import time

from django.utils import timezone

from apps.ingestion.models import Calendar
from apps.patients.links import screen_link_create
from apps.reminiscence import models
from apps.reminiscence.activities import activity_plan, attendance_set
from apps.reminiscence.life_story import memory_create
from apps.reminiscence.telling import local_today
from tests.factories import by_carer, make_person


def plant(patient):
    own, user, today = {"patient": patient}, by_carer(patient).user, local_today(patient)
    memory = memory_create(user=user, patient=patient, title="The first bicycle")
    cards = [f"event:{memory.event_id}"]
    session = models.Session.objects.create(**own, choice="mix", cards=cards, user=user, with_company=True)
    models.Showing.objects.create(**own, session=session, card=cards[0], response="enjoyed")
    models.Profile.objects.create(**own, calms="Fado")
    sender = make_person(patient, "Sara")
    models.AllowedSender.objects.create(**own, person=sender)
    reminder = models.Reminder.objects.create(**own, text="Lunch", start=time(12), sender=sender)
    models.Step.objects.create(**own, reminder=reminder, position=0, text="Open the fridge")
    models.Acknowledgement.objects.create(**own, key=f"{reminder.id}:{today}", at=timezone.now())
    models.ShownCalendar.objects.create(**own, calendar=Calendar.objects.create(**own, name="Outings"))
    models.PushSubscription.objects.create(**own, link=screen_link_create(**own), endpoint_sha256="0", details="{}")
    group = activity_plan(residents=[patient], kind="activity", title="Singing", day=today)
    attendance_set(user=user, activity=models.Activity.objects.get(group=group), day=today, came=True)
    models.GroupPhoto.objects.create(**own, group=uuid.uuid4(), tagged=2)
    return {
        "session_id": session.id,
        "screen_session_id": models.Session.objects.create(**own, choice="mix", cards=cards).id,
        "song_id": models.Song.objects.create(**own, title="Uma casa portuguesa").id,
        "reminder_id": reminder.id,
        "group_id": group,
        "on": today.isoformat(),
    }
