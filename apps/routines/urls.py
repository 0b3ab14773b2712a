from django.urls import include, path

from apps.routines.views import knowledge, routine, trends, week

app_name = "routines"

_of_a_patient = [
    path("routines/", week.week, name="week"),
    path("routines/confirm/", week.confirm_all, name="confirm_all"),
    path("routines/add/", routine.routine_form, name="add"),
    path("routines/<uuid:routine_id>/", routine.routine_page, name="routine"),
    path("routines/<uuid:routine_id>/edit/", routine.routine_form, name="edit"),
    path("routines/<uuid:routine_id>/judge/", week.judge, name="judge"),
    path("routines/suggestions/<uuid:event_id>/", week.accept_suggestion, name="accept_suggestion"),
    path("trends/", trends.trends, name="trends"),
    path("explore/", knowledge.explore, name="explore"),
    path("explore/types/<slug:type_key>/", knowledge.place_type, name="place_type"),
    path("explore/rememberme.owl", knowledge.owl, name="owl"),
]
urlpatterns = [path("p/<uuid:patient_id>/", include(_of_a_patient))]
