from apps.events.edits import events_confirm
from tests.factories import NOON, by_carer, make_event


def plant(patient):
    event = make_event(patient, NOON.replace(day=3))
    return {"day": NOON.date(), "action_id": events_confirm(by=by_carer(patient), events=[event])}
