from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import include, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, status
from rest_framework.request import Request
from rest_framework.response import Response

from apps.events.models import Event
from apps.patients.api_access import PatientApiView
from apps.routines import edits, serializers
from apps.routines.alike import times_like
from apps.routines.knowledge import owl_document
from apps.routines.models import Departure, Routine, Summary

_ROUTINES = Routine.objects.select_related("place").prefetch_related("people", "followers", "leaders")


class RoutineList(mixins.ListModelMixin, PatientApiView):
    queryset = _ROUTINES.defer("history")
    serializer_class = serializers.RoutineSerializer

    def get(self, request: Request, **kwargs: Any) -> Response:
        """Every routine, the ended and the dismissed included."""
        return self.list(request)

    @extend_schema(request=serializers.NewRoutineSerializer, responses={201: serializers.RoutineSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        given = serializers.NewRoutineSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        plan = given.plan(self.patient)
        routine = edits.routine_add(patient=self.patient, title=given.validated_data["title"], plan=plan)
        return Response(self.get_serializer(routine).data, status=status.HTTP_201_CREATED)


class RoutineDetail(mixins.RetrieveModelMixin, PatientApiView):
    queryset = _ROUTINES
    serializer_class = serializers.RoutineDetailSerializer
    lookup_url_kwarg = "routine_id"

    def get(self, request: Request, **kwargs: Any) -> Response:
        return self.retrieve(request)

    @extend_schema(request=serializers.RoutineChangeSerializer)
    def patch(self, request: Request, **kwargs: Any) -> Response:
        """Rename, confirm or dismiss it."""
        routine, given = self.get_object(), serializers.RoutineChangeSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        with transaction.atomic():
            if "title" in given.validated_data:
                edits.routine_rename(routine=routine, title=given.validated_data["title"])
            if "verdict" in given.validated_data:
                edits.routines_judge(patient=self.patient, routines=[routine], verdict=given.validated_data["verdict"])
        return self.retrieve(request)


class DepartureList(mixins.ListModelMixin, PatientApiView):
    queryset = Departure.objects.select_related("patient", "routine")
    serializer_class = serializers.DepartureSerializer

    def get(self, request: Request, **kwargs: Any) -> Response:
        """What was out of the ordinary in the last eight weeks of the diary."""
        return self.list(request)


class WeekList(PatientApiView):
    serializer_class = serializers.WeekSerializer

    @extend_schema(responses=serializers.WeekSerializer(many=True))
    def get(self, request: Request, **kwargs: Any) -> Response:
        """Time out of home, places and people, latest week first."""
        weeks = Summary.objects.filter(patient=self.patient).values_list("weeks", flat=True).first() or []
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(weeks[::-1]), many=True).data)


class AlikeList(PatientApiView):
    serializer_class = serializers.AlikeSerializer
    pagination_class = None

    @extend_schema(responses=serializers.AlikeSerializer(many=True))
    def get(self, request: Request, event_id: Any, **kwargs: Any) -> Response:
        """Up to ten times like this one."""
        event = get_object_or_404(Event.objects.active(), patient=self.patient, id=event_id)
        alike = [{"event": other.id, "likeness": likeness} for other, likeness in times_like(event, most=10)]
        return Response(self.get_serializer(alike, many=True).data)


class Owl(PatientApiView):
    @extend_schema(responses={(200, "application/rdf+xml"): OpenApiTypes.BINARY})
    def get(self, request: Request, **kwargs: Any) -> HttpResponse:
        """The diary and its routines as one OWL document."""
        return HttpResponse(owl_document(self.patient), content_type="application/rdf+xml")


_of_a_patient = [
    path("routines/", RoutineList.as_view(), name="routines"),
    path("routines/<uuid:routine_id>/", RoutineDetail.as_view(), name="routine"),
    path("departures/", DepartureList.as_view(), name="departures"),
    path("trends/", WeekList.as_view(), name="trends"),
    path("events/<uuid:event_id>/alike/", AlikeList.as_view(), name="alike"),
    path("owl/", Owl.as_view(), name="owl"),
]
urlpatterns = [path("patients/<uuid:patient_id>/", include(_of_a_patient))]
