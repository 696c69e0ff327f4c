"""Finds the unit that a question is for, from its category.

Most tickets ask what no entry answers, so the category is predicted. The RVM does that from the question's words.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bot.answering.cascade import Cascade
from knowledge_base.content.units import Unit, Units
from nlu.matching.match import Match

# These were chosen on withheld entries, with `python -m benchmarks.routing`.
SURE = 0.8  # a unit this likely gets the ticket; below it, fewer than four in five would be right, so the student picks
_TEMPERATURE = 0.1  # an entry whose cosine is higher by this much has e times the vote
_FAMILIAR = 0.3  # a question with no entry this near may be of no category at all

_READ = 1000  # characters

Categorise = Callable[[str], Mapping[str, float]]  # from a question to the chance of each category


@dataclass(frozen=True)
class Route:
    """Every unit in use, the likeliest for a question first."""

    units: tuple[Unit, ...]
    chance: float  # that the first is right

    @property
    def is_sure(self) -> bool:
        return self.chance >= SURE


def category_chances(cascade: Cascade, question: str) -> dict[str, float]:
    """Gives the chance that a question is of each category. What is missing from 1 is the chance that it is of none."""
    # The RVM regroups the smallest of very many categories, so an entry's own comes before its class there.
    own = {id: entry.category for id, entry in cascade.wording.entries.items() if entry.category}
    return chances_in(cascade.matcher.match(question[:_READ]), cascade.matcher.categories | own)


def chances_in(match: Match, category_of: Mapping[str, str]) -> dict[str, float]:
    """Reads each category's chance from a match.

    As far as an entry is likely to answer it, the category is that entry's. For the rest, the RVM and a vote of the
    nearest entries count equally, and both count for less where even the nearest is far.
    """
    if not match.candidates:
        return {}
    unanswered = max(0.0, 1 - sum(one.probability for one in match.candidates))
    familiarity = min(1.0, max(0.0, *(one.cosine / _FAMILIAR for one in match.candidates)))
    half = unanswered * familiarity / 2
    votes = [math.exp(one.cosine / _TEMPERATURE) for one in match.candidates]
    chances = defaultdict(float, {category: half * chance for category, chance in match.categories.items()})
    for one, vote in zip(match.candidates, votes, strict=True):
        chances[category_of[one.id]] += one.probability + half * vote / sum(votes)
    return dict(chances)


def route(units: Units, categories: Mapping[str, float]) -> Route:
    """Adds up the chances of each unit's categories.

    The chance that a question is of none of them leaves doubt. It ranks the main unit higher, but never makes it sure.
    """
    chances: dict[Unit | None, float] = defaultdict(float)
    for category, chance in categories.items():
        chances[units.of_category(category)] += chance
    unplaced = 1 - sum(chances[unit] for unit in units)
    ranked = sorted(units, key=lambda unit: -chances[unit] - unplaced * (unit is units.main))
    return Route(tuple(ranked), chances[ranked[0]])
