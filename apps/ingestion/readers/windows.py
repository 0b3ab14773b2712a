"""Streams that stand in front of others."""

import io
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import IO, Any, cast

Opener = Callable[[], IO[bytes]]


class Joined(io.RawIOBase):
    """Pieces of known sizes as one seekable file."""

    def __init__(self, pieces: Sequence[tuple[int, Opener]]) -> None:
        self._openers = [opener for _, opener in pieces]
        self._starts = [0, *accumulate(size for size, _ in pieces)]
        self._position = 0
        self._open: dict[int, IO[bytes]] = {}

    @classmethod
    def of(cls, pieces: Sequence[tuple[int, Opener]]) -> IO[bytes]:
        return io.BufferedReader(cls(pieces))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._starts[-1])[whence]
        if position < 0:
            raise OSError("A file has nothing before its start.")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._starts[-1]:
            return 0
        index = bisect_right(self._starts, self._position) - 1
        if index not in self._open:
            self._close_piece()
            self._open[index] = self._openers[index]()
        piece = self._open[index]
        piece.seek(self._position - self._starts[index])
        data = piece.read(min(len(buffer), self._starts[index + 1] - self._position))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _close_piece(self) -> None:
        while self._open:
            self._open.popitem()[1].close()

    def close(self) -> None:
        self._close_piece()
        super().close()


class Watched(io.BufferedIOBase):
    """Tells how many bytes have been read."""

    def __init__(self, stream: IO[bytes], on_read: Callable[[int], None]) -> None:
        self._stream, self._on_read, self._read_bytes = stream, on_read, 0

    @classmethod
    def of(cls, opener: Opener, on_read: Callable[[int], None]) -> IO[bytes]:
        return cast(IO[bytes], cls(opener(), on_read))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def read(self, size: int | None = -1) -> bytes:
        data = self._stream.read(-1 if size is None else size)
        self._read_bytes += len(data)
        self._on_read(self._read_bytes)
        return data

    read1 = read

    def close(self) -> None:
        self._stream.close()
        super().close()
