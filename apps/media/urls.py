from django.urls import path

from apps.media import views

app_name = "media"
urlpatterns = [
    path("p/<uuid:patient_id>/media/<uuid:media_id>/<slug:size>/", views.file, name="file"),
    path("r/<str:token>/media/<uuid:media_id>/<slug:size>/", views.relative_file, name="relative_file"),
    path("s/media/<uuid:media_id>/<slug:size>/", views.screen_file, name="screen_file"),
]
