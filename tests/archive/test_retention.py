from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from apps.archive.diary import diary_export
from apps.core.jobs import job_enqueue
from apps.dashboard.demo.life import fixes_record, life_generate
from apps.ingestion.tracks import track_span, track_store
from workers.runner import run_until_idle


def test_expired_positions_go_and_their_events_outlast_recomputing(patient, as_carer):
    life = life_generate(3, days=8, first_day=timezone.now().date() - timedelta(days=34), silent_share=0)
    fixes = fixes_record(life, interval_s=120)
    track_store(patient=patient, fixes=fixes, source="test")
    run_until_idle(patient.id)
    before = diary_export(patient)
    as_carer.post(reverse("archive:data", args=[patient.id]), {"action": "retention", "days": 30})
    run_until_idle(patient.id)
    patient.refresh_from_db()
    assert timezone.now() - track_span(patient)[0] < timedelta(days=31)
    track_store(patient=patient, fixes=fixes, source="again")
    job_enqueue("events.detect", patient_id=patient.id, key="all")
    run_until_idle(patient.id)
    after = diary_export(patient)
    assert 0 < after["fixes"] < before["fixes"]
    assert len(before["events"]) > 8
    assert [event["id"] for event in after["events"]] == [event["id"] for event in before["events"]]
