"""What is refused before any decoding. Each limit is above what phones and scanners produce."""

MAX_PHOTO_BYTES = 200 * 2**20
MAX_RECORDING_BYTES = 2 * 2**30
# JPEG decodes at an eighth of its size, so a 200-megapixel phone photo is cheap. Other formats decode whole.
MAX_JPEG_PIXELS = 260_000_000
MAX_PIXELS = 110_000_000
MAX_VIDEO_PIXELS = 8192 * 4320
MAX_DURATION_S = 4 * 3600
