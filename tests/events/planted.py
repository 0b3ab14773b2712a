from tests.events.gazetteer import planted as gazetteer


def plant(patient):
    return gazetteer.plant(patient)
