from apps.ingestion.models.calendars import Calendar, Plan
from apps.ingestion.models.imports import Import, ImportedMedia, UploadPart
from apps.ingestion.models.live import Arrival, Delivery, Device
from apps.ingestion.models.observations import Change, Exchange, Post, TrackDay, Visit

__all__ = [
    "Arrival",
    "Calendar",
    "Change",
    "Delivery",
    "Device",
    "Exchange",
    "Import",
    "ImportedMedia",
    "Plan",
    "Post",
    "TrackDay",
    "UploadPart",
    "Visit",
]
