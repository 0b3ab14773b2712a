from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.core.dates import FIRST_YEAR, Precision, When, local_iso, when_parse
from apps.dashboard.forms import LAST_YEAR, STORY_LENGTH
from apps.events.edits import TITLE_LENGTH
from apps.events.models import Event, Place
from apps.ontology.place_types import PLACE_TYPES
from apps.patients.models import Level, Person

MOST_IDS = 500


class MomentField(serializers.DateTimeField):
    """A time with no offset is read in the patient's zone."""

    def default_timezone(self) -> ZoneInfo:
        return self.context["view"].patient.zone

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if not FIRST_YEAR <= moment.year <= LAST_YEAR:
            raise serializers.ValidationError(f"The year must be from {FIRST_YEAR} to {LAST_YEAR}.")
        return moment


def ids_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.UUIDField(), max_length=MOST_IDS, **options)


class PlaceSerializer(serializers.ModelSerializer):
    class Meta:
        model = Place
        fields = ["id", "name", "type", "guess_name", "lat", "lon", "radius_m", "visibility", "is_held"]
        read_only_fields = fields


class EventSerializer(serializers.ModelSerializer):
    start = serializers.SerializerMethodField()
    end = serializers.SerializerMethodField()
    place = PlaceSerializer(allow_null=True, read_only=True)

    class Meta:
        model = Event
        fields = ["id", "title", "start", "end", "precision", "zone", "lat", "lon", "place", "people", "media"]
        fields += ["confidence", "inferred_s", "is_confirmed", "is_background", "is_ongoing", "is_held", "share"]
        fields += ["visibility"]
        read_only_fields = fields

    @extend_schema_field(serializers.DateTimeField(allow_null=True))
    def get_start(self, event: Event) -> str | None:
        return local_iso(event.start, event.zone)

    @extend_schema_field(serializers.DateTimeField(allow_null=True))
    def get_end(self, event: Event) -> str | None:
        return local_iso(event.end, event.zone)


class EventFilterSerializer(serializers.Serializer):
    since = MomentField(required=False, help_text="Only events that end at or after this time.")
    until = MomentField(required=False, help_text="Only events that start before this time.")
    place = serializers.UUIDField(required=False)
    person = serializers.UUIDField(required=False)
    confirmed = serializers.BooleanField(required=False, allow_null=True, default=None)
    home = serializers.BooleanField(default=False, help_text="Include time at home.")


class EventInputSerializer(serializers.Serializer):
    title = serializers.CharField(max_length=TITLE_LENGTH, allow_blank=True, required=False)
    start = MomentField(required=False)
    end = MomentField(required=False)
    roughly = serializers.CharField(max_length=60, required=False, help_text="Instead of start: “summer 1968”.")
    place_name = serializers.CharField(max_length=TITLE_LENGTH, required=False)
    people = ids_field(required=False)
    story = serializers.CharField(max_length=STORY_LENGTH, required=False)
    share = serializers.BooleanField(required=False)
    visibility = serializers.ChoiceField(Level.choices, required=False)

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if "roughly" in data and data.keys() & {"start", "end"}:
            raise serializers.ValidationError("Give either roughly or start and end.")
        if ("start" in data) != ("end" in data):
            raise serializers.ValidationError("Give start and end together.")
        if "roughly" in data:
            data["when"] = when_parse(data["roughly"], self.context["view"].patient.zone)
        elif "start" in data:
            data["when"] = When(data["start"], data["end"], Precision.TIME)
        return data


class EventIdsSerializer(serializers.Serializer):
    events = ids_field(min_length=1)


class SplitSerializer(serializers.Serializer):
    at = MomentField()


class PlaceInputSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=TITLE_LENGTH, required=False)
    type = serializers.ChoiceField(sorted(PLACE_TYPES), allow_blank=True, required=False)
    visibility = serializers.ChoiceField(Level.choices, required=False)


class PlaceMergeSerializer(serializers.Serializer):
    into = serializers.UUIDField()


class PersonSerializer(serializers.ModelSerializer):
    known_since_year = serializers.IntegerField(
        min_value=FIRST_YEAR, max_value=LAST_YEAR, allow_null=True, required=False
    )

    class Meta:
        model = Person
        fields = ["id", "name", "relationship", "email", "phone", "birthday", "lives_nearby", "known_since_year"]
        fields += ["has_died", "is_listed", "visibility", "trust", "photo_id"]
        read_only_fields = ["trust", "photo_id"]


class ActionSerializer(serializers.Serializer):
    action_id = serializers.UUIDField(help_text="Delete actions/{action_id}/ to undo it.")
