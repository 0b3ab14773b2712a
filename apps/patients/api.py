from typing import Any

from django.urls import path
from rest_framework import exceptions, generics, mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.patients.access import patients_of
from apps.patients.api_access import PatientApiView
from apps.patients.models import Patient, User
from apps.patients.services import patient_create, patient_update, zone_check


class PatientSerializer(serializers.ModelSerializer):
    birth_year = serializers.IntegerField(min_value=1880, max_value=2100, allow_null=True, required=False)
    home_lat = serializers.FloatField(min_value=-90, max_value=90, allow_null=True, required=False)
    home_lon = serializers.FloatField(min_value=-180, max_value=180, allow_null=True, required=False)

    class Meta:
        model = Patient
        fields = ["id", "name", "birth_year", "timezone", "home_lat", "home_lon", "language", "stage", "auto_share"]
        fields += ["memorial", "is_demo"]
        read_only_fields = ["memorial", "is_demo"]

    def validate_timezone(self, zone: str) -> str:
        return zone_check(zone)


class NewPatientSerializer(PatientSerializer):
    consent_by = serializers.CharField(
        write_only=True, required=False, max_length=100, help_text="Who consented to location and family sharing."
    )

    class Meta(PatientSerializer.Meta):
        fields = [*PatientSerializer.Meta.fields, "consent_by"]


class PatientList(generics.ListCreateAPIView):
    """The patients whom you care for. Only admins add one, and become their carer."""

    access = "api-user"
    serializer_class = NewPatientSerializer
    queryset = Patient.objects.none()

    def get_queryset(self) -> Any:
        return patients_of(self.request.user) if isinstance(self.request.user, User) else self.queryset

    def perform_create(self, serializer: Any) -> None:
        user = self.request.user
        if not (isinstance(user, User) and user.is_admin):
            raise exceptions.PermissionDenied
        serializer.instance = patient_create(carer=user, **serializer.validated_data)


class PatientDetail(mixins.RetrieveModelMixin, mixins.UpdateModelMixin, PatientApiView):
    serializer_class = PatientSerializer

    def get_object(self) -> Patient:
        return self.patient

    def get(self, request: Request, **kwargs: Any) -> Response:
        return self.retrieve(request)

    def patch(self, request: Request, **kwargs: Any) -> Response:
        return self.partial_update(request)

    def perform_update(self, serializer: Any) -> None:
        patient_update(patient=self.patient, **serializer.validated_data)


urlpatterns = [
    path("patients/", PatientList.as_view(), name="patients"),
    path("patients/<uuid:patient_id>/", PatientDetail.as_view(), name="patient"),
]
