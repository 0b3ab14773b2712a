from apps.ingestion.live import urls as live

app_name = "ingestion"
urlpatterns = [*live.urlpatterns]
