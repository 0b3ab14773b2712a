from uuid import UUID

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render

from apps.dashboard import diary
from apps.dashboard.history import actions_of
from apps.dashboard.views.responses import events_page
from apps.events.models import Claim
from apps.media.models import Media
from apps.patients.access import Request, carer_view, row_for
from apps.patients.models import Level, Patient, Person

MOST_PICTURES = 6
MOST_CLAIMS = 12


@carer_view
def people(request: Request, patient: Patient) -> HttpResponse:
    together = Count("events", filter=Q(events__state="active"))
    everyone = list(Person.objects.filter(patient=patient).annotate(event_count=together).order_by("name"))
    context = {
        "people": [person for person in everyone if person.is_listed],
        "newcomers": [person for person in everyone if not person.is_listed],
    }
    return render(request, "dashboard/people.html", context)


@carer_view
def person(request: Request, patient: Patient, person_id: UUID) -> HttpResponse:
    person = row_for(patient, Person, person_id)
    page = events_page(request, diary.listed_events(patient).filter(people=person))
    tagged = person.media.filter(is_removed=False, kind=Media.Kind.PHOTO).order_by("-created_at")
    pictures = [*tagged.values_list("id", flat=True)[:MOST_PICTURES], *(event.cover_id for event in page)]
    latest = Claim.objects.standing().filter(author=person).order_by("-created_at").values("id")[:MOST_CLAIMS]
    said = Claim.objects.filter(id__in=latest).select_related("author", "event__place")
    context = {
        "person": person,
        "page": page,
        "picture_ids": list(dict.fromkeys(filter(None, pictures)))[:MOST_PICTURES],
        "contributions": actions_of(patient, said.order_by("-created_at")),
        "levels": Level.choices,
    }
    return render(request, "dashboard/person.html", context)
