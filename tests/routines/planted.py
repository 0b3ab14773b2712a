from datetime import time

from apps.routines.algorithms.schedule import Schedule
from apps.routines.edits import Plan, routine_add
from apps.routines.models import Departure, Summary
from tests.factories import NOON, make_person, make_place


def plant(patient):
    place, company = make_place(patient, "The market", "market"), [make_person(patient, "Rui")]
    first, then = (
        routine_add(patient=patient, title="", plan=Plan("place", Schedule((5,)), time(hour), 45, place, "", company))
        for hour in (9, 10)
    )
    first.followers.add(then)
    evidence = {"kept": 0, "due": 3, "kept_before": 8, "due_before": 8}
    Departure.objects.create(patient=patient, kind="missed", routine=first, start=NOON, end=NOON, evidence=evidence)
    Summary.objects.get_or_create(patient=patient)
    return {"routine_id": first.id, "type_key": "market"}
