from django.urls import path

from apps.wellbeing.views import activity, devices, notices, routes

app_name = "wellbeing"
P = "p/<uuid:patient_id>/"
RECORDING = P + "activity/recordings/<uuid:motion_upload_id>/"

urlpatterns = [
    path(P + "notices/", notices.notices, name="notices"),
    path(P + "notices/<uuid:notice_id>/answer/", notices.answer, name="answer"),
    path(P + "wellbeing/", notices.settings, name="settings"),
    path(P + "wellbeing/erase/", activity.erase, name="erase"),
    path(P + "routes/", routes.routes, name="routes"),
    path(P + "routes/add/", routes.draw, name="draw"),
    path(P + "routes/upload/", routes.upload, name="route_upload"),
    path(P + "routes/<uuid:route_id>/remove/", routes.remove, name="route_remove"),
    path(P + "routes/walks/<uuid:walk_id>/", routes.walk, name="walk"),
    path(P + "activity/", activity.activity, name="activity"),
    path(P + "activity/recordings/", activity.upload, name="upload"),
    path(RECORDING + "start/", activity.date_upload, name="upload_start"),
    path(RECORDING + "remove/", activity.remove_upload, name="upload_remove"),
    path(P + "phones/<uuid:device_id>/battery/", devices.battery, name="battery"),
    path("in/sensor/", devices.sensor, name="sensor"),
]
