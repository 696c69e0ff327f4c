"""One page of a long list. The macro `ui.pager` shows it, with links that set `?hal=`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

Item = TypeVar("Item")

PAGE_SIZE = 50


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: Sequence[Item]
    number: int  # from 1
    total: int  # items on all pages
    size: int = PAGE_SIZE

    @classmethod
    def of(cls, items: Sequence[Item], number: int, size: int = PAGE_SIZE) -> Self:
        start = offset(number, len(items), size)
        return cls(items[start : start + size], start // size + 1, len(items), size)

    @property
    def first(self) -> int:
        return (self.number - 1) * self.size + 1

    @property
    def last(self) -> int:
        return min(self.number * self.size, self.total)


def offset(number: int, total: int, size: int = PAGE_SIZE) -> int:
    """Where that page starts. A number past either end means the nearest page."""
    return max(0, min(number - 1, (total - 1) // size)) * size
