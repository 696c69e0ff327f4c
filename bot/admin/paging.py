"""Cuts a long list into pages. The macro `ui.pager` shows the links, which set `?hal=`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

Item = TypeVar("Item")

PAGE_SIZE = 50


@dataclass(frozen=True)
class ListPage(Generic[Item]):
    """The items on one page of a list, and where that page stands in the whole."""

    items: Sequence[Item]
    number: int  # from 1
    total: int  # items on all pages
    size: int

    @classmethod
    def of(cls, items: Sequence[Item], number: int, size: int = PAGE_SIZE) -> Self:
        return cls.fetched(lambda offset, limit: items[offset : offset + limit], len(items), number, size)

    @classmethod
    def fetched(cls, fetch: Callable[..., Sequence[Item]], total: int, number: int, size: int = PAGE_SIZE) -> Self:
        """Loads one page through `fetch(offset, limit)`. A number past either end means the nearest page."""
        number = max(1, min(number, math.ceil(total / size)))
        return cls(fetch(offset=(number - 1) * size, limit=size), number, total, size)

    @property
    def first(self) -> int:
        return (self.number - 1) * self.size + 1

    @property
    def last(self) -> int:
        return min(self.number * self.size, self.total)
