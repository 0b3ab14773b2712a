from django.urls import path

from apps.archive.views import data, upkeep

app_name = "archive"
urlpatterns = [
    path("p/<uuid:patient_id>/data/", data.data, name="data"),
    path("p/<uuid:patient_id>/data/archive/<uuid:export_id>/", data.export_download, name="export"),
    path("p/<uuid:patient_id>/data/erase/", data.erase, name="erase"),
    path("p/<uuid:patient_id>/people/<uuid:person_id>/erase/", data.person_erase, name="person_erase"),
    path("admin/status/", upkeep.status, name="status"),
    path("admin/status/resume/", upkeep.resume, name="resume"),
    path("admin/status/jobs/<uuid:job_id>/", upkeep.job_act, name="job"),
    path("admin/backups/", upkeep.backups, name="backups"),
]
