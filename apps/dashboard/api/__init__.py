from django.urls import include, path

from apps.dashboard.api import events, people, places

patient_endpoints = [
    path("events/", events.EventList.as_view(), name="events"),
    path("events/confirm/", events.EventsConfirm.as_view(), name="events_confirm"),
    path("events/<uuid:event_id>/", events.EventDetail.as_view(), name="event"),
    path("events/<uuid:event_id>/merge/", events.EventMerge.as_view(), name="event_merge"),
    path("events/<uuid:event_id>/split/", events.EventSplit.as_view(), name="event_split"),
    path("actions/<uuid:action_id>/", events.ActionUndo.as_view(), name="action"),
    path("places/", places.PlaceList.as_view(), name="places"),
    path("places/<uuid:place_id>/", places.PlaceDetail.as_view(), name="place"),
    path("places/<uuid:place_id>/merge/", places.PlaceMerge.as_view(), name="place_merge"),
    path("people/", people.PersonList.as_view(), name="people"),
    path("people/<uuid:person_id>/", people.PersonDetail.as_view(), name="person"),
]

urlpatterns = [path("patients/<uuid:patient_id>/", include(patient_endpoints))]
