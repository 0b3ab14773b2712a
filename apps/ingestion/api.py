from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, parsers, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from apps.ingestion.models import Import
from apps.ingestion.take_back import import_take_back
from apps.ingestion.uploads import import_create
from apps.patients.api_access import PatientApiView


class ProblemSerializer(serializers.Serializer):
    file = serializers.CharField()
    message = serializers.CharField()


def _counts(help_text: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), default=dict, help_text=help_text)


class ReportSerializer(serializers.Serializer):
    kept = _counts("New records by kind: fixes, visits, media, plans, posts, exchanges.")
    duplicate = _counts("Records that were there already, by kind.")
    skipped = _counts("Records that were left out, by reason.")
    formats = _counts("Files by format.")
    undated = serializers.IntegerField(default=0, help_text="New pictures with no date.")
    problem_count = serializers.IntegerField(default=0)
    problems = serializers.ListField(child=ProblemSerializer(), default=list)
    remarks = serializers.ListField(child=serializers.CharField(), default=list)


class ImportSerializer(serializers.ModelSerializer):
    report = ReportSerializer()

    class Meta:
        model = Import
        fields = ["id", "created_at", "name", "file_count", "state", "percent", "first_at", "last_at", "report"]


class UploadSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)


class _Imports(PatientApiView):
    queryset = Import.objects.all()
    serializer_class = ImportSerializer
    lookup_url_kwarg = "import_id"


class ImportList(mixins.ListModelMixin, _Imports):
    parser_classes = [parsers.MultiPartParser]

    def get(self, request: Request, **kwargs: Any) -> Response:
        return self.list(request)

    @extend_schema(request=UploadSerializer, responses={202: ImportSerializer})
    def post(self, request: Request, **kwargs: Any) -> Response:
        """Stores the files and queues their import. Ask for it again to follow its progress."""
        upload = UploadSerializer(data=request.data)
        upload.is_valid(raise_exception=True)
        origin = import_create(patient=self.patient, files=upload.validated_data["files"], added_by=self.user)
        return Response(ImportSerializer(origin).data, status.HTTP_202_ACCEPTED)


class ImportDetail(mixins.RetrieveModelMixin, _Imports):
    def get(self, request: Request, **kwargs: Any) -> Response:
        return self.retrieve(request)

    @extend_schema(responses={202: ImportSerializer})
    def delete(self, request: Request, **kwargs: Any) -> Response:
        """Takes the import back."""
        origin = self.get_object()
        import_take_back(origin=origin)
        return Response(ImportSerializer(origin).data, status.HTTP_202_ACCEPTED)


urlpatterns = [
    path("patients/<uuid:patient_id>/imports/", ImportList.as_view(), name="imports"),
    path("patients/<uuid:patient_id>/imports/<uuid:import_id>/", ImportDetail.as_view(), name="import"),
]
