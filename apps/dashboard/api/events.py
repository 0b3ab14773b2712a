from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Prefetch
from django.shortcuts import get_list_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from apps.core.dates import When
from apps.dashboard.api.base import DiaryApiView
from apps.dashboard.api.serializers import (
    ActionSerializer,
    EventFilterSerializer,
    EventIdsSerializer,
    EventInputSerializer,
    EventSerializer,
    SplitSerializer,
)
from apps.dashboard.changes import event_change
from apps.dashboard.diary import NEWEST_FIRST
from apps.events import edits
from apps.events.claims import Statement, action_undo, claims_add
from apps.events.models import Claim, ClaimKind, Event
from apps.media.models import Media
from apps.patients.consent import consent_require
from apps.patients.models import Person, Purpose

LOOKUPS = {"since": "end__gte", "until": "start__lt", "place": "place", "person": "people", "confirmed": "is_confirmed"}


class EventView(DiaryApiView):
    queryset = (
        Event.objects.active()
        .select_related("place")
        .prefetch_related("people", Prefetch("media", Media.objects.filter(is_removed=False).only("id")))
        .order_by(*NEWEST_FIRST)
    )
    serializer_class = EventSerializer
    lookup_url_kwarg = "event_id"

    def audience(self, event: Event, data: dict[str, Any]) -> list[Statement]:
        if data.get("share"):
            consent_require(self.patient, Purpose.FAMILY)
        choices = (("share", ClaimKind.SHARE, "on"), ("visibility", ClaimKind.VISIBILITY, "level"))
        return [(event, kind, {key: data[name]}) for name, kind, key in choices if name in data]


class EventList(mixins.ListModelMixin, EventView):
    def filter_queryset(self, queryset: Any) -> Any:
        wanted = self.read(EventFilterSerializer, self.request.query_params)
        events = queryset if wanted["home"] else queryset.listed()
        return events.filter(**{LOOKUPS[name]: wanted[name] for name in LOOKUPS if wanted.get(name) is not None})

    @extend_schema(parameters=[EventFilterSerializer])
    def get(self, request: Request, **kwargs: Any) -> Response:
        """The diary, newest first."""
        return self.list(request)

    @extend_schema(request=EventInputSerializer, responses={201: EventSerializer})
    @transaction.atomic
    def post(self, request: Request, **kwargs: Any) -> Response:
        """Adds a confirmed event. The `Action-Id` header of this and every other change undoes it."""
        data, by, patient = self.read(EventInputSerializer), self.author, self.patient
        event, action_id = edits.event_add(
            by=by,
            patient=patient,
            when=data.get("when", When()),
            title=data.get("title", ""),
            place=edits.place_ensure(by=by, patient=patient, name=data["place_name"]) if "place_name" in data else None,
            people=self.rows(Person.objects, data.get("people", [])),
            story=data.get("story", ""),
        )
        claims_add(by=by, statements=self.audience(event, data), action_id=action_id)
        return self.changed(event.id, action_id, 201)


class EventDetail(mixins.RetrieveModelMixin, EventView):
    def get(self, request: Request, **kwargs: Any) -> Response:
        return self.retrieve(request)

    @extend_schema(request=EventInputSerializer)
    def patch(self, request: Request, **kwargs: Any) -> Response:
        """A `place_name` for a visit to an unnamed place names every visit to it."""
        event, data = self.get_object(), self.read(EventInputSerializer)
        action_id = event_change(
            by=self.author,
            event=event,
            title=data.get("title"),
            when=data.get("when"),
            place_name=data.get("place_name", ""),
            people=self.rows(Person.objects, data["people"]) if "people" in data else None,
            story=data.get("story", ""),
            also=self.audience(event, data),
        )
        return self.changed(event.id, action_id)

    def delete(self, request: Request, **kwargs: Any) -> Response:
        action_id = edits.event_delete(by=self.author, event=self.get_object())
        return Response(status=204, headers={"Action-Id": str(action_id)})


class EventsConfirm(EventView):
    @extend_schema(request=EventIdsSerializer, responses=ActionSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        events = self.rows(Event.objects.active(), self.read(EventIdsSerializer)["events"])
        action_id = str(edits.events_confirm(by=self.author, events=events))
        return Response({"action_id": action_id}, headers={"Action-Id": action_id})


class EventMerge(EventView):
    @extend_schema(request=EventIdsSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        """Merges the given events into this one."""
        event = self.get_object()
        others = self.rows(Event.objects.active(), self.read(EventIdsSerializer)["events"])
        return self.changed(event.id, edits.events_merge(by=self.author, events=[event, *others]))


class EventSplit(EventView):
    @extend_schema(request=SplitSerializer, responses={201: EventSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        """Returns the later part."""
        event = self.get_object()
        later, action_id = edits.event_split(by=self.author, event=event, at=self.read(SplitSerializer)["at"])
        return self.changed(later.id, action_id, 201)


class ActionUndo(DiaryApiView):
    queryset = Claim.objects.all()
    serializer_class = ActionSerializer

    def delete(self, request: Request, action_id: UUID, **kwargs: Any) -> Response:
        """Undoes one change."""
        get_list_or_404(self.get_queryset(), action_id=action_id)
        action_undo(patient=self.patient, action_id=action_id)
        return Response(status=204)
