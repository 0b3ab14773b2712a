from datetime import timedelta

import numpy as np
from django.core.files.base import ContentFile
from django.utils import timezone

from apps.wellbeing import models
from apps.wellbeing.activity_days import seconds_store
from apps.wellbeing.algorithms.activity import Activity


def plant(patient):
    now, own = timezone.now(), {"patient": patient}
    walk = models.UnusualWalk.objects.create(
        **own, kind="off_route", start=now - timedelta(days=3), end=now - timedelta(days=3), lat=38.7, lon=-9.1
    )
    route = models.Route.objects.create(
        **own, name="To the bakery", lines=[[[38.7, -9.1], [38.71, -9.1]]], length_m=1112
    )
    upload = models.MotionUpload(**own, name="belt.csv", worn="waist", state="needs_start")
    upload.file.save("recording", ContentFile(b"time,ax,ay,az\n"))
    parts = [(int(now.timestamp()) - 600, np.full(600, Activity.WALKING, dtype=np.uint8))]
    seconds_store(patient=patient, source=f"upload:{upload.id}", upload=upload, parts=parts, frame=None)
    models.KnownWays.objects.get_or_create(**own)
    models.MotionBatch.objects.create(
        **own, source="device", worn="wrist", start_s=0, end_s=0, samples=bytes(32), is_read=True
    )
    models.ActivityGoal.objects.create(**own, minutes_a_day=30)
    models.PossibleFall.objects.create(**own, at=now, source="device", strength=20)
    models.BatteryForecast.objects.create(**own, made_at=now)
    return {"walk_id": walk.id, "route_id": route.id, "motion_upload_id": upload.id}
