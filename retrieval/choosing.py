"""Chooses among sections: how likely each is to answer the question, and the rules that no score overrides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np
from scipy.special import softmax

from nlu.matching.scope import TWIN_MARGIN
from nlu.models.parallel import on_all_cores
from nlu.text.analyser import content_stems, standardise
from nlu.text.concepts import Role
from nlu.text.stemming import stem
from retrieval.candidates import Retrieved
from retrieval.comparison import Comparer, Profile, names_of
from retrieval.corpus import Unit
from retrieval.queries import Query
from retrieval.structure.sections import Form
from retrieval.terms import topic_words
from retrieval.weights import Signals, Weights, weigh

# How many sections are compared closely, and how far down the first stage's order they are looked for.
SHORTLISTED = 24
LOOKED_AT = 60
# Where no section's coverage reaches the first, nor its coverage plus cosine the second, none is worth reading.
LEAST_COVERAGE = 0.3
LEAST_PROMISE = 0.7
# Fixed, and not the number of cores, so that every machine reads the same sections.
READ_AT_ONCE = 2
# Reading stops when the next section would stay this far behind the best even with the best logit so far.
HOPELESS = 2.5
# Twins' logits are no further apart than this.
TWIN_LOGITS = 2.0


@dataclass(frozen=True)
class Contender:
    """A section that may answer the question."""

    unit: Unit
    profile: Profile
    signals: Signals
    chance: float = 0.0


def shortlist(
    candidates: Sequence[Retrieved], comparer: Comparer, profile: Callable[[Unit], Profile]
) -> list[Contender]:
    """The first candidates, without those of another scope and without copies of one text."""
    if not any(map(_shows_promise, candidates[:SHORTLISTED])):
        return []
    query = comparer.query
    distinct: dict[object, Retrieved] = {}
    for one in candidates[:LOOKED_AT]:
        distinct.setdefault(replace(one.unit.section, page=None), one)
    allowed = (one for one in distinct.values() if not profile(one.unit).scope.excludes(query.scope))
    contenders = [
        Contender(one.unit, profile(one.unit), {**one.signals, **comparer.signals(one.unit, profile(one.unit))})
        for one in islice(allowed, SHORTLISTED)
    ]
    return _without_longer_names(contenders, query)


def _shows_promise(candidate: Retrieved) -> bool:
    coverage = candidate.signals["part_coverage"]
    return coverage >= LEAST_COVERAGE or coverage + candidate.signals["cosine"] >= LEAST_PROMISE


def _without_longer_names(contenders: list[Contender], query: Query) -> list[Contender]:
    """Where the question names one row in full, as "Akuntansi", it does not mean "Akuntansi Perpajakan"."""
    asked = names_of(query.keywords)
    rows = {one.unit: one.profile.subject for one in contenders if one.unit.section.form is Form.ROW}
    terms = {unit: {keyword.term for keyword in subject} for unit, subject in rows.items()}
    matched = {unit: {one.term for one in subject if one.held_by(asked) == 1} for unit, subject in rows.items()}
    in_full = [terms[unit] for unit in rows if terms[unit] and matched[unit] == terms[unit]]
    passed_over = {unit for unit in rows if matched[unit] != terms[unit] and matched[unit] in in_full}
    return [one for one in contenders if one.unit not in passed_over]


def read_likeliest(
    contenders: Sequence[Contender], read: Callable[[Unit], float], choice: Weights, most: int
) -> list[Contender]:
    """Has the cross-encoder read the most promising, a few at a time, while the next could still matter."""

    def with_logit(one: Contender, logit: float) -> Contender:
        return replace(one, signals={**one.signals, "logit": logit})

    def merit(one: Contender) -> float:
        return weigh(choice, one.signals)

    waiting = sorted(contenders, key=lambda one: -merit(with_logit(one, 0)))[:most]
    done: list[Contender] = []
    while waiting:
        batch, waiting = waiting[:READ_AT_ONCE], waiting[READ_AT_ONCE:]
        done += map(with_logit, batch, on_all_cores(read, [one.unit for one in batch]))
        hope, best = max(0, *(one.signals["logit"] for one in done)), max(0, *map(merit, done))
        waiting = [one for one in waiting if merit(with_logit(one, hope)) > best - HOPELESS]
    return done


def with_chances(contenders: Sequence[Contender], choice: Weights) -> list[Contender]:
    """The likeliest first. They share one chance with each other and with "none of these", whose merit is 0."""
    chances = softmax(np.array([0.0, *(weigh(choice, one.signals) for one in contenders)]))[1:].tolist()
    weighed = (replace(one, chance=chance) for one, chance in zip(contenders, chances, strict=True))
    return sorted(weighed, key=lambda one: -one.chance)


def are_twins(one: Contender, other: Contender, query: Query) -> bool:
    """Whether they answer about equally well for different students, and the question does not say for which."""
    is_as_good = (
        other.signals["coverage"] >= one.signals["coverage"] - TWIN_MARGIN
        and other.signals["logit"] >= one.signals["logit"] - TWIN_LOGITS
    )
    scope = one.profile.scope
    return is_as_good and any(scope.is_twin_of(other.profile.scope, facet) for facet in scope.unnamed_by(query.scope))


def names_something_else(query: Query, part: Sequence[Unit]) -> bool:
    """Whether the question has another word where the title has a name: "vaksin rabies", "Efek vaksin COVID-19"."""
    section, asked = part[0].section, [stem(word) for word in query.words]
    leading_to_a_name = {
        stem(word)
        for label in (section.title, *section.names[-1:])
        for before, name in pairwise(label.split())
        if name.isupper() or (name[0].isupper() and before.islower())
        if set(content_stems(standardise(name))).difference(asked)
        for word in topic_words(standardise(before))
    }
    others = {word for before, word in pairwise(asked) if before in leading_to_a_name}
    named = [one for one in query.keywords if one.term in others and one.role in (Role.OTHER, Role.SUBJECT)]
    held = {term for unit in part for term in unit.terms} if named else set()
    return any(not keyword.held_by(held) for keyword in named)
