"""Picks the few likeliest entries for a question, and computes the signals that the confidence model reads."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from nlu.matching.features import Floats, Indices
from nlu.matching.index import EntryIndex
from nlu.matching.match import Doubt
from nlu.matching.overlap import Overlap
from nlu.matching.reading import Reading
from nlu.matching.signal_table import Names, Signals, tabulate
from nlu.matching.twins import Agreement, TwinRules
from nlu.models.judge import JudgeEncoder

SHORTLIST = 6
# These only choose the shortlist, which the confidence model then orders. They were chosen on all the suites.
ANSWER_WEIGHT = 0.85
COVERAGE_WEIGHT = 0.3
CATEGORY_WEIGHT = 0.02
# The model also sees by how much an entry leads its best rival in each of these.
_COMPARED = {"ridge", "cosine", "centroid", "wording", "meaning", "covered", "covered by phrasings", "keys left out"}
_AGREEMENT = tuple(name.replace("_", " ") for name in Agreement._fields)


@dataclass(frozen=True)
class Shortlist:
    """The likeliest entries for a question, with each one's signals and doubts."""

    entries: Indices
    nearest: list[Indices]  # each entry's phrasings, the nearest first
    cosines: Floats  # to each entry's nearest phrasing
    doubts: list[Doubt | None]
    names: list[str]
    signals: Floats  # a row for each entry, a column for each name

    def signal(self, name: str) -> Floats:
        return self.signals[:, self.names.index(name)]


@dataclass(frozen=True)
class Comparison:
    """A question's words compared with the whole base. This is cheap, since it needs no embedding."""

    index: EntryIndex
    question: Reading
    wording: Floats  # the TF-IDF cosine to each stored text
    categories: Floats
    overlap: Overlap
    rules: TwinRules
    centroid: Floats  # the TF-IDF cosine to each entry's centroid
    bonus: Floats  # what coverage and the category add to each entry's score

    @classmethod
    def of(cls, index: EntryIndex, question: Reading) -> "Comparison":
        wording = index.neighbours.wording_cosines(question)
        categories = index.categoriser.probabilities(wording)
        aligned = index.vocabulary.align(question)
        overlap = Overlap.of(index.vocabulary, aligned)
        rules = TwinRules.of(question, aligned, index.specifics, overlap.keys_left_out)
        centroid = np.add.reduceat(wording, index.starts[:-1]) / index.summed_length
        bonus = COVERAGE_WEIGHT * overlap.covered + CATEGORY_WEIGHT * categories[index.categoriser.of_entry]
        return cls(index, question, wording, categories, overlap, rules, centroid, bonus)

    def by_words(self) -> Shortlist:
        """Shortlists entries by TF-IDF alone."""
        return self._with_signals(self._top_entries(self.centroid), self.wording, {})

    def by_meaning(self, embedding: Floats) -> Shortlist:
        """Shortlists entries by TF-IDF and the question's embedding together."""
        index = self.index
        meaning, cosines = index.neighbours.cosines(self.wording, embedding)
        rows, weights, explained = index.neighbours.explain(cosines)
        weights[index.is_answer[rows]] *= ANSWER_WEIGHT
        ridge = np.bincount(index.owners[rows], weights, len(index.phrasings)).astype(np.float32)
        entries = self._top_entries(ridge)
        signals: Signals = {
            "ridge": ridge[entries],
            "explained": explained,
            "embedded by the judge": isinstance(index.encoder, JudgeEncoder),
            "wording": index.over_phrasings(np.maximum, self.wording)[entries],
            "meaning": index.over_phrasings(np.maximum, meaning)[entries],
            "answer meaning": meaning[index.answer_rows[entries]] * index.has_prose[entries],
        }
        return self._with_signals(entries, cosines, signals)

    def _top_entries(self, scores: Floats) -> Indices:
        return (-scores - self.bonus).argsort(kind="stable")[:SHORTLIST]

    def _with_signals(self, entries: Indices, cosines: Floats, known: Signals) -> Shortlist:
        index, starts, ends = self.index, self.index.starts[entries], self.index.answer_rows[entries]
        closest, distances = index.over_phrasings(np.maximum, cosines)[entries], -cosines
        nearest = [distances[span].argsort(kind="stable") for span in map(slice, starts.tolist(), ends.tolist())]
        agreements, doubts = self.rules.applied_to(entries.tolist())
        signals = known | {
            "category": self.categories[index.categoriser.of_entry[entries]],
            "cosine": closest,
            "mean cosine": index.over_phrasings(np.add, cosines)[entries] / (ends - starts),
            "centroid": self.centroid[entries],
            "answer wording": self.wording[ends] * index.has_prose[entries],
            self.overlap.names: self.overlap.table.take(entries, axis=1),
            _AGREEMENT: np.array(agreements).T,
            **self.overlap.parting(entries, closest),
            index.trait_names: index.traits.take(entries, axis=1),
        }
        names, table = tabulate(signals, len(entries))
        compared, with_leads = _compared_among(names)
        table = np.concatenate([table, leads(table.take(compared, axis=0))])
        return Shortlist(entries, nearest, closest, doubts, with_leads, table.T)


@cache
def _compared_among(names: Names) -> tuple[Indices, list[str]]:
    """Gives the rows of the signals whose leads count, and all the names with those of the leads."""
    rows = [row for row, name in enumerate(names) if name in _COMPARED]
    return np.array(rows), [*names, *(f"lead in {names[row]}" for row in rows)]


def leads(rows: Floats) -> Floats:
    """Returns by how much each value exceeds the highest of the others in its row."""
    if rows.shape[1] == 1:
        return rows / 2
    ordered = np.sort(rows)
    runner_up, best = ordered[:, -2:-1], ordered[:, -1:]
    return np.asarray(rows - np.where(rows == best, runner_up, best))
