"""How likely it is that the best article answers the question."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from nlu.models.protocols import sigmoid
from nlu.text.analyser import content_stems, standardise
from nlu.text.concepts import Role, role_of
from nlu.text.stemming import stem
from retrieval.candidates import Candidate
from retrieval.corpus import Unit
from retrieval.queries import Query
from retrieval.reranking import Judged
from retrieval.terms import topic_words
from retrieval.weights import Tuning, weigh

# A lead over the next article counts up to here, which is also the lead of an article that has no rival.
CLEAR_LEAD = 4.0
# Passages that reach no further than this, in coverage plus cosine, are not worth the cross-encoder's time:
# in the fitting data, next to none of them went on to be sent.
LEAST_PROMISE = 0.7
# The confidence that is left at most where the question names something else than the article's title does.
ABOUT_SOMETHING_ELSE = 0.5


def shows_promise(candidates: Iterable[Candidate]) -> bool:
    return any(one.signals.section_coverage + one.signals.cosine >= LEAST_PROMISE for one in candidates)


def names_something_else(query: Query, section: Sequence[Unit]) -> bool:
    """Whether the question has another word where the title has a name: "vaksin rabies", "Efek vaksin COVID-19"."""
    passage, asked = section[0].passage, [stem(word) for word in query.words]
    leading_to_a_name = {
        stem(word)
        for label in (passage.title, passage.heading)
        for before, name in pairwise(label.split())
        if name[0].isupper() and set(content_stems(standardise(name))).difference(asked)
        for word in topic_words(standardise(before))
    }
    others = topic_words(word for before, word in pairwise(asked) if before in leading_to_a_name)
    if not others:
        return False
    held = {stem(word) for unit in section for word in standardise(unit.passage.in_context())}
    return any(word not in held and role_of(word) in (Role.OTHER, Role.SUBJECT) for word in others)


def evidence(ranked: Sequence[Judged]) -> dict[str, float]:
    """The best article's signals. A copy of its passage in another article is no rival."""
    best = ranked[0]
    passage = best.candidate.unit.passage.text
    leads = (best.merit - other.merit for other in ranked[1:] if other.candidate.unit.passage.text != passage)
    return best.signals | {"lead": min(next(leads, CLEAR_LEAD), CLEAR_LEAD), "strength": max(best.signals["logit"], 0)}


def confidence(signals: Mapping[str, float], tuning: Tuning) -> float:
    """A product and not one sum, so that no lead over other articles makes up for not being an answer."""
    return sigmoid(weigh(tuning.relevance, signals)) * sigmoid(weigh(tuning.choice, signals))
