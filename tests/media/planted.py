from apps.media.copies import copy_ensure
from apps.media.storing import media_store
from tests.media.samples import photo


def plant(patient):
    media, _ = media_store(patient=patient, file=photo("2025:06:17 12:30:00", position=(38.71, -9.14)), name="a.jpg")
    copy_ensure(media, "thumb")
    return {"media_id": media.id, "size": "thumb"}
