from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from apps.patients.access import Request, patients_of, public_view, user_view


@user_view
def start(request: Request) -> HttpResponse:
    """A family with one person to care for goes straight to them."""
    patients = patients_of(request.user)[:2]
    return redirect("dashboard:overview", patients[0].id) if len(patients) == 1 else redirect("patients:home")


@user_view
def home(request: Request) -> HttpResponse:
    patients = list(patients_of(request.user).order_by("unit", "name"))
    context = {"cared_for": patients, "has_demo": any(patient.is_demo for patient in patients)}
    return render(request, "patients/home.html", context)


@public_view
def health(request: Request) -> HttpResponse:
    """Getting here has already read the database."""
    return JsonResponse({"status": "ok"})
