from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from apps.core.errors import AppError
from apps.core.forms import posted
from apps.dashboard.demo.lifecycle import demo_remove, demo_start
from apps.dashboard.setup import residents
from apps.dashboard.setup.faces import face_set
from apps.dashboard.setup.forms import NewPatientForm, PersonForm, ProfileForm, ResidentsForm
from apps.patients.access import Request, admin_view, carer_view, carers_of, go_back, settings_view
from apps.patients.accounts import sole_user
from apps.patients.models import Consent, Patient, Person
from apps.patients.services import patient_create, patient_update
from apps.reminiscence.briefing import preferred_name_set, profile_of


def _keep_face(request: Request, patient: Patient, of: Patient | Person) -> None:
    """A photo that cannot be read must not cost the rest of the form."""
    try:
        if photo := request.FILES.get("photo"):
            face_set(patient=patient, of=of, photo=photo)
    except AppError as error:
        messages.error(request, _("The photo was not kept. %(why)s") % {"why": error})


@admin_view
def patient_add(request: Request) -> HttpResponse:
    form = NewPatientForm(posted(request), request.FILES or None)
    # A family's sole carer is never asked about roles or units.
    is_family = sole_user() is not None
    if not form.is_valid():
        return render(request, "dashboard/setup/patient_add.html", {"form": form, "is_family": is_family})
    given = form.cleaned_data
    carer = request.user if is_family or given["is_mine"] else None
    decider = given["consent_by"] or (given["name"] if given["basis"] == Consent.Basis.OWN else request.user.name)
    patient = patient_create(
        consent_by=decider, basis=given["basis"], purposes=given["purposes"], carer=carer, **form.details()
    )
    preferred_name_set(patient=patient, name=given["preferred_name"])
    _keep_face(request, patient, patient)
    return redirect("dashboard:overview", patient.id) if carer else redirect("patients:admin_patients")


@settings_view
def profile(request: Request, patient: Patient) -> HttpResponse:
    home = "" if patient.home_lat is None else f"{patient.home_lat:.6f}, {patient.home_lon:.6f}"
    draft = Patient.objects.get(id=patient.id)
    initial = {"home": home, "preferred_name": profile_of(patient).preferred_name}
    form = ProfileForm(posted(request), request.FILES or None, instance=draft, initial=initial)
    if not request.user.is_admin:
        # A unit decides which staff get in.
        del form.fields["unit"]
    if form.is_valid():
        patient_update(patient=patient, **form.details())
        preferred_name_set(patient=patient, name=form.cleaned_data["preferred_name"])
        _keep_face(request, patient, patient)
        messages.success(request, _("Saved."))
        return redirect("dashboard:profile", patient.id)
    relatives = Person.objects.filter(patient=patient, is_listed=True, has_died=False, user=None)
    return render(
        request, "dashboard/setup/profile.html", {"form": form, "relatives": relatives, "carers": carers_of(patient)}
    )


@carer_view
def person_edit(request: Request, patient: Patient, person_id: UUID | None = None) -> HttpResponse:
    person = get_object_or_404(Person, patient=patient, id=person_id) if person_id else Person(patient=patient)
    form = PersonForm(posted(request), request.FILES or None, instance=person)
    form.fields["relationship"].label = _("They are %(name)s’s") % {"name": patient.name}
    if not form.is_valid():
        return render(request, "dashboard/setup/person_edit.html", {"form": form, "person": person_id and person})
    person.is_listed = True
    form.save()
    _keep_face(request, patient, person)
    messages.success(request, _("%(name)s is saved.") % {"name": person.name})
    if posted(request, "another"):
        return redirect(request.get_full_path())
    return go_back(request) if "next" in request.GET else redirect("dashboard:person", patient.id, person.id)


@admin_view
def residents_import(request: Request) -> HttpResponse:
    form, report = ResidentsForm(posted(request), request.FILES or None), None
    if form.is_valid():
        try:
            data = form.cleaned_data["file"].read(residents.MAX_BYTES + 1)
            carer = request.user if form.cleaned_data["is_mine"] else None
            report = residents.residents_import(data=data, timezone=form.cleaned_data["timezone"], carer=carer)
        except AppError as error:
            form.add_error("file", str(error))
    return render(request, "dashboard/setup/residents.html", {"form": form, "report": report})


@admin_view
@require_POST
def demo_add(request: Request) -> HttpResponse:
    return redirect("dashboard:overview", demo_start(carers=[request.user]).id)


@carer_view
@require_POST
def demo_delete(request: Request, patient: Patient) -> HttpResponse:
    demo_remove(patient=patient)
    messages.success(request, _("The demo is gone."))
    return redirect("patients:start")
