from datetime import timedelta
from typing import Any

from django.urls import path
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.patients.api_access import PatientApiView
from apps.patients.consent import consent_require
from apps.patients.models import Notice, Purpose
from apps.wellbeing.inbox import ANSWERS, notice_answer
from apps.wellbeing.models import ActivityDay, KnownWays, PossibleFall, Route, UnusualWalk
from apps.wellbeing.readers.lines import lines_checked
from apps.wellbeing.routes import route_add, route_delete, ways_of
from apps.wellbeing.trips import trips_judged


class NoticeSerializer(serializers.ModelSerializer):
    class Meta:
        model = Notice
        fields = ["id", "kind", "title", "text", "path", "happened_at", "closed_at", "was_fine"]


class NoticeAnswerSerializer(serializers.Serializer):
    answer = serializers.ChoiceField(ANSWERS)


class RouteSerializer(serializers.ModelSerializer):
    lines = serializers.ListField(
        child=serializers.ListField(child=serializers.ListField(child=serializers.FloatField())),
        help_text="Lines of [lat, lon].",
    )

    class Meta:
        model = Route
        fields = ["id", "name", "lines", "length_m"]
        read_only_fields = ["length_m"]


class TripQuerySerializer(serializers.Serializer):
    days = serializers.IntegerField(min_value=1, max_value=90, default=7)


class JudgedTripSerializer(serializers.Serializer):
    start = serializers.DateTimeField(source="trip.start")
    end = serializers.DateTimeField(source="trip.end")
    adherence = serializers.FloatField(allow_null=True)


class UnusualWalkSerializer(serializers.ModelSerializer):
    class Meta:
        model = UnusualWalk
        fields = ["id", "kind", "start", "end", "was_fine", "notice"]


class ActivityDaySerializer(serializers.ModelSerializer):
    class Meta:
        model = ActivityDay
        fields = ["day", "worn_s", "active_s", "sitting_s", "long_spells"]


class PossibleFallSerializer(serializers.ModelSerializer):
    class Meta:
        model = PossibleFall
        fields = ["id", "at", "still_after", "notice"]


class Notices(PatientApiView, generics.ListAPIView):
    queryset, serializer_class = Notice.objects.all(), NoticeSerializer


class NoticeAnswer(PatientApiView):
    queryset, serializer_class, lookup_url_kwarg = Notice.objects.all(), NoticeAnswerSerializer, "notice_id"

    @extend_schema(responses=NoticeSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        notice, given = self.get_object(), NoticeAnswerSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        notice_answer(notice=notice, **given.validated_data)
        return Response(NoticeSerializer(notice).data)


class Routes(PatientApiView, generics.ListCreateAPIView):
    queryset, serializer_class = Route.objects.all(), RouteSerializer

    def perform_create(self, serializer: Any) -> None:
        given = serializer.validated_data
        serializer.instance = route_add(patient=self.patient, name=given["name"], lines=lines_checked(given["lines"]))


class OneRoute(PatientApiView, generics.RetrieveDestroyAPIView):
    queryset, serializer_class, lookup_url_kwarg = Route.objects.all(), RouteSerializer, "route_id"

    def perform_destroy(self, instance: Any) -> None:
        route_delete(route=instance)


class Adherence(PatientApiView):
    pagination_class = None

    @extend_schema(parameters=[TripQuerySerializer], responses=JudgedTripSerializer(many=True))
    def get(self, request: Request, **kwargs: Any) -> Response:
        asked = TripQuerySerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        consent_require(self.patient, Purpose.ROUTES)
        ways, now = ways_of(KnownWays.objects.filter(patient=self.patient).first()), timezone.now()
        trips = trips_judged(self.patient, now - timedelta(**asked.validated_data), now, ways)
        return Response(JudgedTripSerializer(trips, many=True).data)


class UnusualWalks(PatientApiView, generics.ListAPIView):
    queryset, serializer_class = UnusualWalk.objects.all(), UnusualWalkSerializer


class ActivityDays(PatientApiView, generics.ListAPIView):
    queryset, serializer_class = ActivityDay.objects.all(), ActivityDaySerializer


class PossibleFalls(PatientApiView, generics.ListAPIView):
    queryset, serializer_class = PossibleFall.objects.all(), PossibleFallSerializer


P = "patients/<uuid:patient_id>/"
urlpatterns = [
    path(P + "notices/", Notices.as_view(), name="notices"),
    path(P + "notices/<uuid:notice_id>/answer/", NoticeAnswer.as_view(), name="notice_answer"),
    path(P + "routes/", Routes.as_view(), name="routes"),
    path(P + "routes/<uuid:route_id>/", OneRoute.as_view(), name="route"),
    path(P + "adherence/", Adherence.as_view(), name="adherence"),
    path(P + "unusual-walks/", UnusualWalks.as_view(), name="unusual_walks"),
    path(P + "activity/", ActivityDays.as_view(), name="activity"),
    path(P + "falls/", PossibleFalls.as_view(), name="falls"),
]
