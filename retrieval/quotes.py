"""Decides how much of an article goes with the section that answers: its list, its neighbours, or nothing more."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from retrieval.choosing import Contender
from retrieval.comparison import SectionProfile
from retrieval.corpus import Corpus, Passage
from retrieval.queries import Query
from retrieval.structure.sections import Form

# These limits are set by hand, not fitted. Lengths are in characters.
# A list or a table this short is quoted whole for any question.
SHORT_LIST = 600
SHORT_TABLE = 250
# Half a list of requirements is a wrong answer, so a list that is asked for is quoted whole up to here.
LONGEST_LIST = 2000
# A quote takes in likely neighbours while it is no longer than the first, or the second for steps or requirements.
LONGEST_QUOTE = 900
LONGEST_PROCEDURE = 1400
# A neighbour is likely from this share of the best section's chance.
LIKELY_NEIGHBOUR = 0.05
# A whole part is sent up to here, which leaves room for its citation in one chat message.
LONGEST_PART = 3200
# What is already this long has no button for more.
LONGEST_WITH_MORE = 2300
# No quote reaches further than this many sections to either side, so that its id can say which it holds.
REACH = 31


@dataclass(frozen=True)
class Quote:
    """Sections of one part that are sent together, with the chance that they hold the answer."""

    best: Contender
    passages: frozenset[Passage]
    chance: float


def quotes(
    contenders: Sequence[Contender], query: Query, corpus: Corpus, profile: Callable[[Passage], SectionProfile]
) -> list[Quote]:
    """Gathers the contenders, given likeliest first, into quotes. No section's chance is counted twice."""
    gathered, left = [], list(contenders)
    while left:
        passages = _grown(left, query, corpus.parts[left[0].passage.part], profile)
        gathered.append(Quote(left[0], passages, sum(one.chance for one in left if one.passage in passages)))
        left = [one for one in left if one.passage not in passages]
    return sorted(gathered, key=lambda quote: -quote.chance)


def _grown(
    contenders: Sequence[Contender], query: Query, part: Sequence[Passage], profile: Callable[[Passage], SectionProfile]
) -> frozenset[Passage]:
    """Takes the first contender with its list, then whatever else of its part fits and is for the same students."""
    best, near = contenders[0], _within_reach(contenders[0].passage, part)
    scope = best.profile.scope

    def with_list(passage: Passage) -> set[Passage]:
        members = list_of(passage, near)
        sizes = list(accumulate(len(one.section.text) for one in members))
        if passage.section.form is Form.ITEM and query.wanted.is_list:
            members = members[: bisect(sizes, LONGEST_LIST)]
        elif sizes[-1] > (SHORT_TABLE if passage.section.form is Form.ROW else SHORT_LIST):
            members = []
        return {passage, *(one for one in members if not profile(one).scope.excludes(query.scope))}

    def is_for_the_same(passage: Passage) -> bool:
        other = profile(passage).scope
        return not other.excludes(query.scope) and not any(scope.is_twin_of(other, f) for f in scope.always_named)

    def additions() -> Iterator[set[Passage]]:
        for one in contenders[1:]:
            is_likely = one.chance >= LIKELY_NEIGHBOUR * best.chance
            is_as_named = (
                one.signals["row_asked"] >= best.signals["row_asked"] or one.passage.section.form is not Form.ROW
            )
            if one.passage in near and is_likely and is_as_named and is_for_the_same(one.passage):
                yield with_list(one.passage)
                yield {one.passage}
        if query.wanted.is_list and best.passage.section.form in (Form.CLAUSE, Form.PROSE):
            yield from ({passage} for passage in takewhile(is_for_the_same, near[near.index(best.passage) + 1 :][:4]))

    passages = with_list(best.passage)
    longest = LONGEST_PROCEDURE if query.wanted.is_list else LONGEST_QUOTE
    for more in additions():
        passages |= more if length(passages | more) <= longest else set()
    return frozenset(passages)


def whole_part(passage: Passage, part: Sequence[Passage]) -> frozenset[Passage]:
    """Gives all that stands under the section's heading or, if that is too long to send, as much as is nearest."""
    nearest = sorted(_within_reach(passage, part), key=lambda other: abs(other.row - passage.row))
    others = bisect(range(1, len(nearest)), LONGEST_PART, key=lambda count: length(nearest[: count + 1]))
    return frozenset(nearest[: others + 1])


def list_of(passage: Passage, part: Sequence[Passage]) -> list[Passage]:
    """Gives all of the list or table that a passage is an item or a row of. Any other passage comes back alone."""
    section, place = passage.section, passage.row - part[0].row
    if section.form not in (Form.ITEM, Form.ROW):
        return [passage]

    def belongs(other: Passage) -> bool:
        leads = other.section.leads
        is_under = leads[: len(section.leads)] == section.leads
        return is_under and (other.section.form is section.form or len(leads) > len(section.leads))

    return [*reversed(list(takewhile(belongs, reversed(part[:place])))), *takewhile(belongs, part[place:])]


def quoted(passages: Iterable[Passage]) -> Iterator[tuple[Passage, list[str]]]:
    """Yields each section in order, with its sentences after those of its lead-ins that have not been shown yet."""
    shown = ""
    for passage in sorted(passages, key=lambda passage: passage.row):
        pieces = [lead + "\n" for lead in passage.section.leads if lead not in shown] + list(passage.section.sentences)
        shown += "".join(pieces)
        yield passage, pieces


def length(passages: Iterable[Passage]) -> int:
    """Counts the characters that quoting these passages takes."""
    return sum(len(piece) for _, pieces in quoted(passages) for piece in pieces)


def _within_reach(passage: Passage, part: Sequence[Passage]) -> Sequence[Passage]:
    place = passage.row - part[0].row
    return part[max(place - REACH, 0) : place + REACH + 1]
