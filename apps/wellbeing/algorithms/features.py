"""What the activity classifiers see: one row a second, measured along the wearer's body instead of the device's axes.

Walking reveals how the device is worn. Gravity gives "up". The body vaults over each leg like an inverted pendulum,
slowing while it rises, which gives "forward". Turning the device therefore changes nothing.
"""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from apps.core.geo import Floats
from apps.wellbeing.algorithms.motion import RATE_HZ, Stretch, length, moving_mean, runs, tremor, unit

WINDOW = 128  # 2.56 s: two strides
MOVING_ABOVE = 0.6  # m/s², the deviation of the magnitude
MIN_WALK_S = 5
NEARBY_WALKING_S = 150
SHIFT_ABOVE = 0.4  # m/s² of sway while changing posture
MAX_SHIFT_S = 14
MIN_RISE_M = 0.1
MIN_LEAN = 0.12
SHIFT_BEFORE, SHIFT_AFTER = slice(3, 6), slice(6, 9)  # among the posture features
LYING_BELOW = 0.35  # The cosine of a 70° tilt.
# Up and forward for a phone lying lengthwise on a belt, as in the training data; assumed until the wearer walks.
BELT_FRAME = np.array([[0.97, -0.22, -0.09], [0.23, 0.69, 0.68]])
BAND_EDGES = [1, 3, 6, 9, 13, 18, 26, 39]  # FFT bins of 0.39 Hz


def windows(signal: Any) -> Any:
    """A window centred on each second, samples last; at the ends, the nearest whole window."""
    seconds = -(-len(signal) // RATE_HZ)
    if len(signal) < WINDOW:
        signal = np.pad(signal, [(0, WINDOW - len(signal))] + [(0, 0)] * (signal.ndim - 1), mode="reflect")
    starts = np.clip(np.arange(seconds) * RATE_HZ + (RATE_HZ - WINDOW) // 2, 0, len(signal) - WINDOW)
    return sliding_window_view(signal.astype(np.float32), WINDOW, axis=0)[starts]


def is_moving(stretch: Stretch) -> Any:
    """For each second. A burst too short for a walk, or a brief one that ends turned over, is a change of posture."""
    moving = windows(length(stretch.accel)).std(axis=1) > MOVING_ABOVE
    for start, stop in zip(*runs(moving), strict=True):
        if moving[start] and stop - start < min(2 * MIN_WALK_S, len(moving)):
            edges = max(start - 1, 0), min(stop, len(moving) - 1)
            before, after = (unit(_second(stretch.accel, at).mean(axis=0)) for at in edges)
            moving[start:stop] = stop - start >= MIN_WALK_S and before @ after > 0.7
    return moving


def _second(signal: Floats, index: int) -> Floats:
    return signal[index * RATE_HZ : (index + 1) * RATE_HZ]


def tremor_by_second(stretch: Stretch) -> Floats:
    middles = np.arange(0, len(stretch.accel), RATE_HZ) + RATE_HZ // 2
    return tremor(stretch.accel).take(middles, mode="clip")


def vertical_speed(accel: Floats, over_s: float) -> Floats:
    """In m/s, with whatever changes more slowly than `over_s` removed as drift."""
    magnitude, width = length(accel), round(over_s * RATE_HZ)
    speed = np.cumsum(magnitude - moving_mean(magnitude, width)) / RATE_HZ
    return speed - moving_mean(speed, width)


def body_frames(stretch: Stretch, moving: Any) -> Floats | None:
    """Up and forward in the device's axes for each second, from the nearest steady walking; None without any."""
    accel = windows(stretch.accel)
    gravity = accel.mean(axis=2)
    turn = length(np.diff(unit(gravity), axis=0, prepend=unit(gravity[:1])))
    steady = moving_mean(moving & (turn < 0.1), MIN_WALK_S) > 0.99
    if not steady.any():
        return None
    rise = windows(vertical_speed(stretch.accel, 0.6))[steady]
    push = -np.einsum("wat,wt->wa", accel[steady] - gravity[steady, :, None], rise)
    total = np.cumsum(np.vstack((np.zeros(6), np.hstack((unit(gravity[steady]), unit(push))))), axis=0)
    span = min(NEARBY_WALKING_S, len(push))
    first = np.clip(np.cumsum(steady) - span // 2, 0, len(push) - span)
    nearby = total[first + span] - total[first]
    up, forward = unit(nearby[:, :3]), nearby[:, 3:]
    return np.stack((up, unit(forward - up * np.sum(forward * up, axis=1, keepdims=True))), axis=1)


def belt_frames(stretch: Stretch) -> Floats:
    seconds = -(-len(stretch.accel) // RATE_HZ)
    upside_down = np.median(stretch.accel[:, 0]) < -5
    return np.broadcast_to(BELT_FRAME * ([-1, -1, 1] if upside_down else 1), (seconds, 2, 3))


def posture_features(stretch: Stretch, frames: Floats, moving: Any) -> tuple[Floats, Any]:
    """The body's lean, and how it last changed height and next does; and for each second, whether it is lying."""
    gravity = unit(windows(stretch.accel).mean(axis=2))
    up, forward = frames[:, 0], frames[:, 1]
    lying = np.sum(gravity * up, axis=1) < LYING_BELOW
    back = np.sum(gravity * forward, axis=1)
    sideways = np.abs(np.sum(gravity * np.cross(up, forward), axis=1))
    shaking = tremor_by_second(stretch)

    # Each shift is (second, rise, change of lean, to or from lying). Height is lost through a walk or a roll.
    shifts = [(-1.0, 0.0, 0.0, 0.0)]
    sway = windows(length(stretch.accel - moving_mean(stretch.accel, RATE_HZ)))[:, WINDOW // 2 - 12 : WINDOW // 2 + 13]
    busy = moving | (moving_mean(sway.mean(axis=1) > SHIFT_ABOVE, 3) > 0)
    for start, stop in zip(*runs(busy), strict=True):
        if not busy[start] or start == 0 or stop == len(busy):
            continue
        if stop - start > MAX_SHIFT_S or lying[start - 1] or lying[stop]:
            shifts.append(((start + stop) / 2, 0, 0, lying[start - 1] or lying[stop]))
            continue
        rise_m, lean = _rise_m(stretch.accel, start, stop), back[stop] - back[start - 1]
        if abs(rise_m) > MIN_RISE_M or abs(lean) > MIN_LEAN:
            shifts.append(((start + stop) / 2, rise_m, lean, 0))
    table = np.array([*shifts, (len(busy), 0, 0, 0)])
    following, changes = np.searchsorted(table[:, 0], np.arange(len(busy))), np.clip(table[:, 1:], -0.2, 0.2)
    columns = (np.clip(back, -0.3, 0.5), np.minimum(sideways, 0.5), np.log(shaking + 0.02))
    return np.column_stack((*columns, changes[following - 1], changes[following])), lying


def _rise_m(accel: Floats, start: int, stop: int) -> float:
    """Height gained between two seconds at rest, by integrating twice. Being at rest at both ends fixes the drift."""
    part = accel[start * RATE_HZ : stop * RATE_HZ]
    before, after = (length(_second(accel, at)).mean() for at in (start - 1, stop))
    # A cheap sensor reads gravity differently in each pose, so the baseline follows the turn.
    pose = moving_mean(part, RATE_HZ // 2)
    turn = pose[-1] - pose[0]
    progress = np.clip((pose - pose[0]) @ turn / (turn @ turn + 1e-6), 0, 1)
    push = length(part) - before - (after - before) * progress
    speed, effort = np.cumsum(push) / RATE_HZ, np.cumsum(np.abs(push) + 0.02)
    return float(np.sum(speed - speed[-1] * effort / effort[-1]) / RATE_HZ)


def gait_features(stretch: Stretch, frames: Floats, moving: Any) -> Floats:
    """The shape of the steps, for the seconds spent moving."""
    accel = windows(stretch.accel)[moving]
    gravity = accel.mean(axis=2)
    up, forward = unit(gravity), frames[moving, 1]
    lean = np.sum(up * forward, axis=1)
    side = unit(np.cross(up, forward))
    axes = np.stack((up, np.cross(side, up), side), axis=1).astype(np.float32)
    body = axes @ (accel - gravity[:, :, None])
    spread = body.std(axis=2) + 1e-3
    scaled = body / spread[:, :, None]
    spectrum = np.fft.rfft(scaled * np.hanning(WINDOW).astype(np.float32))[:, :, : BAND_EDGES[-1]]
    power = np.add.reduceat(spectrum.real**2 + spectrum.imag**2, BAND_EDGES[:-1], axis=2)
    columns = [lean, np.log(spread), *np.log(power + 1).transpose(1, 0, 2)]

    scaled = scaled[:, :2]  # Sideways motion changes sign with the leg, so only its size and spectrum count.
    change = np.diff(scaled, axis=2)
    change /= change.std(axis=2, keepdims=True) + 1e-3
    for series in (scaled, change):
        squared = series * series
        columns += [(squared * series).mean(axis=2), np.log((squared * squared).mean(axis=2) + 1e-3)]
    columns += list(np.sort(scaled, axis=2)[:, :, [3, 32, 64, 96, 124]].transpose(2, 0, 1))
    for lag in (3, 6, 12):  # Going up and going down are nearly each other played backwards; these tell time's arrow.
        early, late = scaled[:, :, :-lag], scaled[:, :, lag:]
        columns += [(early * late * late).mean(axis=2), (early * early * late).mean(axis=2)]
    columns += [(scaled[:, 0] * np.roll(scaled[:, 1], lag, axis=1)).mean(axis=1) for lag in range(-9, 10, 3)]
    return np.column_stack(columns)
