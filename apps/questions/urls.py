from django.urls import path

from apps.questions import views

app_name = "questions"
urlpatterns = [
    path("p/<uuid:patient_id>/questions/", views.queue, name="queue"),
    path("p/<uuid:patient_id>/questions/approve/", views.approve, name="approve"),
    path("p/<uuid:patient_id>/questions/sending/", views.sending, name="sending"),
    path("p/<uuid:patient_id>/questions/<uuid:question_id>/", views.change, name="change"),
]
