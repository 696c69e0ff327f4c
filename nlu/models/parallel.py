"""Spreads model calls over the cores. Each call runs on one thread, and releases the interpreter while it does."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST_THREADS = 8

_stop: ContextVar[Event | None] = ContextVar("stop", default=None)


class _Abandoned(BaseException):
    """Not an `Exception`, so that nothing takes it for a fault to log and try again."""


@contextmanager
def until(stop: Event) -> Iterator[None]:
    """Leaves the block at its next model call once `stop` is set, since embedding a large base takes minutes."""
    with suppress(_Abandoned):
        token = _stop.set(stop)
        try:
            yield
        finally:
            _stop.reset(token)


def on_all_cores(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map`, in order. Each job has threads of its own, so that a question never queues behind an indexing run."""
    threads, stop = min(len(items), os.cpu_count() or 1, MOST_THREADS), _stop.get()

    def call(item: T) -> R:
        if stop and stop.is_set():
            raise _Abandoned
        return function(item)

    if threads < 2:
        yield from map(call, items)
        return
    with ThreadPoolExecutor(threads, thread_name_prefix="model") as pool:
        yield from pool.map(call, items)
