from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from apps.patients.access import Request, carer_view
from apps.patients.models import AuditEntry, Patient

PAGE_SIZE = 50


@carer_view
def audit(request: Request, patient: Patient) -> HttpResponse:
    entries = AuditEntry.objects.filter(patient=patient)
    only_changes = "changes" in request.GET
    page = Paginator(entries.filter(changed=True) if only_changes else entries, PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    return render(request, "patients/audit.html", {"page": page, "only_changes": only_changes})
