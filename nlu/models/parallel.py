"""Spreads model calls over the cores. Each call runs on one thread, and releases the interpreter while it does."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

THREADS = min(os.cpu_count() or 1, 8)


def on_all_cores(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Maps a function over items, in order. It has its own threads, so a question never queues behind indexing."""
    threads = min(len(items), THREADS)
    if threads < 2:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads, thread_name_prefix="model") as pool:
        yield from pool.map(function, items)
