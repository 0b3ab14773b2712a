from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.core.jobs import is_working
from apps.ingestion import uploads
from apps.ingestion.calendars import calendar_refresh_soon, calendar_subscribe
from apps.ingestion.models import Calendar, Import, Plan
from apps.ingestion.plans import plans_between
from apps.ingestion.readers import limits
from apps.ingestion.report_words import ReportWords
from apps.ingestion.take_back import import_take_back
from apps.patients.access import Request, carer_view
from apps.patients.consent import has_consent
from apps.patients.models import Patient, Purpose


@carer_view
def imports(request: Request, patient: Patient) -> HttpResponse:
    if request.method == "POST":
        origin = uploads.import_create(patient=patient, files=request.FILES.getlist("files"), added_by=request.user)
        return redirect("ingestion:import", patient.id, origin.id)
    started = Import.objects.filter(patient=patient).exclude(state=Import.State.UPLOADING)
    page = Paginator(started, 20).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "imports": [ReportWords(origin) for origin in page],
        "is_busy": any(origin.is_busy for origin in page),
        "may_locate": has_consent(patient, Purpose.LOCATION),
        "most_file_gb": limits.MAX_FILE_BYTES >> 30,
        "most_total_gb": limits.MAX_UNPACKED_BYTES >> 30,
    }
    return render(request, "ingestion/imports.html", context)


@carer_view
def import_report(request: Request, patient: Patient, import_id: UUID) -> HttpResponse:
    origin = get_object_or_404(Import, patient=patient, id=import_id)
    context = {"origin": origin, "words": ReportWords(origin), "is_catching_up": is_working(patient.id)}
    return render(request, "ingestion/report.html", context)


def _for_script(action: Callable[[], None]) -> JsonResponse:
    try:
        action()
    except AppError as error:
        return JsonResponse({"error": str(error)}, status=400)
    return JsonResponse({})


@carer_view
@require_POST
def upload_begin(request: Request, patient: Patient) -> HttpResponse:
    origin = Import.objects.create(patient=patient, added_by=request.user)
    routes = {"parts": "upload_parts", "start": "upload_end", "cancel": "take_back", "report": "import"}
    return JsonResponse(
        {key: reverse(f"ingestion:{name}", args=[patient.id, origin.id]) for key, name in routes.items()}
    )


@carer_view
@require_POST
def upload_parts(request: Request, patient: Patient, import_id: UUID) -> HttpResponse:
    origin = get_object_or_404(Import, patient=patient, id=import_id)
    return _for_script(lambda: uploads.parts_add(origin=origin, parts=_parts_in(request)))


def _parts_in(request: Request) -> list[uploads.Part]:
    fields = [request.POST.getlist(name) for name in ("number", "name", "file_size", "offset")]
    try:
        return [
            uploads.Part(int(number), name, int(size), int(offset), content)
            for number, name, size, offset, content in zip(*fields, request.FILES.getlist("content"), strict=True)
        ]
    except ValueError as error:
        raise AppError(_("The upload was garbled. Add the files again.")) from error


@carer_view
@require_POST
def upload_end(request: Request, patient: Patient, import_id: UUID) -> HttpResponse:
    origin = get_object_or_404(Import, patient=patient, id=import_id)
    return _for_script(lambda: uploads.import_start(origin=origin))


@carer_view
@require_POST
def take_back(request: Request, patient: Patient, import_id: UUID) -> HttpResponse:
    origin = get_object_or_404(Import, patient=patient, id=import_id)
    if origin.state == Import.State.UPLOADING:
        uploads.upload_discard(origin=origin)
        return redirect("ingestion:imports", patient.id)
    import_take_back(origin=origin)
    return redirect("ingestion:import", patient.id, origin.id)


class SubscribeForm(forms.Form):
    url = forms.CharField(
        label=gettext_lazy("The calendar’s address"),
        max_length=2000,
        widget=forms.TextInput({"inputmode": "url", "autocomplete": "off", "placeholder": "https://…/basic.ics"}),
        help_text=gettext_lazy("It is checked every hour. Its provider sees this server’s address, and nothing else."),
    )


@carer_view
def calendars(request: Request, patient: Patient) -> HttpResponse:
    form = SubscribeForm(request.POST or None)
    if form.is_valid():
        try:
            calendar = calendar_subscribe(patient=patient, url=form.cleaned_data["url"])
            messages.success(request, _("Now following %(name)s.") % {"name": calendar.name})
            return redirect("ingestion:calendars", patient.id)
        except AppError as error:
            form.add_error("url", str(error))
    now = timezone.now()
    known = list(Calendar.objects.filter(patient=patient).defer("text", "url"))
    sizes = dict(Plan.objects.filter(calendar__in=known).values_list("calendar").annotate(size=Count("*")))
    context = {
        "form": form,
        "calendars": [(calendar, sizes.get(calendar.id, 0)) for calendar in known],
        "is_busy": any(calendar.refreshed_at is None for calendar in known),
        "upcoming": plans_between(patient, now, now + timedelta(days=14))[:50],
    }
    return render(request, "ingestion/calendars.html", context)


@carer_view
@require_POST
def calendar_refresh(request: Request, patient: Patient, calendar_id: UUID) -> HttpResponse:
    calendar_refresh_soon(calendar=get_object_or_404(Calendar, patient=patient, id=calendar_id))
    messages.success(request, _("The calendar is being checked."))
    return redirect("ingestion:calendars", patient.id)


@carer_view
@require_POST
def calendar_remove(request: Request, patient: Patient, calendar_id: UUID) -> HttpResponse:
    calendar = get_object_or_404(Calendar, patient=patient, id=calendar_id)
    calendar.delete()
    messages.success(request, _("%(name)s and its plans were removed.") % {"name": calendar.name})
    return redirect("ingestion:calendars", patient.id)
