"""Adds terms to a question: related words from the thesaurus, or telling ones from the passages that it finds first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from nlu.text.concepts import Role, thesaurus
from nlu.text.phrases import Words
from nlu.text.stemming import stem
from retrieval.keywords import Terms

# A word that the student wrote weighs 1. These are customary values, fitted on nothing.
SYNONYM_WEIGHT = 0.3
FEEDBACK_PASSAGES = 5
FEEDBACK_TERMS = 10
FEEDBACK_WEIGHT = 0.25  # of all the added terms together, as a share of the question's own weight


def synonyms(words: Words) -> list[str]:
    """The stems of the words that share a concept with these. The admin's synonyms are one word already."""
    concepts = thesaurus().concepts(words, tuple(map(stem, words)))
    return sorted({root for found in concepts for concept in found for root in _members().get(concept, ())})


def with_synonyms(terms: Terms, words: Words) -> Terms:
    return {**dict.fromkeys(synonyms(words), SYNONYM_WEIGHT), **terms}


def with_feedback(terms: Terms, best: Iterable[tuple[Sequence[str], float]], rarity: Callable[[str], float]) -> Terms:
    """A relevance model (RM3) from the terms and the scores of the best passages, leaning to rare terms."""
    model: dict[str, float] = defaultdict(float)
    for passage, score in best:
        for term, count in Counter(passage).items():
            model[term] += score * count / len(passage) * rarity(term)
    chosen = sorted(model, key=lambda term: -model[term])[:FEEDBACK_TERMS]
    scale = FEEDBACK_WEIGHT * sum(terms.values()) / (sum(model[term] for term in chosen) or 1)
    return {**terms, **{term: terms.get(term, 0) + scale * model[term] for term in chosen}}


@cache
def _members() -> dict[str, list[str]]:
    """Each concept's terms of one word. Ways of asking, such as "cara" and "prosedur", name no topic."""
    members = defaultdict(list)
    for roots, concepts in thesaurus().by_stems.meanings.items():
        for concept in concepts:
            if len(roots) == 1 and thesaurus().roles[concept] is not Role.ASKING:
                members[concept].append(roots[0])
    return dict(members)
