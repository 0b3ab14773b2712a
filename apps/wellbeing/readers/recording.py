"""A motion recording from a table or a BNO055 dump, recognised by its content."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import numpy as np

from apps.core.errors import AppError
from apps.core.geo import Floats
from apps.ingestion.readers.entry import Entry
from apps.ingestion.readers.limits import MAX_TABLE_BYTES
from apps.ingestion.readers.walk import DAMAGE, path_entries, unpack
from apps.wellbeing.algorithms.motion import GRAVITY, MIN_RATE_HZ, Motion, length
from apps.wellbeing.readers import bno055

MAX_RATE_HZ = 900
MAX_ACCEL = 16 * GRAVITY  # The widest range of wearable sensors.
BLOCK = 100
EARLIEST_UNIX_S = 946_684_800  # The year 2000. Smaller times count from the start of the recording or the device.
ACCEL_UNITS = (1, GRAVITY, GRAVITY / 1000)  # m/s², g, mg
_ACCEL_HEADINGS = ("a{}", "acc{}", "accel{}", "acceleration{}", "accelerometer{}", "{}acc", "{}accel", "{}axis", "{}")
COLUMNS = {
    "time": ["time", "timestamp", "datetime", "t", "times", "timems", "timestampms", "seconds", "secondselapsed"],
    "date": [],
    **{f"a{axis}": [heading.format(axis) for heading in _ACCEL_HEADINGS] for axis in "xyz"},
}


@dataclass(frozen=True, slots=True)
class Recording:
    motion: Motion
    clock: Literal["elapsed", "unix", "zoned", "local"]  # "local" is a wall clock, counted as if it were UTC.
    unit_s: float = 1  # of the file's numbers
    skipped_rows: int = 0
    lost_packets: int = 0

    def time_text(self, time_s: float) -> str:
        """A time as the file itself would write it."""
        if self.clock in ("elapsed", "unix"):
            return f"{time_s / self.unit_s:.{2 if self.unit_s == 1 else 0}f}"
        text = datetime.fromtimestamp(round(time_s, 3), UTC).isoformat(timespec="milliseconds")
        return text if self.clock == "zoned" else text.removesuffix("+00:00")


def path_recording(path: str | Path) -> Recording:
    if Path(path).is_dir():
        raise AppError("This is a folder. Name the recordings in it.")
    return entry_recording(next(path_entries(Path(path), str(path))))


def entry_recording(entry: Entry) -> Recording:
    return recording_read(entry_bytes(entry, MAX_TABLE_BYTES))


def entry_bytes(entry: Entry, limit_bytes: int) -> bytes:
    """The content of a file, or of the one file packed inside it."""
    data = None
    for inner in unpack(entry):
        if inner.problem or data is not None:
            raise AppError(inner.problem or "The archive holds several files. Unpack it and choose one at a time.")
        try:
            data = inner.read(limit_bytes)
        except DAMAGE as error:
            raise AppError("The file is cut off or damaged. Copy it from the device again.") from error
    if not data or data.isspace():
        raise AppError("The file is empty.")
    return data


def recording_read(data: bytes) -> Recording:
    if bno055.recognises(data):
        motion, lost = bno055.read(data)
        return Recording(Motion(motion.time_s, _in_m_s2(motion.accel)), "elapsed", lost_packets=lost)
    from apps.ingestion.tables import table_read  # pyarrow is slow to import.

    table = table_read(data, COLUMNS, required=["time", "ax", "ay", "az"])
    accel = np.column_stack([table.numbers(f"a{axis}") for axis in "xyz"])
    times = table.numbers("time")
    if 2 * np.isfinite(times).sum() >= len(times):
        return recording_of(times, accel, cut_off=table.cut_off)
    moments = table.moments("time", date_column="date")
    recording = recording_of(moments.seconds, accel, units_s=(1,), cut_off=table.cut_off)
    return Recording(recording.motion, "zoned" if moments.zoned.any() else "local", 1, recording.skipped_rows)


def recording_of(
    times: Floats, accel: Floats, *, units_s: tuple[float, ...] = (1, 1e-3, 1e-6, 1e-9), cut_off: bool = False
) -> Recording:
    """Works out the units: only one of them gives a plausible rate, and only one gives gravity."""
    usable = (np.abs(times) < 1e19) & (np.abs(accel) < 1e6).all(axis=1)
    times, accel = times[usable], accel[usable]
    if len(times) < MIN_RATE_HZ:
        raise AppError("The recording has too few rows with a readable time and three accelerations.")
    ordered, reach = np.sort(times), min(len(times) // 2, 200)
    step = np.median(ordered[reach:] - ordered[:-reach]) / reach
    unit_s = next((unit for unit in units_s if 1 / MAX_RATE_HZ <= step * unit <= 1 / MIN_RATE_HZ), None)
    if unit_s is None:
        raise AppError(
            f"The rows' times are about {step:g} apart, which fits no rate from {MIN_RATE_HZ} to {MAX_RATE_HZ} samples "
            "a second. Record at 50 Hz, with the time in seconds."
        )
    clock: Literal["unix", "elapsed"] = "unix" if np.median(ordered) * unit_s > EARLIEST_UNIX_S else "elapsed"
    motion = Motion(times * unit_s, _in_m_s2(accel))
    return Recording(motion, clock, unit_s, int((~usable).sum()) + cut_off)


def _in_m_s2(accel: Floats) -> Floats:
    size = np.median(length(accel))
    factor = next((factor for factor in ACCEL_UNITS if 0.7 < size * factor / GRAVITY < 3), None)
    # Without gravity, a brisk walk has about the size of one g; but it averages out to nothing, and gravity does not.
    blocks = accel[: len(accel) // BLOCK * BLOCK].reshape(-1, BLOCK, 3) if len(accel) > BLOCK else None
    if factor is None or (blocks is not None and np.median(length(blocks.mean(axis=1))) < 0.4 * size):
        raise AppError(
            f"The accelerations have a typical size of {size:.3g}, which is not gravity in m/s², g or mg. "
            "Export the raw accelerometer, with gravity included."
        )
    return np.clip(accel * factor, -MAX_ACCEL, MAX_ACCEL)
