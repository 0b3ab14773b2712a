from django.urls import include, path, register_converter

from apps.dashboard.views import (
    actions,
    calendar,
    day,
    events,
    library,
    library_changes,
    overview,
    people,
    places,
    search,
)
from apps.dashboard.views.responses import DateConverter

register_converter(DateConverter, "date")

EVENT = "diary/events/<uuid:event_id>/"
PLACE = "places/<uuid:place_id>/"
PERSON = "people/<uuid:person_id>/"

patient_pages = [
    path("", overview.overview, name="overview"),
    path("working/", overview.working, name="working"),
    path("review/", overview.review, name="review"),
    path("undo/<uuid:action_id>/", actions.undo, name="undo"),
    path("diary/", calendar.calendar, name="calendar"),
    path("diary/month/<date:day>/", calendar.calendar, name="month"),
    path("diary/week/<date:day>/", calendar.week, name="week"),
    path("diary/confirm/", calendar.confirm, name="confirm"),
    path("diary/<date:day>/", day.day, name="day"),
    path("diary/<date:day>/outing/", day.outing, name="outing"),
    path("diary/add/", events.add, name="event_add"),
    path(EVENT, events.event, name="event"),
    path(f"{EVENT}edit/", events.edit, name="event_edit"),
    path(f"{EVENT}delete/", actions.delete, name="event_delete"),
    path(f"{EVENT}restore/", actions.restore, name="event_restore"),
    path(f"{EVENT}merge/", actions.merge, name="event_merge"),
    path(f"{EVENT}split/", actions.split, name="event_split"),
    path(f"{EVENT}next-door/", actions.next_door, name="event_next_door"),
    path(f"{EVENT}share/", actions.share, name="event_share"),
    path(f"{EVENT}visibility/", actions.visibility, name="event_visibility"),
    path(f"{EVENT}follow-plan/", actions.follow_plan, name="event_follow_plan"),
    path(f"{EVENT}add-pictures/", actions.add_pictures, name="event_add_pictures"),
    path(f"{EVENT}remove-picture/", actions.remove_picture, name="event_remove_picture"),
    path("places/", places.places, name="places"),
    path(PLACE, places.place, name="place"),
    path(f"{PLACE}name/", places.name, name="place_name"),
    path(f"{PLACE}home/", places.home, name="place_home"),
    path(f"{PLACE}merge/", places.merge, name="place_merge"),
    path(f"{PLACE}visibility/", actions.visibility, name="place_visibility"),
    path("people/", people.people, name="people"),
    path(PERSON, people.person, name="person"),
    path(f"{PERSON}visibility/", actions.visibility, name="person_visibility"),
    path("search/", search.search, name="search"),
    path("photos/", library.library, name="library"),
    path("photos/add/", library.add, name="library_add"),
    path("photos/change/", library_changes.change, name="library_change"),
    path("photos/<uuid:media_id>/", library.photo, name="photo"),
]

app_name = "dashboard"
urlpatterns = [
    path("p/<uuid:patient_id>/", include(patient_pages)),
    path("", include("apps.dashboard.setup.urls")),
]
