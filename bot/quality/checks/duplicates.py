"""Finds the entries that ask or say nearly the same as one that is about to be saved."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from rapidfuzz import fuzz, process

from knowledge_base.importing.matching import phrasing_key
from knowledge_base.records import Entry, Status
from nlu.matching.match import Doubt, Matcher

# These thresholds are set by hand, not fitted.
# A question is another entry's when the bot gives that entry even odds, or when they are this close whatever the odds.
_LIKELY = 0.5
_CLOSE = 0.8
_SAME_LETTERS = 90  # of 100, for drafts, which the matcher does not know
_MOST_MATCHED = 30  # phrasings
_SHORTEST_TELLING_ANSWER = 40  # characters; "Bisa." may rightly answer many questions
_MOST_SHOWN = 5


@dataclass(frozen=True)
class Duplicate:
    """A stored entry that resembles the one being saved."""

    entry: Entry
    ours: str = ""  # the two phrasings that are alike; empty where it is the answers that are
    theirs: str = ""


def near_duplicates(matcher: Matcher, base: Sequence[Entry], entry: Entry) -> list[Duplicate]:
    """Finds entries like this one. Only what the edit adds is compared, so that old warnings do not return."""
    if entry.status is Status.RETIRED:
        return []
    others = {one.id: one for one in base if one.status is not Status.RETIRED}
    old = others.pop(entry.id, None)
    known = old if old and old.status is entry.status else Entry(id="", phrasings=(), answer="")
    new = [text for text in entry.phrasings if text not in known.phrasings]
    found = [*_by_letters(new, list(others.values())), *_by_meaning(matcher, new, others)]
    if entry.answer != known.answer and len(entry.answer) >= _SHORTEST_TELLING_ANSWER:
        found += [Duplicate(other) for other in others.values() if other.answer == entry.answer]
    first: dict[str, Duplicate] = {}
    for duplicate in found:
        first.setdefault(duplicate.entry.id, duplicate)
    return list(first.values())[:_MOST_SHOWN]


def namesakes(base: Iterable[Entry], entry: Entry, *, was: Entry | None) -> list[Entry]:
    """Finds the live entries that would stand in a menu under the title that an edit gives this one."""
    is_known = was and (was.given_title, was.status) == (entry.given_title, entry.status)
    if is_known or not entry.given_title:
        return []
    key = phrasing_key(entry.given_title)
    same = (one for one in base if one.id != entry.id and phrasing_key(one.title) == key)
    return [one for one in same if _are_ever_both_current(one, entry)][:_MOST_SHOWN]


def _are_ever_both_current(one: Entry, other: Entry) -> bool:
    later_start = max(one.valid_from or date.min, other.valid_from or date.min)
    return one.is_current(later_start) and other.is_current(later_start)


def _by_letters(texts: Sequence[str], others: Sequence[Entry]) -> Iterator[Duplicate]:
    holders = {phrasing_key(text): (other, text) for other in others for text in other.phrasings} if texts else {}
    drafts = [key for key, (other, _) in holders.items() if other.status is Status.DRAFT]
    for text in texts:
        key = phrasing_key(text)
        alike = process.extractOne(key, drafts, scorer=fuzz.token_sort_ratio, score_cutoff=_SAME_LETTERS)
        if holder := holders.get(key) or (alike and holders[alike[0]]):
            yield Duplicate(holder[0], text, holder[1])


def _by_meaning(matcher: Matcher, texts: Sequence[str], others: dict[str, Entry]) -> Iterator[Duplicate]:
    """Finds entries that the bot would match. A near twin for another degree or programme is no duplicate."""
    for text in texts[:_MOST_MATCHED]:
        for found in matcher.match(text).candidates:
            is_alike = found.probability >= _LIKELY or found.cosine >= _CLOSE
            if is_alike and found.id in others and found.doubt is not Doubt.CONFLICT:
                yield Duplicate(others[found.id], text, found.phrasing)
