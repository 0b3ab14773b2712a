"""Columns of text as numbers. What cannot be read is NaN."""

import math
import re
import unicodedata
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from apps.core.geo import Floats

_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_DRESSED = re.compile(
    r"(?P<before>[-+(±NSEW]?)(?P<digits>\d*\.?\d+(?:[eE][-+]?\d+)?)"
    r"(?:°(?:(?P<minutes>\d+\.?\d*)['′’](?:(?P<seconds>\d+\.?\d*)(?:\"|′′|''|”))?)?)?"
    r"(?P<after>[-)NSEW]?)(?:m|met(?:er|re)s?|deg(?:rees)?|s|g|m/s\^?2|rad/s)?"
)


def decimal_mark(texts: Any) -> str | None:
    """The mark that the column proves to be its decimal one; "1,234" proves nothing."""
    sample = texts[:: max(1, len(texts) // 2000)] if len(texts) else texts
    votes = {
        mark: pc.sum(
            pc.match_substring_regex(sample, rf"[{mark}](\d\d?|\d{{4,}})\D*$|(^\D*0|\d{{4}})[{mark}]\d")
        ).as_py()
        for mark in ".,"
    }
    return max(votes, key=lambda mark: votes[mark]) if any(votes.values()) else None


def _plain_numbers(texts: Any) -> Floats | None:
    """The numbers, if every cell is empty or written as programs write them."""
    filled = pc.if_else(pc.equal(texts, ""), None, texts)
    try:
        filled[:100].cast(pa.float64())  # A failing cast is slow, so a few cells go first.
        return filled.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    except pa.ArrowInvalid:
        return None


def numbers_of(texts: Any, mark: str) -> Floats:
    thousands = "," if mark == "." else "."
    if mark == "." and (values := _plain_numbers(texts)) is not None:
        return values
    if pc.any(pc.match_substring(texts, thousands)).as_py():
        grouped = pc.match_substring_regex(texts, rf"^\D*[1-9]\d{{0,2}}([{thousands}]\d{{3}})+([{mark}]\d+)?\D*$")
        texts = pc.if_else(grouped, pc.replace_substring(texts, thousands, ""), texts)
    texts = pc.replace_substring(texts, ",", ".")
    if (values := _plain_numbers(texts)) is not None:
        return values
    is_plain = pc.match_substring_regex(texts, _PLAIN)
    values = pc.if_else(is_plain, texts, None).cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    others = np.flatnonzero(pc.and_not(pc.not_equal(texts, ""), is_plain).to_numpy(zero_copy_only=False))
    values[others] = [_dressed_number(text) for text in texts.take(others).to_pylist()]
    return values


def _dressed_number(text: str) -> float:
    """A number with a unit, an accountant's minus or a compass point: "12 m", "(4.5)", "52°22'37"N"."""
    text = unicodedata.normalize("NFKC", text[:100].replace("º", "°")).replace("−", "-").replace("–", "-")
    match = _DRESSED.fullmatch("".join(text.split()))
    if not match:
        return math.nan
    size = float(match["digits"]) + float(match["minutes"] or 0) / 60 + float(match["seconds"] or 0) / 3600
    return -size if {match["before"], match["after"]} & set("-(SW") else size
