"""A category for each entry that has none: that of its nearest entries or, with none near, a new one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from bot.desk import Desk
from knowledge_base.categories import as_known
from knowledge_base.records import Entry, Status
from nlu.matching.categories import WORKING_MARK
from nlu.matching.neighbours import unit
from nlu.text.analyser import standardise

_MOST_EXAMPLES = 200  # entries with a category, shared out among the categories
_VOTERS = 3
_NEAR = 0.12


@dataclass(frozen=True)
class Suggestion:
    entry: Entry
    category: str  # empty where there is nothing to go by
    like: Entry | None  # the nearest entry of that category; None for a name made from the entries' own words


def suggest_categories(desk: Desk, base: Sequence[Entry], loose: Sequence[Entry]) -> list[Suggestion]:
    members: dict[str, list[Entry]] = defaultdict(list)
    for entry in base:
        if entry.category and entry.status is not Status.RETIRED:
            members[entry.category].append(entry)
    examples = [entry for own in members.values() for entry in own[: max(_VOTERS, _MOST_EXAMPLES // len(members))]]
    working = desk.cascade.matcher.categories
    suggestions = []
    for entry, row in zip(loose, _similarities(desk, loose, examples), strict=True):
        ranked: dict[str, list[int]] = defaultdict(list)
        for index in np.argsort(-row).tolist():
            ranked[examples[index].category or ""].append(index)
        best = max(ranked.values(), key=lambda own: row[own[0]] + row[own[:_VOTERS]].mean(), default=None)
        if best and row[best[0]] >= _NEAR:
            suggestions.append(Suggestion(entry, examples[best[0]].category or "", examples[best[0]]))
        else:
            name = working.get(entry.id, "").removeprefix(WORKING_MARK).capitalize()
            suggestions.append(Suggestion(entry, as_known(name, members) or "", None))
    return suggestions


def _similarities(desk: Desk, loose: Sequence[Entry], examples: Sequence[Entry]) -> list[np.ndarray]:
    """Half by meaning and half by letters. The matcher's RVM is no help, having learnt these entries as a class."""
    if not (loose and examples):
        return [np.empty(0) for _ in loose]
    texts = [f"{' '.join(entry.phrasings[:3])} {entry.answer[:200]}" for entry in (*loose, *examples)]
    meaning = desk.builder.runtime.embeddings.queries(texts)
    meaning = unit(meaning - 0.9 * meaning.mean(axis=0))
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    letters = vectoriser.fit_transform([" ".join(standardise(text)) or "-" for text in texts])
    count = len(loose)
    return list((meaning[:count] @ meaning[count:].T + (letters[:count] @ letters[count:].T).toarray()) / 2)
