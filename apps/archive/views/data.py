"""A carer's pages about the patient's data."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.archive import erasure
from apps.archive.models import Export
from apps.archive.preparing import export_request
from apps.archive.remains import what_remains
from apps.archive.retention import retention_set
from apps.core.forms import posted
from apps.core.text import plain
from apps.patients.access import Request, carer_view, settings_view
from apps.patients.models import Patient, Person


class RetentionForm(forms.Form):
    days = forms.TypedChoiceField(
        label=gettext_lazy("Keep the phone’s positions"),
        choices=[
            ("", gettext_lazy("Always")),
            (365, gettext_lazy("For a year")),
            (90, gettext_lazy("For three months")),
            (30, gettext_lazy("For a month")),
        ],
        coerce=int,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )


@carer_view
def data(request: Request, patient: Patient) -> HttpResponse:
    form = RetentionForm(posted(request, "retention"), initial={"days": patient.keep_fixes_days or ""})
    if form.is_valid():
        retention_set(patient=patient, days=form.cleaned_data["days"])
        messages.success(request, _("Saved."))
    elif posted(request, "export"):
        export_request(patient_id=patient.id)
    else:
        return render(
            request, "archive/data.html", {"form": form, "export": Export.objects.filter(patient=patient).first()}
        )
    return redirect("archive:data", patient.id)


@carer_view
def export_download(request: Request, patient: Patient, export_id: UUID) -> HttpResponseBase:
    export = get_object_or_404(Export.objects.exclude(file=""), patient=patient, id=export_id)
    name = f"{slugify(patient.name) or 'diary'}-{export.created_at:%Y-%m-%d}.zip"
    return FileResponse(export.file.open("rb"), as_attachment=True, filename=name)


def _erase(request: Request, patient: Patient, person: Person | None) -> HttpResponse:
    name = (person or patient).name
    context = {"name": name, "person": person, "remains": what_remains(patient, person)}
    if request.method != "POST" or plain(request.POST.get("name", "")) != plain(name):
        frame = getattr(request, "frame", "carer.html")
        return render(request, "archive/erase.html", context | {"frame": frame, "mistyped": request.method == "POST"})
    if person:
        erasure.person_erase(person=person)
    else:
        erasure.patient_erase(patient=patient)
    return render(request, "archive/erased.html", context)


@settings_view
def erase(request: Request, patient: Patient) -> HttpResponse:
    return _erase(request, patient, None)


@carer_view
def person_erase(request: Request, patient: Patient, person_id: UUID) -> HttpResponse:
    return _erase(request, patient, get_object_or_404(Person, patient=patient, id=person_id))
