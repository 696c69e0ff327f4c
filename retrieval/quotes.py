"""Decides how much of an article goes with the section that answers: its list, its neighbours, or nothing more."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from retrieval.choosing import Contender
from retrieval.comparison import Profile
from retrieval.corpus import Corpus, Unit
from retrieval.queries import Query
from retrieval.structure.sections import Form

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
    units: frozenset[Unit]
    chance: float


def quotes(
    contenders: Sequence[Contender], query: Query, corpus: Corpus, profile: Callable[[Unit], Profile]
) -> list[Quote]:
    """Gathers the contenders, given likeliest first, into quotes. No section's chance is counted twice."""
    gathered, left = [], list(contenders)
    while left:
        units = _grown(left, query, corpus.parts[left[0].unit.part], profile)
        gathered.append(Quote(left[0], units, sum(one.chance for one in left if one.unit in units)))
        left = [one for one in left if one.unit not in units]
    return sorted(gathered, key=lambda quote: -quote.chance)


def _grown(
    contenders: Sequence[Contender], query: Query, part: Sequence[Unit], profile: Callable[[Unit], Profile]
) -> frozenset[Unit]:
    """The first contender with its list, then with whatever else of its part fits and is for the same students."""
    best, near = contenders[0], _within_reach(contenders[0].unit, part)
    scope = best.profile.scope

    def with_list(unit: Unit) -> set[Unit]:
        members = list_of(unit, near)
        sizes = list(accumulate(len(one.section.text) for one in members))
        if unit.section.form is Form.ITEM and query.wanted.is_list:
            members = members[: bisect(sizes, LONGEST_LIST)]
        elif sizes[-1] > (SHORT_TABLE if unit.section.form is Form.ROW else SHORT_LIST):
            members = []
        return {unit, *(one for one in members if not profile(one).scope.excludes(query.scope))}

    def is_for_the_same(unit: Unit) -> bool:
        other = profile(unit).scope
        return not other.excludes(query.scope) and not any(scope.is_twin_of(other, f) for f in scope.always_named)

    def additions() -> Iterator[set[Unit]]:
        for one in contenders[1:]:
            is_likely = one.chance >= LIKELY_NEIGHBOUR * best.chance
            is_as_named = one.signals["row_asked"] >= best.signals["row_asked"] or one.unit.section.form is not Form.ROW
            if one.unit in near and is_likely and is_as_named and is_for_the_same(one.unit):
                yield with_list(one.unit)
                yield {one.unit}
        if query.wanted.is_list and best.unit.section.form in (Form.CLAUSE, Form.PROSE):
            yield from ({unit} for unit in takewhile(is_for_the_same, near[near.index(best.unit) + 1 :][:4]))

    units = with_list(best.unit)
    longest = LONGEST_PROCEDURE if query.wanted.is_list else LONGEST_QUOTE
    for more in additions():
        units |= more if length(units | more) <= longest else set()
    return frozenset(units)


def whole_part(unit: Unit, part: Sequence[Unit]) -> frozenset[Unit]:
    """All that stands under the section's heading or, if that is too long to send, as much as is nearest."""
    nearest = sorted(_within_reach(unit, part), key=lambda other: abs(other.row - unit.row))
    others = bisect(range(1, len(nearest)), LONGEST_PART, key=lambda count: length(nearest[: count + 1]))
    return frozenset(nearest[: others + 1])


def list_of(unit: Unit, part: Sequence[Unit]) -> list[Unit]:
    """All of the list or table that a section is an item or a row of. For any other section, only itself."""
    section, place = unit.section, unit.row - part[0].row
    if section.form not in (Form.ITEM, Form.ROW):
        return [unit]

    def belongs(other: Unit) -> bool:
        leads = other.section.leads
        is_under = leads[: len(section.leads)] == section.leads
        return is_under and (other.section.form is section.form or len(leads) > len(section.leads))

    return [*reversed(list(takewhile(belongs, reversed(part[:place])))), *takewhile(belongs, part[place:])]


def quoted(units: Iterable[Unit]) -> Iterator[tuple[Unit, list[str]]]:
    """Each section in order, with its sentences after those of its lead-ins that have not been shown yet."""
    shown = ""
    for unit in sorted(units, key=lambda unit: unit.row):
        pieces = [lead + "\n" for lead in unit.section.leads if lead not in shown] + list(unit.section.sentences)
        shown += "".join(pieces)
        yield unit, pieces


def length(units: Iterable[Unit]) -> int:
    return sum(len(piece) for _, pieces in quoted(units) for piece in pieces)


def _within_reach(unit: Unit, part: Sequence[Unit]) -> Sequence[Unit]:
    place = unit.row - part[0].row
    return part[max(place - REACH, 0) : place + REACH + 1]
