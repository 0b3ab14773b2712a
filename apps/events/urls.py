from apps.events.gazetteer import urls as gazetteer

app_name = "events"
urlpatterns = [*gazetteer.urlpatterns]
