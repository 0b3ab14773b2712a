import pytest


@pytest.fixture(autouse=True)
def _on_a_saturday_morning(time_machine):
    time_machine.move_to("2025-06-14 07:00Z")
