from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from apps.patients.access import public_view

api = [
    path("", include("apps.patients.api")),
    path("", include("apps.ingestion.api")),
    path("", include("apps.routines.api")),
    path("", include("apps.questions.api")),
    path("", include("apps.wellbeing.api")),
    path("", include("apps.dashboard.api")),
]
urlpatterns = [
    path("api/v1/schema/", public_view(SpectacularAPIView.as_view()), name="api_schema"),
    path("api/v1/", include((api, "api"))),
    path("", include("apps.patients.urls")),
    path("", include("apps.media.urls")),
    path("", include("apps.ingestion.urls")),
    path("", include("apps.events.urls")),
    path("", include("apps.routines.urls")),
    path("", include("apps.questions.urls")),
    path("", include("apps.friendsourcing.urls")),
    path("", include("apps.wellbeing.urls")),
    path("", include("apps.reminiscence.urls")),
    path("", include("apps.archive.urls")),
    path("", include("apps.dashboard.urls")),
]

handler400 = "apps.patients.views.errors.bad_request"
handler403 = "apps.patients.views.errors.forbidden"
handler404 = "apps.patients.views.errors.not_found"
handler500 = "apps.patients.views.errors.server_error"
