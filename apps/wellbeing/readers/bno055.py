"""Dumps from a BNO055: signed decimal bytes, 19 to a packet, 100 packets a second.

A packet is a sequence number, then little-endian 16-bit x, y, z for the accelerometer, magnetometer and gyroscope.
"""

import json
import re

import numpy as np

from apps.core.errors import AppError
from apps.wellbeing.algorithms.motion import Motion

PACKET = 19
RATE_HZ = 100
PER_M_S2 = 100
CHECKED_TOGETHER = 100
_SEPARATORS = str.maketrans(dict.fromkeys(',;[]"\t', " "))
_BYTES = re.compile(r"(?: *[-+]?\d{1,3}(?= |$))* *", re.ASCII)


def _lines(data: bytes) -> list[str]:
    return data.decode(json.detect_encoding(data), "replace").translate(_SEPARATORS).splitlines()


def recognises(data: bytes) -> bool:
    """Nearly all of its start is small whole numbers, and no header names an accelerometer's columns."""
    lines = _lines(data[:8192])
    words = " ".join(lines).split()
    numbers = sum(bool(_BYTES.fullmatch(word)) for word in words)
    has_header = any(len(line.split()) in (4, 7) and "time" in line.lower() for line in lines)
    return numbers >= max(PACKET, 0.9 * len(words)) and not has_header


def read(data: bytes) -> tuple[Motion, int]:
    """The samples, and how many packets were lost."""
    lines = [line for line in _lines(data) if line.strip()]
    lines[-1] = lines[-1].rstrip("- ")  # Cut off just after a sign.
    lines = [line for line in lines if _BYTES.fullmatch(line)]
    whole = [line for line in lines if len(line.split()) == PACKET]
    by_line = 2 * len(whole) > len(lines)  # Then a damaged line costs only its own packet.
    values = np.fromstring(" ".join(whole if by_line else lines), dtype=np.int16, sep=" ")
    if len(values) < 2 * PACKET or values.min() < -128 or values.max() > 255:
        raise AppError("This is no BNO055 dump: that holds bytes from -128 to 127, 19 to a packet.")
    stream = values.astype(np.uint8)
    start = 0 if by_line else max(range(PACKET), key=lambda at: np.sum(np.diff(stream[at::PACKET][:50]) == 1))
    packets = stream[start : start + (len(stream) - start) // PACKET * PACKET].reshape(-1, PACKET)

    sequence = packets[:, 0]
    wraps_early = sequence.max() == 127 and np.any((sequence[:-1] == 127) & (sequence[1:] == 0))
    steps = np.diff(sequence).astype(int) % (128 if wraps_early else 256)
    for at in range(0, len(steps), CHECKED_TOGETHER):
        checked = steps[max(min(at, len(steps) - CHECKED_TOGETHER), 0) :][:CHECKED_TOGETHER]
        if np.mean((checked >= 1) & (checked <= 8)) < 0.4:
            raise AppError(f"The sequence numbers stop counting up near packet {at + 1:,}: bytes are missing there.")
    fresh = np.concatenate(([True], steps > 0))
    time_s = np.concatenate(([0], np.cumsum(steps))) / RATE_HZ
    accel = packets[fresh, 1:7].copy().view("<i2") / PER_M_S2
    return Motion(time_s[fresh], accel), int(np.maximum(steps - 1, 0).sum())
