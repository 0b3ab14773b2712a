from django.http import HttpResponse
from django.shortcuts import render

from apps.dashboard import diary, searching
from apps.dashboard.views.responses import events_page
from apps.patients.access import Request, carer_view
from apps.patients.models import Patient

QUERY_LENGTH = 200


@carer_view
def search(request: Request, patient: Patient) -> HttpResponse:
    query = request.GET.get("q", "")[:QUERY_LENGTH].strip()
    found = searching.search(patient, query)
    page = found and events_page(request, diary.listed_events(patient).filter(found.events))
    return render(request, "dashboard/search.html", {"query": query, "found": found, "page": page})
