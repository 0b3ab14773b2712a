"""Made-up accelerometer signals and walks. The device's x axis points up when the wearer stands."""

import numpy as np

from apps.core.fixes import Fixes
from apps.core.geo import from_metres
from apps.wellbeing.algorithms.motion import GRAVITY, RATE_HZ, Motion

HOME = (38.71, -9.14)
UPRIGHT, FLAT = (1, 0, 0), (0, 0, 1)


def still(seconds, pose=UPRIGHT, sway=0.03):
    return GRAVITY * np.array(pose) + np.random.default_rng(0).normal(0, sway, (int(seconds * RATE_HZ), 3))


def walking(seconds):
    step = 2 * np.pi * 1.8 * np.arange(seconds * RATE_HZ) / RATE_HZ
    return still(seconds) + np.column_stack((2.5 * np.cos(step), 1.2 * np.cos(step + 1.6), 0.8 * np.sin(step / 2)))


def tumble(size=1.0):
    """A moment of weightlessness, then a second of violent shaking."""
    knocks = np.random.default_rng(1).normal(0, 16 * size, (RATE_HZ, 3)) * np.hanning(RATE_HZ + 20)[10:-10, None]
    return np.vstack((0.3 * still(0.4), knocks + still(1, FLAT)))


def fall(rest_s=45, size=1.0):
    return np.vstack((walking(10), tumble(size), still(rest_s, FLAT)))


def motion(accel, start_s=0.0):
    return Motion(start_s + np.arange(len(accel)) / RATE_HZ, accel)


def table(accel, start_s=0.0, header="time,ax,ay,az"):
    rows = (f"{start_s + n / RATE_HZ:.2f},{x:.3f},{y:.3f},{z:.3f}" for n, (x, y, z) in enumerate(accel))
    return "\n".join([header, *rows, ""]).encode()


def bno055_packets(accel, first=0):
    """At 100 Hz."""
    words = np.hstack((np.repeat(accel, 2, axis=0) * 100, np.full((2 * len(accel), 6), 321))).round().astype("<i2")
    return np.column_stack(((first + np.arange(len(words))).astype(np.int8), words.view(np.int8)))


def dump(packets, between=" ", after="\n"):
    return after.join(between.join(map(str, packet)) for packet in packets).encode()


def way(corners, start_s=0.0, speed_m_s=1.2, every_s=30, accuracy_m=10):
    """Fixes along corners given in metres east and north of home."""
    corners = np.array(corners, dtype=float)
    along_m = np.concatenate(([0], np.cumsum(np.hypot(*np.diff(corners, axis=0).T))))
    time_s = np.arange(0, along_m[-1] / speed_m_s, every_s)
    noise = np.random.default_rng(int(start_s)).normal(0, accuracy_m / 3, (2, len(time_s)))
    east, north = noise + np.array([np.interp(time_s * speed_m_s, along_m, column) for column in corners.T])
    return Fixes.of(start_s + time_s, *from_metres(east, north, *HOME), np.full(len(time_s), accuracy_m))


def stay(spot, start_s, end_s):
    time_s = np.arange(start_s, end_s, 120)
    return Fixes.of(time_s, *from_metres(*np.tile(spot, (len(time_s), 1)).T, *HOME), np.full(len(time_s), 10))


def outing(corners, start_s, home_s=3600):
    """An hour at home, the way there, half an hour's visit, the way back, and home again."""
    there = way(corners, start_s)
    visit = stay(corners[-1], there.time_s[-1] + 30, there.time_s[-1] + 1800)
    back = way(corners[::-1], visit.time_s[-1] + 30)
    after = stay((0, 0), back.time_s[-1] + 30, back.time_s[-1] + home_s)
    return Fixes.join([stay((0, 0), start_s - 3600, start_s), there, visit, back, after])
