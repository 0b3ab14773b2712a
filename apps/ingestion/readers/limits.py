"""Limits on what is read. Each is well above what a real export needs."""

MB = 1 << 20
GB = 1 << 30

MAX_FILE_BYTES = 8 * GB  # one uploaded file, or one file inside an archive
MAX_UNPACKED_BYTES = 50 * GB  # everything inside one archive
MAX_PACKING_RATIO = 500  # judged only above RATIO_FREE_BYTES
RATIO_FREE_BYTES = 100 * MB
MAX_ENTRIES = 200_000
MAX_ARCHIVE_DEPTH = 3
MAX_JSON_DEPTH = 500
MAX_TABLE_BYTES = 250 * MB  # of those that are read whole; a CSV of positions is not
MAX_CALENDAR_BYTES = 20 * MB
MAX_CALENDAR_CPU_S = 120  # A rule that never comes true is searched to the year 9999.
MAX_DEVICES = 100  # in one file; further ones count as one
MAX_LISTING_BYTES = 100 * MB  # a zip's table of contents
MAX_OCCURRENCES = 100_000
MAX_RECORD_BYTES = 64 * MB  # one JSON record or XML element
