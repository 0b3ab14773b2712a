from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import exceptions
from rest_framework.response import Response

from apps.events.claims import Author
from apps.patients.api_access import PatientApiView


class DiaryApiView(PatientApiView):
    @property
    def author(self) -> Author:
        return Author(user=self.user, channel="api")

    def read(self, serializer_class: Any, data: Any = None) -> dict[str, Any]:
        given = self.request.data if data is None else data
        serializer = serializer_class(data=given, context=self.get_serializer_context())
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def rows(self, rows: Any, ids: list[UUID]) -> list[Any]:
        """The patient's rows with these ids, in that order."""
        found = rows.filter(patient=self.patient).in_bulk(ids)
        if missing := [str(one) for one in ids if one not in found]:
            raise exceptions.ValidationError(f"Not in this diary: {', '.join(missing)}.")
        return [found[one] for one in ids]

    def changed(self, row_id: UUID, action_id: UUID, status: int = 200) -> Response:
        row = get_object_or_404(self.get_queryset(), id=row_id)
        return Response(self.get_serializer(row).data, status, headers={"Action-Id": str(action_id)})
