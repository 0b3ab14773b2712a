"""GPSLogger fills in an address of our choosing, so it is given Traccar's keys."""

from dataclasses import replace

from apps.ingestion.live.protocols import traccar
from apps.ingestion.live.protocols.base import Credential

_TEMPLATE = "lat=%LAT&lon=%LON&timestamp=%TIMESTAMP&accuracy=%ACC&batt=%BATT&charge=%ISCHARGING"


def values(credential: Credential) -> dict[str, str]:
    return {"url": f"{traccar.values(credential)['url']}?{_TEMPLATE}"}


PROTOCOL = replace(traccar.PROTOCOL, values=values, setup_link=None)
