from django.urls import path

from apps.events import views
from apps.events.gazetteer import urls as gazetteer

app_name = "events"

urlpatterns = [
    path("p/<uuid:patient_id>/detection/", views.detection_settings, name="detection"),
    path("p/<uuid:patient_id>/detection/preview/", views.preview, name="preview"),
    *gazetteer.urlpatterns,
]
