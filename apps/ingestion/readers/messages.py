"""The reasons and explanations in import reports. They are stored in English and translated when shown."""


def gettext_noop(message: str) -> str:
    """Marks text for `makemessages` without needing Django's settings."""
    return message


# Why a record was skipped
NO_TIME = gettext_noop("no readable time")
BAD_TIME = gettext_noop("an impossible date")
NO_POSITION = gettext_noop("no usable position")
NOT_A_POSITION = gettext_noop("not a position")
NOT_A_TRACK = gettext_noop("a waypoint or planned route")
JOURNEY = gettext_noop("a summary of a journey")
OVERFULL_ROW = gettext_noop("more cells than the header has")
UNREADABLE = gettext_noop("unreadable")
NO_CONVERSATION = gettext_noop("a missed call or unsent message")
NO_CONTENT = gettext_noop("a post with no words, place or picture")
CANCELLED = gettext_noop("cancelled")
TOO_FREQUENT = gettext_noop("repeats too often to be an appointment")
OUT_OF_RANGE = gettext_noop("before 2000 or more than a year ahead")
TRASHED = gettext_noop("in the bin of Google Photos")
NOT_A_POST = gettext_noop("from private messages or other parts of Facebook")
OTHER_FILE = gettext_noop("a file of another kind")
BAD_PICTURE = gettext_noop("a picture or recording that cannot be opened")
NO_CONSENT = gettext_noop("no consent is recorded")
PAUSED = gettext_noop("recorded during a pause")
EXPIRED = gettext_noop("older than positions are kept")
NOT_LISTED = gettext_noop("with someone who is not listed under People")

# Remarks on a file that was read
LOCAL_TIMES = gettext_noop("The times name no time zone, so they were taken as local time at each position.")

# What is wrong with a file
EMPTY = gettext_noop("The file is empty.")
UNKNOWN = gettext_noop("This is not a location history, photo, recording, calendar or call log that can be read.")
CUT_OFF = gettext_noop(
    "The file is cut off or damaged part of the way through. What came before that point was kept; "
    "export or download it again for the rest."
)
UNTIMED = gettext_noop(
    "The file has positions but no times, like a planned route. A diary needs to know when each place was reached: "
    "export the recorded track instead."
)
ONLY_WAYPOINTS = gettext_noop(
    "The file holds only waypoints or a planned route, not a recorded track with times, so it cannot make a diary."
)
ONLY_BAD_TIMES = gettext_noop("Every date in the file is impossible, probably because the device's clock was not set.")
ONLY_BAD_POSITIONS = gettext_noop(
    "No record in the file has a usable position. Latitude and longitude must be in degrees, and not both zero."
)
ONLY_OVERFULL = gettext_noop(
    "The rows have more cells than the header. If the numbers have decimal commas, save the table with semicolons."
)
NO_HISTORY = gettext_noop(
    "This Google export holds no location history, because Google now keeps Timeline on the phone. "
    "On Android, open Settings, Location, Location services, Timeline, Export Timeline data. On an iPhone, open "
    "Google Maps, Settings, Location & Privacy, Export Timeline data. Then add that file here."
)
FACEBOOK_HTML = gettext_noop("This Facebook archive is in HTML. Download it again and choose JSON as the format.")
NOTHING_FOUND = gettext_noop("It holds no location history, photo, recording, calendar or call log that can be read.")
ENTITIES = gettext_noop("The file defines XML entities, which no location export does. It was not read.")
BROKEN_ARCHIVE = gettext_noop("The archive is cut off or damaged. Download it again.")
ENCRYPTED = gettext_noop("The archive is protected by a password. Unpack it first, and add the files inside.")
OTHER_DOCUMENT = gettext_noop("This kind of document cannot be read. Save a table of positions as xlsx or CSV.")
NO_LOCATION_CONSENT = gettext_noop(
    "Its positions were not kept, because no consent for recording where they go is on record. "
    "Record it in Settings, then add the file again."
)
NO_CONTACTS_CONSENT = gettext_noop(
    "Nothing was kept, because no consent for noting calls and messages is on record. "
    "Record it in Settings, then add the file again."
)
INTERRUPTED = gettext_noop("The import was interrupted. What it had stored is kept; add the files again for the rest.")
