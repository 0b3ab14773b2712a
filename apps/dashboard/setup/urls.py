from django.urls import path

from apps.dashboard.setup import views

urlpatterns = [
    path("admin/people/add/", views.patient_add, name="patient_add"),
    path("admin/people/spreadsheet/", views.residents_import, name="residents_import"),
    path("admin/demo/", views.demo_add, name="demo_add"),
    path("p/<uuid:patient_id>/demo/remove/", views.demo_delete, name="demo_remove"),
    path("p/<uuid:patient_id>/profile/", views.profile, name="profile"),
    path("p/<uuid:patient_id>/people/add/", views.person_edit, name="person_add"),
    path("p/<uuid:patient_id>/people/<uuid:person_id>/edit/", views.person_edit, name="person_edit"),
]
