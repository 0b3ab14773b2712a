"""A file to read, wherever it is, and the first look at it."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from apps.core.errors import AppError

HEAD_BYTES = 1 << 16


@dataclass
class Entry:
    name: str  # with the folders and archives that lead to it
    open: Callable[[], IO[bytes]]  # Each call starts at the beginning.
    size: int
    inner_path: str = ""  # within its archive or folder; empty if the user chose this very file
    problem: str = ""  # why it cannot be opened
    is_workbook: bool = False

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def encoding(self) -> str:
        return json.detect_encoding(self.head)

    @cached_property
    def head_text(self) -> str:
        return self.head.decode(self.encoding, "replace").lstrip()

    @cached_property
    def json_keys(self) -> frozenset[str]:
        """The keys near the start of a JSON file, at any depth."""
        if not self.head_text.startswith(("{", "[")):
            return frozenset()
        return frozenset(re.findall(r'"(\w{1,60})"\s*:', self.head_text))

    @cached_property
    def xml_root(self) -> str:
        """The local name of an XML file's root element."""
        if not self.head_text.startswith("<"):
            return ""
        markup = re.sub(r"<!--.*?(?:-->|\Z)", "", self.head_text, flags=re.DOTALL)
        match = re.search(r"<(?:\w+:)?(\w+)", markup)
        return match[1].lower() if match else ""

    def read(self, limit_bytes: int) -> bytes:
        with self.open() as stream:
            data = b"" if self.size > limit_bytes else stream.read(limit_bytes + 1)
        if max(self.size, len(data)) > limit_bytes:
            raise AppError(f"A file of this kind may be at most {limit_bytes >> 20} MB. Split it into smaller ones.")
        return data
