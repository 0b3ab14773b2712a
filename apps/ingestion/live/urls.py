from django.urls import path

from apps.ingestion.live import endpoints, views
from apps.ingestion.live.protocols import PROTOCOLS

# A missing slash must not redirect: some apps would count the redirect as delivery.
ENDINGS = ("", "/", "/<str:device_secret>", "/<str:device_secret>/")

urlpatterns = [
    path("p/<uuid:patient_id>/phones/", views.devices, name="devices"),
    path("p/<uuid:patient_id>/phones/<uuid:device_id>/", views.device, name="device"),
    path("p/<uuid:patient_id>/phones/<uuid:device_id>/disconnect/", views.revoke, name="device_revoke"),
    path("in/photos/<str:device_secret>/app.webmanifest", endpoints.photos_manifest, name="photo_manifest"),
    *(path(f"in/photos{ending}", endpoints.photos, name="photo_sender") for ending in ENDINGS),
    *(
        path(f"in/{kind}{ending}", endpoints.positions, {"kind": kind}, name=kind)
        for kind in PROTOCOLS
        for ending in ENDINGS
    ),
]
