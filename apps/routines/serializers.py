from django.utils.translation import gettext as _
from rest_framework import serializers

from apps.core.errors import AppError
from apps.events.models import Place
from apps.ontology.place_types import PLACE_TYPES
from apps.patients.access import row_for
from apps.patients.models import Patient, Person
from apps.routines.edits import REPEATS, Plan, schedule_from
from apps.routines.models import Departure, Kind, Routine, Verdict
from apps.routines.notices import departure_text


def _weekdays(**options: bool) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=6),
        help_text="Monday is 0",
        **options,  # type: ignore[arg-type]
    )


class RoutineSerializer(serializers.ModelSerializer[Routine]):
    name = serializers.CharField()
    kind = serializers.CharField(help_text="place, type, leaving or returning")
    period = serializers.CharField(help_text="daily, weekdays, weekly, fortnightly or monthly")
    weekdays = _weekdays()
    start = serializers.TimeField(format="%H:%M", help_text="Local time")
    when = serializers.CharField(source="when_text")
    evidence = serializers.CharField(source="evidence_text", allow_blank=True)
    is_before = serializers.PrimaryKeyRelatedField[Routine](source="followers", many=True, read_only=True)
    is_after = serializers.PrimaryKeyRelatedField[Routine](source="leaders", many=True, read_only=True)
    people = serializers.PrimaryKeyRelatedField[Person](many=True, read_only=True)

    class Meta:
        model = Routine
        fields = [
            *("id", "name", "title", "verdict", "kind", "place", "place_type", "lat", "lon", "people", "period"),
            *("weekdays", "nth", "month_day", "start", "spread_min", "length_min", "when", "evidence", "kept_count"),
            *("due_count", "first_day", "last_day", "shifted_on", "has_ended", "rules", "is_before", "is_after"),
            "leads_home",
        ]


class OccurrenceSerializer(serializers.Serializer[None]):
    date = serializers.CharField()
    outcome = serializers.ChoiceField(["kept", "other_time", "missed", "silent"])
    event = serializers.UUIDField(source="event_id", allow_null=True)


class RoutineDetailSerializer(RoutineSerializer):
    history = OccurrenceSerializer(many=True)

    class Meta(RoutineSerializer.Meta):
        fields = [*RoutineSerializer.Meta.fields, "history"]


class RoutineChangeSerializer(serializers.Serializer[None]):
    title = serializers.CharField(max_length=100, required=False, allow_blank=True)
    verdict = serializers.ChoiceField(Verdict.choices, required=False)


class NewRoutineSerializer(serializers.Serializer[None]):
    title = serializers.CharField(max_length=100, default="", allow_blank=True)
    place = serializers.UUIDField(required=False)
    place_type = serializers.CharField(default="", allow_blank=True, help_text="For any place of one kind")
    repeat = serializers.ChoiceField(list(REPEATS), default="weekly")
    weekdays = _weekdays(required=False)
    on = serializers.DateField(required=False, help_text="Unless weekly: one date on which it happens")
    start = serializers.TimeField()
    length_min = serializers.IntegerField(min_value=0, max_value=1440, default=60)
    people = serializers.ListField(child=serializers.UUIDField(), max_length=50, required=False)

    def plan(self, patient: Patient) -> Plan:
        given = self.validated_data
        place = row_for(patient, Place, given["place"]) if "place" in given else None
        place_type = "" if place else given["place_type"]
        if place_type and place_type not in PLACE_TYPES:
            raise AppError(_("That is not a type of place."))
        if not (place or place_type or given["title"]):
            raise AppError(_("Give it a name, since it has no place to be called after."))
        schedule = schedule_from(given["repeat"], given.get("weekdays", ()), given.get("on"))
        people = [row_for(patient, Person, person_id) for person_id in given.get("people", ())]
        kind = Kind.TYPE if place_type else Kind.PLACE
        return Plan(kind, schedule, given["start"], given["length_min"], place, place_type, people)


class DepartureSerializer(serializers.ModelSerializer[Departure]):
    kind = serializers.CharField(help_text="missed, fading, night or long")
    text = serializers.SerializerMethodField()

    class Meta:
        model = Departure
        fields = ["kind", "routine", "start", "end", "text", "evidence"]

    def get_text(self, departure: Departure) -> str:
        return departure_text(departure)


class WeekSerializer(serializers.Serializer[None]):
    monday = serializers.CharField()
    watched_days = serializers.IntegerField()
    out_min = serializers.IntegerField(help_text="In all, on the watched days")
    places = serializers.IntegerField()
    people = serializers.IntegerField()


class AlikeSerializer(serializers.Serializer[None]):
    event = serializers.UUIDField()
    likeness = serializers.FloatField(help_text="From 0 to 1")
