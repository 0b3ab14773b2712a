from datetime import timedelta

from apps.events.home import home_position
from tests.factories import NOON, make_event, make_place


def test_home_follows_a_move_although_the_profile_still_pins_the_old_one(patient):
    assert home_position(patient) is None
    patient.home_lat, patient.home_lon = 38.7, -9.1
    assert home_position(patient) == (38.7, -9.1)
    new, old = (make_place(patient, lat=lat, lon=-9.1, detected_home=True) for lat in (38.9, 38.7))
    make_event(patient, NOON, place=old, detected_background=True)
    make_event(patient, NOON + timedelta(days=30), place=new, detected_background=True)
    assert home_position(patient) == (38.9, -9.1)
