"""The tracker apps that can report live. A new app is one module and one line here."""

from apps.ingestion.live.protocols import gpslogger, overland, owntracks, traccar

PROTOCOLS = {
    "owntracks": owntracks.PROTOCOL,
    "overland": overland.PROTOCOL,
    "traccar": traccar.PROTOCOL,
    "gpslogger": gpslogger.PROTOCOL,
}
