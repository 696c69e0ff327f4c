"""Adds terms to a question: related words from the thesaurus, or telling ones from the sections that it finds first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from nlu.text.concepts import concepts_of
from nlu.text.phrases import Words
from retrieval.keywords import Terms
from retrieval.terms import related_terms

# A word that the student wrote weighs 1. These are customary values, fitted on nothing.
SYNONYM_WEIGHT = 0.3
FEEDBACK_SECTIONS = 5
FEEDBACK_TERMS = 10
FEEDBACK_WEIGHT = 0.25  # of all the added terms together, as a share of the question's own weight


def synonyms(words: Words) -> list[str]:
    """Lists the stems of the words that share a concept with these. The admin's synonyms are one word already."""
    concepts = concepts_of(words)
    return sorted(related_terms(frozenset[str]().union(*concepts)))


def with_synonyms(terms: Terms, words: Words) -> Terms:
    """Adds related words to a question's terms, at a lower weight than its own."""
    return {**dict.fromkeys(synonyms(words), SYNONYM_WEIGHT), **terms}


def with_feedback(terms: Terms, best: Iterable[tuple[Sequence[str], float]], rarity: Callable[[str], float]) -> Terms:
    """Adds terms from the best sections, by a relevance model (RM3) that leans to rare terms."""
    model: dict[str, float] = defaultdict(float)
    for section, score in best:
        for term, count in Counter(section).items():
            model[term] += score * count / len(section) * rarity(term)
    chosen = sorted(model, key=lambda term: -model[term])[:FEEDBACK_TERMS]
    scale = FEEDBACK_WEIGHT * sum(terms.values()) / (sum(model[term] for term in chosen) or 1)
    return {**terms, **{term: terms.get(term, 0) + scale * model[term] for term in chosen}}
