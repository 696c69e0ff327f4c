"""A category for each entry that has none: that of its nearest entries or, with none near, a new one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from knowledge_base.content.categories import as_known
from knowledge_base.records import Entry, Status
from nlu.matching.features import Floats
from nlu.matching.match import WORKING_MARK, Matcher
from nlu.matching.matcher import HybridMatcher
from nlu.matching.neighbours import unit
from nlu.text.analyser import standardise

_MOST_EXAMPLES = 200  # entries with a category, shared out among the categories
_VOTERS = 3
_NEAR = 0.12  # any less alike, and a category made up from the entries' own words is offered
# Chosen so that about nine in ten sure guesses are right on the invented campuses: `python -m benchmarks.categories`.
_SURE = 0.55
_CENTRING = 0.9  # how much of what all the entries share is taken from each


@dataclass(frozen=True)
class CategorySuggestion:
    """A category for an entry that has none."""

    entry: Entry
    category: str  # empty where there is nothing to go by
    like: Entry | None  # the nearest entry of that category; None for a name made from the entries' own words
    is_sure: bool  # so that it is ticked beforehand


def suggest_categories(matcher: Matcher, base: Sequence[Entry], loose: Sequence[Entry]) -> list[CategorySuggestion]:
    """Suggests a category for each of the `loose` entries."""
    members: dict[str, list[Entry]] = defaultdict(list)
    for entry in base:
        if entry.category and entry.status is not Status.RETIRED:
            members[entry.category].append(entry)
    examples = [entry for own in members.values() for entry in own[: max(_VOTERS, _MOST_EXAMPLES // len(members))]]
    working = matcher.categories
    suggestions = []
    for entry, similarities in zip(loose, _similarities(matcher, loose, examples), strict=True):
        like, strength = _best_category(examples, similarities)
        made_up = working.get(entry.id, "").removeprefix(WORKING_MARK).capitalize()
        category = like.category if like else as_known(made_up, members)
        suggestions.append(CategorySuggestion(entry, category or "", like, strength >= _SURE))
    return suggestions


def _best_category(examples: Sequence[Entry], similarities: Floats) -> tuple[Entry | None, float]:
    """Gives the nearest example in the best category, and that category's score plus its lead over the next.

    A category scores the average of its nearest example and of the mean of its nearest few.
    """
    ranked: dict[str | None, list[int]] = defaultdict(list)
    for place in np.argsort(-similarities).tolist():
        ranked[examples[place].category].append(place)
    scores = {own[0]: float(similarities[own[0]] + similarities[own[:_VOTERS]].mean()) / 2 for own in ranked.values()}
    places = sorted(scores, key=lambda place: -scores[place])[:2]
    if not places or similarities[places[0]] < _NEAR:
        return None, 0.0
    best, second = scores[places[0]], scores[places[-1]]
    return examples[places[0]], best + (best - second)


def _similarities(matcher: Matcher, loose: Sequence[Entry], examples: Sequence[Entry]) -> Floats:
    """Compares entries half by meaning and half by letters. The RVM cannot help: it learnt these as one class."""
    if not (loose and examples):
        return np.empty((len(loose), 0))
    entries, count = [*loose, *examples], len(loose)
    texts = (f"{' '.join(entry.phrasings[:3])} {entry.answer[:200]}" for entry in entries)
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    letters = vectoriser.fit_transform([" ".join(standardise(text)) or "-" for text in texts])
    by_letters: Floats = (letters[:count] @ letters[count:].T).toarray()
    meanings = _meanings(matcher, entries)
    have_meaning = np.outer(meanings[:count].any(axis=1), meanings[count:].any(axis=1))
    return np.where(have_meaning, (meanings[:count] @ meanings[count:].T + by_letters) / 2, by_letters)


def _meanings(matcher: Matcher, entries: Sequence[Entry]) -> Floats:
    """Reuses the matcher's embeddings, so that the page runs no model. An entry that it lacks gets zeros."""
    if not (isinstance(matcher, HybridMatcher) and matcher.index):
        return np.zeros((len(entries), 0))
    rows, starts = matcher.index.neighbours.meaning, matcher.index.starts
    spans = {topic.id: slice(starts[place], starts[place + 1]) for place, topic in enumerate(matcher.topics)}
    vectors = unit(np.stack([rows[spans.get(entry.id, slice(0))].sum(axis=0) for entry in entries]))
    known = vectors.any(axis=1)
    if known.any():
        vectors[known] = unit(vectors[known] - _CENTRING * vectors[known].mean(axis=0))
    return vectors
