from django.urls import path

from apps.events.gazetteer import views

urlpatterns = [
    path("admin/place-names/", views.sources, name="place_names"),
    path("admin/place-names/upload/", views.upload, name="extract_upload"),
    path("admin/place-names/remove/", views.remove, name="extract_remove"),
]
