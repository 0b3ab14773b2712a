from apps.ingestion.live.arrivals import file_receive
from apps.ingestion.live.devices import device_add
from apps.ingestion.models import Delivery
from tests.factories import NOON
from tests.media.samples import photo


def plant(patient):
    phone, sender = (device_add(patient=patient, kind=kind) for kind in ("owntracks", "photos"))
    Delivery.objects.create(patient=patient, device=phone, columns=[[NOON.timestamp()], [38.71], [-9.14], [10]])
    file_receive(device=sender, file=photo(kind="PNG"), name="shared.png")
    return {"device_id": phone.id, "device_secret": "not-a-secret"}
