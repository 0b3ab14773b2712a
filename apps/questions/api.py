from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.patients.api_access import PatientApiView
from apps.questions import states
from apps.questions.kinds import KINDS
from apps.questions.models import Question, State


class QuestionSerializer(serializers.ModelSerializer):
    text = serializers.CharField(read_only=True)
    kind = serializers.ChoiceField(list(KINDS))

    class Meta:
        model = Question
        fields = ["id", "kind", "text", "state", "event", "place", "media", "worth", "in_conflict"]
        fields += ["created_at", "sent_at", "closed_at"]


class QuestionFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(State.choices, required=False)
    kind = serializers.ChoiceField(list(KINDS), required=False)
    event = serializers.UUIDField(required=False)


class QuestionChangeSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=300, required=False, allow_blank=True, help_text="Empty restores ours.")
    action = serializers.ChoiceField(["approve", "hold", "withdraw"], required=False)


class QuestionView(PatientApiView):
    queryset = Question.objects.select_related("patient")
    serializer_class = QuestionSerializer


class QuestionList(QuestionView, generics.ListAPIView):
    @extend_schema(parameters=[QuestionFilterSerializer])
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        states.states_refresh(patient=self.patient)
        return self.list(request)

    def filter_queryset(self, queryset: Any) -> Any:
        wanted = QuestionFilterSerializer(data=self.request.query_params)
        wanted.is_valid(raise_exception=True)
        return queryset.filter(**wanted.validated_data)


class QuestionDetail(QuestionView):
    def get(self, request: Request, patient_id: UUID, question_id: UUID) -> Response:
        states.states_refresh(patient=self.patient)
        return Response(QuestionSerializer(get_object_or_404(self.get_queryset(), id=question_id)).data)

    @extend_schema(request=QuestionChangeSerializer)
    def patch(self, request: Request, patient_id: UUID, question_id: UUID) -> Response:
        question = get_object_or_404(self.get_queryset(), id=question_id)
        change = QuestionChangeSerializer(data=request.data)
        change.is_valid(raise_exception=True)
        with transaction.atomic():
            if "text" in change.validated_data:
                states.question_reword(question=question, text=change.validated_data["text"])
            match change.validated_data.get("action"):
                case "approve":
                    states.questions_approve(patient=self.patient, user=self.user, questions=[question])
                case "hold":
                    states.question_hold(question=question)
                case "withdraw":
                    states.question_withdraw(question=question)
        return self.get(request, patient_id, question_id)


urlpatterns = [
    path("patients/<uuid:patient_id>/questions/", QuestionList.as_view(), name="questions"),
    path("patients/<uuid:patient_id>/questions/<uuid:question_id>/", QuestionDetail.as_view(), name="question"),
]
