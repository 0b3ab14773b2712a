from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from apps.dashboard.api.base import DiaryApiView
from apps.dashboard.api.serializers import PlaceInputSerializer, PlaceMergeSerializer, PlaceSerializer
from apps.events import edits
from apps.events.claims import Statement, claims_add
from apps.events.models import ClaimKind, Place


class PlaceView(DiaryApiView):
    queryset = Place.objects.filter(merged_into=None).exclude(name="", lat=None).order_by("created_at", "id")
    serializer_class = PlaceSerializer
    lookup_url_kwarg = "place_id"


class PlaceList(mixins.ListModelMixin, PlaceView):
    def get(self, request: Request, **kwargs: Any) -> Response:
        return self.list(request)


class PlaceDetail(mixins.RetrieveModelMixin, PlaceView):
    def get(self, request: Request, **kwargs: Any) -> Response:
        return self.retrieve(request)

    @extend_schema(request=PlaceInputSerializer)
    def patch(self, request: Request, **kwargs: Any) -> Response:
        """A name goes on every visit."""
        place, data = self.get_object(), self.read(PlaceInputSerializer)
        statements: list[Statement] = []
        if data.keys() & {"name", "type"}:
            name, place_type = data.get("name", place.name), data.get("type", place.type)
            statements.append(edits.naming(place, name=name, place_type=place_type))
        if "visibility" in data:
            statements.append((place, ClaimKind.VISIBILITY, {"level": data["visibility"]}))
        return self.changed(place.id, claims_add(by=self.author, statements=statements))


class PlaceMerge(PlaceView):
    @extend_schema(request=PlaceMergeSerializer)
    def post(self, request: Request, **kwargs: Any) -> Response:
        """Moves this place's visits to another, and returns that one."""
        other = self.get_object()
        [kept] = self.rows(self.get_queryset(), [self.read(PlaceMergeSerializer)["into"]])
        return self.changed(kept.id, edits.places_merge(by=self.author, kept=kept, other=other))
