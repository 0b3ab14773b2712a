from django.urls import include, path

from apps.ingestion import views
from apps.ingestion.live import urls as live

app_name = "ingestion"

_imports = [
    path("", views.imports, name="imports"),
    path("uploads/", views.upload_begin, name="upload_begin"),
    path("<uuid:import_id>/", views.import_report, name="import"),
    path("<uuid:import_id>/parts/", views.upload_parts, name="upload_parts"),
    path("<uuid:import_id>/start/", views.upload_end, name="upload_end"),
    path("<uuid:import_id>/take-back/", views.take_back, name="take_back"),
]
_calendars = [
    path("", views.calendars, name="calendars"),
    path("<uuid:calendar_id>/refresh/", views.calendar_refresh, name="calendar_refresh"),
    path("<uuid:calendar_id>/remove/", views.calendar_remove, name="calendar_remove"),
]
urlpatterns = [
    *live.urlpatterns,
    path("p/<uuid:patient_id>/imports/", include(_imports)),
    path("p/<uuid:patient_id>/calendars/", include(_calendars)),
]
