import json
from io import StringIO

from django.core.management import call_command

from apps.core.dates import When
from apps.events.edits import event_add
from tests.dashboard.diaries import make_day
from tests.factories import by_carer, make_media_row


def test_export_lists_outings_in_local_time_with_null_for_the_unknown(patient, monkeypatch):
    monkeypatch.setattr("apps.core.database.database_prepare", lambda: None)
    day = make_day(patient, media=[make_media_row(patient, name="cake.jpg")])
    type(day.stop).objects.filter(id=day.stop.id).update(guess_name="A guess")
    event_add(by=by_carer(patient), patient=patient, when=When(), title="Long ago")
    output = StringIO()
    call_command("export_diary", patient=str(patient.id), stdout=output)
    diary = json.loads(output.getvalue())
    assert (diary["fixes"], diary["routines"]) == (190, [])
    assert [[event[key] for key in ("start", "lat", "place", "people", "photos")] for event in diary["events"]] == [
        ["2025-06-17T12:00:00+01:00", 38.714, "Café Central", ["Rui Costa"], ["cake.jpg"]],
        ["2025-06-17T13:30:00+01:00", 38.717, None, [], []],
        [None, None, None, [], []],
    ]
