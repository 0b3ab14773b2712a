"""The pages on which carers, relatives and admins set up the Today screen and its reminders."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.addresses import absolute_url, who_can_open
from apps.core.errors import AppError
from apps.ingestion.models import Calendar
from apps.media.models import Media
from apps.patients.access import Request, admin_view, carer_view, relative_view
from apps.patients.links import open_links
from apps.patients.models import Link, Patient, Person
from apps.patients.visibility import Audience, Role
from apps.reminiscence.agenda import Agenda
from apps.reminiscence.algorithms.messages import Wish
from apps.reminiscence.forms.reminders import MOST_STEPS, PushForm, ReminderForm, StepForm, WishForm
from apps.reminiscence.life_story import upload_store
from apps.reminiscence.models import Activity, AllowedSender, PushSettings, PushSubscription, Reminder, ShownCalendar
from apps.reminiscence.push import push_set
from apps.reminiscence.reminders import history, may_send, reminder_save, reminder_send
from apps.reminiscence.telling import local_today
from apps.routines.selectors import routines_for


@carer_view
def reminders(request: Request, patient: Patient) -> HttpResponseBase:
    today, audience = local_today(patient), Audience(patient, Role.PERSON)
    rows = list(
        Reminder.objects.filter(Q(day=None) | Q(day__gte=today), patient=patient)
        .select_related("routine__place", "sender")
        .prefetch_related("steps")
    )
    phone_url = absolute_url(reverse("reminiscence:screen_phone"))
    # Five weeks hold even a monthly routine, so a reminder that is absent from them is being withheld.
    coming = {due.occurrence.key.partition(":")[0] for due in Agenda(audience, today, 36).reminders()}
    context = {
        "reminders": [
            (one, str(one.id) not in coming and not (one.day and (one.day - today).days > 35)) for one in rows
        ],
        "activities": Activity.objects.filter(Q(weekly=True) | Q(day__gte=today), patient=patient)
        .select_related("visitor")
        .order_by("weekly", "day", "time"),
        "history": history(patient)[:30],
        "now": timezone.now(),
        "routines": routines_for(audience)
        .exclude(kind="returning")
        .exclude(id__in=[one.routine_id for one in rows if one.routine_id])[:4],
        "calendars": Calendar.objects.filter(patient=patient).select_related("shown").defer("text", "url"),
        "people": Person.objects.filter(patient=patient, is_listed=True, has_died=False).select_related(
            "allowed_sender"
        ),
        "phone_url": phone_url,
        "reach": who_can_open(phone_url),
        "push": PushSettings.load(),
        "subscriptions": PushSubscription.objects.filter(patient=patient, link__in=open_links())
        .select_related("link")
        .defer("details"),
    }
    return render(request, "reminiscence/reminders.html", context)


@carer_view
def reminder_edit(request: Request, patient: Patient, reminder_id: UUID | None = None) -> HttpResponseBase:
    reminder = (
        get_object_or_404(Reminder, patient=patient, id=reminder_id) if reminder_id else Reminder(patient=patient)
    )
    suggested = {"trigger": "before_outing", "routine": request.GET["routine"]} if "routine" in request.GET else {}
    form = ReminderForm(request.POST or None, instance=reminder, initial=suggested)
    saved = {step.position: step for step in reminder.steps.select_related("picture")} if reminder_id else {}
    pictures = [saved[index].picture if index in saved else None for index in range(MOST_STEPS)]
    step_forms = [
        StepForm(
            request.POST or None,
            request.FILES or None,
            prefix=f"step{index}",
            initial={"text": saved[index].text} if index in saved else {},
        )
        for index in range(MOST_STEPS)
    ]
    if form.is_valid() and all(one.is_valid() for one in step_forms):
        try:
            steps = [
                (data["text"], upload_store(patient, data["picture"], [Media.Kind.PHOTO]) if data["picture"] else kept)
                for data, kept in zip((one.cleaned_data for one in step_forms), pictures, strict=True)
                if data["text"]
            ]
        except AppError as error:
            form.add_error(None, str(error))
        else:
            reminder_save(user=request.user, reminder=reminder, steps=steps)
            messages.success(request, _("The reminder is set."))
            return redirect("reminiscence:reminders", patient.id)
    context = {
        "form": form,
        "steps": list(zip(step_forms, pictures, strict=True)),
        "has_steps": bool(saved or request.POST),
        "reminder_id": reminder_id,
    }
    return render(request, "reminiscence/reminder.html", context)


@carer_view
@require_POST
def reminder_remove(request: Request, patient: Patient, reminder_id: UUID) -> HttpResponseBase:
    get_object_or_404(Reminder, patient=patient, id=reminder_id).delete()
    return redirect("reminiscence:reminders", patient.id)


@carer_view
@require_POST
@transaction.atomic
def sources(request: Request, patient: Patient) -> HttpResponseBase:
    """Which calendars are shown, and who may send reminders."""
    ticked = set(request.POST.getlist("source"))
    for choice, model, name in ((ShownCalendar, Calendar, "calendar"), (AllowedSender, Person, "person")):
        choice.objects.filter(patient=patient).delete()
        for row in model.objects.filter(patient=patient).only("id"):
            if str(row.id) in ticked:
                choice.objects.create(patient=patient, **{name: row})
    messages.success(request, _("Saved."))
    return redirect("reminiscence:reminders", patient.id)


@relative_view
def relative_reminder(request: Request, link: Link) -> HttpResponseBase:
    if link.person is None:
        raise Http404
    form = WishForm(request.POST or None)
    if form.is_valid():
        messages.success(request, reminder_send(sender=link.person, wish=Wish(**form.cleaned_data)))
        return redirect(request.path)
    context = {"form": form, "allowed": may_send(link.person), "now": timezone.now()}
    return render(request, "reminiscence/relative_reminder.html", context)


@admin_view
def admin_push(request: Request) -> HttpResponseBase:
    current = PushSettings.load()
    form = PushForm(request.POST or None, initial={"enabled": current.enabled, "contact": current.contact})
    if form.is_valid():
        push_set(**form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    return render(request, "reminiscence/admin_push.html", {"form": form})
