"""Staff's search of the base. It finds words as typed, and a figure however it is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from knowledge_base.records import Article, Entry

MAX_LENGTH = 200

_UNITS = {"ribu": 1000, "rb": 1000, "k": 1000, "juta": 1_000_000, "jt": 1_000_000}
_TERM = re.compile(
    rf"""
    (?:rp\.?\s*)?
    (?: (?P<amount>[1-9]\d*(?:[.,]\d{{1,3}})?) \s* (?P<unit>{"|".join(_UNITS)})
      | (?P<figure>[1-9]\d{{0,2}}(?:[.,]\d{{3}})+|\d+) (?:,-|,00)? )
    [.,?]?(?!\S)
    | "(?P<phrase>[^"]+)" | \S+
    """,
    re.VERBOSE,
)
_AROUND = 70  # characters on each side of what was found
_MOST_SNIPPETS = 3


@dataclass(frozen=True)
class Snippet:
    before: str
    found: str
    after: str


@dataclass(frozen=True)
class Query:
    """Every term must occur somewhere in a record. With no terms, everything matches."""

    terms: tuple[re.Pattern[str], ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(tuple(re.compile(_pattern(term)) for term in _TERM.finditer(_lowered(text[:MAX_LENGTH]))))

    def matches(self, record: Entry | Article) -> bool:
        text = _lowered("\n".join(_texts(record))) if self.terms else ""
        return all(term.search(text) for term in self.terms)

    def snippets(self, record: Entry | Article) -> list[Snippet]:
        return [snippet for text in _texts(record) for snippet in self._snippets(text)][:_MOST_SNIPPETS]

    def _snippets(self, text: str) -> Iterator[Snippet]:
        lowered, position = _lowered(text), 0
        for _ in range(_MOST_SNIPPETS):
            if not (spans := [found.span() for term in self.terms if (found := term.search(lowered, position))]):
                return
            start, end = min(spans)
            first, position = max(0, start - _AROUND), end + _AROUND
            before = "…" + text[first:start].split(" ", 1)[-1] if first else text[:start]
            after = text[end:position].rsplit(" ", 1)[0] + "…" if position < len(text) else text[end:]
            yield Snippet(before.replace("**", ""), text[start:end], after.replace("**", ""))


def _texts(record: Entry | Article) -> tuple[str, ...]:
    if isinstance(record, Entry):
        return (record.answer, record.next_answer, *record.phrasings, record.id)
    return (record.text, record.summary, record.title, record.source)


def _lowered(text: str) -> str:
    """Keeps every position. Only this one capital grows when it is lowered."""
    return text.replace("İ", "I").lower()


def _pattern(term: re.Match[str]) -> str:
    if term["unit"]:
        return _figure(str(int(Decimal(term["amount"].replace(",", ".")) * _UNITS[term["unit"]])))
    if term["figure"]:
        return _figure(re.sub(r"\D", "", term["figure"]))
    return r"\s+".join(map(re.escape, (term["phrase"] or term[0]).split())) or " "


def _figure(digits: str) -> str:
    """Finds 3500000 as 3.500.000, 3,500,000 and 3,5 juta, but not inside 13.500.000. Digits may also be grouped as
    in a phone number. The first digit leads the pattern, which makes the scan ten times as fast as a look-behind does.
    """
    forms = ["".join(f"[.,\\- ]?{digit}" for digit in digits[1:]) + r"(?!\d)"]
    for unit, size in _UNITS.items():
        if int(digits) >= size and digits[0] != "0":
            amount = f"{(Decimal(digits) / size).normalize():f}"
            forms.append(amount[1:].replace(".", "[.,]") + (r"0*" if "." in amount else "") + rf"\s*{unit}\b")
    return rf"{digits[0]}(?<!\d.)(?<!\d[.,].)(?:{'|'.join(forms)})"
