from apps.reminiscence.models.activities import Activity, Attendance, GroupPhoto
from apps.reminiscence.models.reminders import (
    Acknowledgement,
    AllowedSender,
    PushSettings,
    PushSubscription,
    Reminder,
    ShownCalendar,
    Step,
    Trigger,
)
from apps.reminiscence.models.sessions import Response, Session, Showing
from apps.reminiscence.models.story import Chapter, Memory, Profile, Song

__all__ = [
    "Acknowledgement",
    "Activity",
    "AllowedSender",
    "Attendance",
    "Chapter",
    "GroupPhoto",
    "Memory",
    "Profile",
    "PushSettings",
    "PushSubscription",
    "Reminder",
    "Response",
    "Session",
    "Showing",
    "ShownCalendar",
    "Song",
    "Step",
    "Trigger",
]
