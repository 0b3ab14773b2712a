from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from apps.patients.access import public_view

PAGE_APPS = ["core", "patients", "media", "ingestion", "events", "routines", "questions", "friendsourcing"]
PAGE_APPS += ["wellbeing", "reminiscence", "archive", "dashboard"]
API_APPS = ["patients", "ingestion", "routines", "questions", "friendsourcing", "wellbeing", "dashboard"]

from importlib.util import find_spec  # noqa: E402

api = [path("", include(f"apps.{app}.api")) for app in API_APPS if find_spec(f"apps.{app}.api")]
urlpatterns = [
    path("api/v1/schema/", public_view(SpectacularAPIView.as_view()), name="api_schema"),
    path("api/v1/", include((api, "api"))),
    *(path("", include(f"apps.{app}.urls")) for app in PAGE_APPS if find_spec(f"apps.{app}.urls")),
]
