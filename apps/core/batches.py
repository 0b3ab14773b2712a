from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], size: int = 100) -> Iterator[list[T]]:
    """The default keeps a write transaction short."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
