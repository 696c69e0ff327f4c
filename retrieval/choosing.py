"""Chooses among sections: how likely each is to answer the question, and the rules that no score overrides."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np
from scipy.special import softmax

from nlu.matching.scope import TWIN_MARGIN
from nlu.models.parallel import side_by_side
from nlu.text.analyser import content_stems, standardise
from nlu.text.concepts import Role
from nlu.text.stemming import stem
from retrieval.candidates import Retrieved
from retrieval.comparison import Comparer, SectionProfile, names_of
from retrieval.corpus import Passage
from retrieval.lexical import Lexical
from retrieval.queries import Query
from retrieval.structure.sections import Form
from retrieval.terms import topic_words
from retrieval.weights import Signals, Weights, weigh

# These limits are set by hand. `python -m benchmarks.fit_retrieval` measures with them, and fits only the weights.
# How many sections are compared closely, and how far down the first stage's order they are looked for.
SHORTLISTED = 24
LOOKED_AT = 60
# Where no section's coverage reaches the first, nor its coverage plus cosine the second, none is worth reading.
LEAST_COVERAGE = 0.3
LEAST_PROMISE = 0.95  # suits the default encoder, which gives even unrelated texts a cosine of about 0.6
# Fixed, and not the number of cores, so that every machine reads the same sections.
READ_AT_ONCE = 2
MOST_OF_ONE_LIST = 3
MOST_TWINS = 2
# Reading stops when the next section would stay this far behind the best even with the best logit so far.
HOPELESS = 2.5
# Twins' logits are no further apart than this.
TWIN_LOGITS = 2.0


@dataclass(frozen=True)
class Contender:
    """A section that may answer the question."""

    passage: Passage
    profile: SectionProfile
    signals: Signals
    chance: float = 0.0


def shortlist(
    candidates: Sequence[Retrieved], comparer: Comparer, profile: Callable[[Passage], SectionProfile]
) -> list[Contender]:
    """Takes the first candidates, without those of another scope or copies of one text, and compares each closely."""
    if not any(map(_shows_promise, candidates[:SHORTLISTED])):
        return []
    query = comparer.query
    distinct: dict[object, Retrieved] = {}
    for one in candidates[:LOOKED_AT]:
        distinct.setdefault(replace(one.passage.section, page=None), one)
    allowed = (one for one in distinct.values() if not profile(one.passage).scope.excludes(query.scope))
    contenders = [
        Contender(
            one.passage, profile(one.passage), {**one.signals, **comparer.signals(one.passage, profile(one.passage))}
        )
        for one in islice(allowed, SHORTLISTED)
    ]
    return _without_longer_names(contenders, query)


def _shows_promise(candidate: Retrieved) -> bool:
    coverage = candidate.signals["part_coverage"]
    return coverage >= LEAST_COVERAGE or coverage + candidate.signals["cosine"] >= LEAST_PROMISE


def _without_longer_names(contenders: list[Contender], query: Query) -> list[Contender]:
    """Drops the rows with a longer name than one that the question gives in full.

    "Akuntansi" does not mean "Akuntansi Perpajakan".
    """
    asked = names_of(query.keywords)
    rows = {one.passage: one.profile.row_name for one in contenders if one.profile.row_name}
    terms = {passage: {keyword.term for keyword in name} for passage, name in rows.items()}
    matched = {passage: {one.term for one in name if one.held_by(asked) == 1} for passage, name in rows.items()}
    in_full = [terms[passage] for passage in rows if matched[passage] == terms[passage]]
    passed_over = {passage for passage in rows if matched[passage] != terms[passage] and matched[passage] in in_full}
    return [one for one in contenders if one.passage not in passed_over]


def read_likeliest(
    contenders: Sequence[Contender], query: Query, read: Callable[[Passage], float], choice: Weights, most: int
) -> list[Contender]:
    """Has the cross-encoder read the most promising while the next could matter, and then the best one's twins."""

    def with_logit(one: Contender, logit: float) -> Contender:
        return replace(one, signals={**one.signals, "logit": logit})

    def merit(one: Contender) -> float:
        return weigh(choice, one.signals)

    def after_reading(batch: Sequence[Contender]) -> list[Contender]:
        return list(map(with_logit, batch, side_by_side(read, [one.passage for one in batch])))

    ordered = sorted(contenders, key=lambda one: -merit(with_logit(one, 0)))
    waiting, done = list(islice(_varied(ordered), most)), list[Contender]()
    if not waiting:
        return []
    while waiting:
        done += after_reading(waiting[:READ_AT_ONCE])
        hope, best = max(0, *(one.signals["logit"] for one in done)), max(0, *map(merit, done))
        waiting = [one for one in waiting[READ_AT_ONCE:] if merit(with_logit(one, hope)) > best - HOPELESS]
    first, seen = max(done, key=merit), {one.passage for one in done}
    if merit(first) < 0:  # "none of these" is likelier
        return done
    twins = (one for one in ordered if are_twins(first, with_logit(one, first.signals["logit"]), query))
    return done + after_reading([one for one in islice(twins, MOST_TWINS) if one.passage not in seen])


def _varied(contenders: Iterable[Contender]) -> Iterator[Contender]:
    """Yields only the first few members of each list or table. More would take every turn, and pool their chances."""
    taken: Counter[object] = Counter()
    for one in contenders:
        section = one.passage.section
        key = (one.passage.part, section.leads) if section.form in (Form.ITEM, Form.ROW) else one.passage
        taken[key] += 1
        if taken[key] <= MOST_OF_ONE_LIST:
            yield one


def with_chances(contenders: Sequence[Contender], choice: Weights) -> list[Contender]:
    """Gives each contender its chance, and puts the likeliest first.

    The chances add up to 1 with that of "none of these", whose merit is 0.
    """
    chances = softmax(np.array([0.0, *(weigh(choice, one.signals) for one in contenders)]))[1:].tolist()
    weighed = (replace(one, chance=chance) for one, chance in zip(contenders, chances, strict=True))
    return sorted(weighed, key=lambda one: -one.chance)


def are_twins(one: Contender, other: Contender, query: Query) -> bool:
    """Whether two sections answer about equally well for different students, and the question does not say which."""
    is_as_good = (
        other.signals["coverage"] >= one.signals["coverage"] - TWIN_MARGIN
        and other.signals["logit"] >= one.signals["logit"] - TWIN_LOGITS
    )
    scope = one.profile.scope
    return is_as_good and any(scope.is_twin_of(other.profile.scope, facet) for facet in scope.unnamed_by(query.scope))


def lacks_what_is_asked(query: Query, quoted: Sequence[Contender], lexical: Lexical) -> bool:
    """Whether the sections that would be quoted only look like an answer.

    That is so if they hold no value of the kind asked for, never name what "berapa" counts, or are about none of the
    question's subjects. It is also so if one of those subjects is in no article at all.
    """
    subjects = [keyword for keyword in query.keywords if keyword.role is Role.SUBJECT]
    counted = [keyword for keyword in query.keywords if keyword.term == query.wanted.counted]
    held = {term for one in quoted for term in one.passage.terms}
    in_part = held.union(*(passage.terms for passage in lexical.corpus.parts[quoted[0].passage.part][:LOOKED_AT]))
    return (
        all(one.signals["lacks_value"] for one in quoted)
        or any(one.role >= Role.OTHER and not one.held_by(held) for one in counted)
        or (bool(subjects) and not any(one.held_by(in_part) for one in subjects))
        or any(not one.held_by(lexical.sections.columns.keys()) for one in subjects)
    )


def names_something_else(query: Query, part: Sequence[Passage]) -> bool:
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
    held = {term for passage in part for term in passage.terms} if named else set()
    return any(not keyword.held_by(held) for keyword in named)
