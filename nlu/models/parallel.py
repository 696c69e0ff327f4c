"""Spreads model calls over the cores. Each call runs on one thread, and releases the interpreter while it does."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

THREADS = min(os.cpu_count() or 1, 8)

_FOR_QUESTIONS = ThreadPoolExecutor(THREADS, thread_name_prefix="reading")


def side_by_side(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Maps a function over one question's few items, on threads that are kept, since a new one is slow to warm up."""
    return list(_FOR_QUESTIONS.map(function, items))


def on_all_cores(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Maps a function over many items, in order. It has its own threads, so a question never queues behind indexing."""
    threads = min(len(items), THREADS)
    if threads < 2:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads, thread_name_prefix="model") as pool:
        yield from pool.map(function, items)
