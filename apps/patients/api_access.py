"""The access check, as DRF sees it."""

from typing import Any

from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from apps.patients.access import patient_for
from apps.patients.audit import audit_request
from apps.patients.models import Patient, User


class PatientApiView(GenericAPIView):
    """Base of every endpoint under patients/<patient_id>/. `get_queryset` keeps to that patient's rows."""

    access = "api-carer"
    patient: Patient
    user: User

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.user = request.user  # type: ignore[assignment]
        self.patient = patient_for(self.user, kwargs["patient_id"])

    def get_queryset(self) -> Any:
        rows = super().get_queryset()
        return rows.filter(patient=self.patient) if hasattr(self, "patient") else rows.none()

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        if hasattr(self, "patient"):
            audit_request(request, self.patient, response, action=str(request.method).lower())
        return super().finalize_response(request, response, *args, **kwargs)
