from typing import Any

from django.db import transaction
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from apps.dashboard.api.base import DiaryApiView
from apps.dashboard.api.serializers import PersonSerializer
from apps.events.edits import visibility_set
from apps.patients.models import Person


class PersonView(DiaryApiView):
    queryset = Person.objects.all()
    serializer_class = PersonSerializer
    lookup_url_kwarg = "person_id"

    @transaction.atomic
    def save(self, serializer: Any) -> None:
        # Visibility is folded from claims, so writing the field would not last.
        level = serializer.validated_data.pop("visibility", None)
        person = serializer.save(patient=self.patient)
        if level and level != person.visibility:
            visibility_set(by=self.author, subject=person, level=level)
            person.refresh_from_db()


class PersonList(mixins.ListModelMixin, mixins.CreateModelMixin, PersonView):
    perform_create = PersonView.save

    def get(self, request: Request, **kwargs: Any) -> Response:
        return self.list(request)

    def post(self, request: Request, **kwargs: Any) -> Response:
        return self.create(request)


class PersonDetail(mixins.RetrieveModelMixin, mixins.UpdateModelMixin, PersonView):
    perform_update = PersonView.save

    def get(self, request: Request, **kwargs: Any) -> Response:
        return self.retrieve(request)

    def patch(self, request: Request, **kwargs: Any) -> Response:
        return self.partial_update(request)
