"""Single values from JSON and XML, whose types cannot be relied on. What cannot be read is NaN or empty."""

import math
import time
import unicodedata
import warnings
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import numpy as np

from apps.core.geo import Floats

EARLIEST_S = 631_152_000  # 1990: an earlier time comes from a clock that was never set.


def latest_s() -> float:
    return time.time() + 2 * 86_400


def is_plausible(time_s: float) -> bool:
    return EARLIEST_S <= time_s <= latest_s()


def number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def instant(value: Any) -> float:
    """Unix time from ISO 8601 (UTC if it names no zone), or from a count of seconds or milliseconds."""
    if isinstance(value, str) and ":" in value:
        try:
            moment = datetime.fromisoformat(value.strip().upper())
        except ValueError:
            return _spelled_instant(value)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    count = number(value)
    return count / 1000 if count > 1e11 else count


def numbers(texts: list[str]) -> Floats:
    try:
        return np.array(texts, dtype=float)
    except ValueError:
        return np.array([number(one) for one in texts])


def instants(texts: list[str]) -> Floats:
    """As `instant` for each, and several times as fast if all are in UTC."""
    utc = [one[:-1] for one in texts if one[-1] == "Z" and len(one) > 19]
    if len(utc) == len(texts):
        with suppress(ValueError, Warning), warnings.catch_warnings(action="error"):
            return np.array(utc, dtype="datetime64[us]").astype(np.int64) / 1e6
    return np.array([instant(one) for one in texts])


def _spelled_instant(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text.replace("/", "-").removesuffix("UTC").strip())
    except ValueError:
        return math.nan
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def first(value: Any, *keys: str) -> Any:
    """The value of the first key that has one."""
    if isinstance(value, dict):
        for key in keys:
            if (found := value.get(key)) is not None and found != "":
                return found
    return None


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def text(value: Any, limit: int = 200) -> str:
    """Text that any database accepts."""
    if not isinstance(value, str):
        return ""
    storable = value[:limit].replace("\0", "").encode(errors="replace").decode()
    return unicodedata.normalize("NFC", storable)[:limit].strip()
