"""Picks the few likeliest entries for a question, and computes the signals that the confidence model reads."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nlu.matching.coverage import Alignment
from nlu.matching.features import Floats, Indices
from nlu.matching.index import EntryIndex
from nlu.matching.match import Doubt
from nlu.matching.reading import Reading
from nlu.matching.twins import Specifics, doubts
from nlu.models.judge import JudgeEncoder
from nlu.text.concepts import Role

SHORTLIST = 6
# These only choose the shortlist, which the confidence model then orders. They were chosen on all the suites.
ANSWER_WEIGHT = 0.85
COVERAGE_WEIGHT = 0.3
CATEGORY_WEIGHT = 0.02
RIVAL_SHARPNESS = 12.0  # a rival whose cosine is 0.1 lower counts a third as much
# The model also sees by how much an entry leads its best rival in each of these.
_COMPARED = {"ridge", "cosine", "centroid", "wording", "meaning", "covered", "covered by phrasings", "keys left out"}
_BY_ROLE = [f"{role} {fate}" for fate in ("left out", "shared", "missed") for role in Role.__members__]

Signals = dict[str, ArrayLike]  # a value for each shortlisted entry, or one for them all


@dataclass(frozen=True)
class Shortlist:
    """The likeliest entries for a question, with each one's signals and doubts."""

    entries: Indices
    nearest: list[Indices]  # each entry's phrasings, the nearest first
    cosines: Floats  # to each entry's nearest phrasing
    doubts: list[Doubt | None]
    names: list[str]
    signals: Floats  # a row for each entry, a column for each name


@dataclass(frozen=True)
class Comparison:
    """A question's words compared with the whole base. This is cheap, since it needs no embedding."""

    index: EntryIndex
    question: Reading
    asked: Specifics
    wording: Floats  # the TF-IDF cosine to each stored text
    categories: Floats
    alignment: Alignment
    centroid: Floats  # the TF-IDF cosine to each entry's centroid
    bonus: Floats  # what coverage and the category add to each entry's score

    @classmethod
    def of(cls, index: EntryIndex, question: Reading) -> "Comparison":
        wording = index.neighbours.wording_cosines(question)
        categories = index.categoriser.probabilities(wording)
        alignment = index.vocabulary.align(question)
        centroid = np.add.reduceat(wording, index.starts[:-1]) / index.summed_length
        covered, in_category = alignment.mean(alignment.held), categories[index.categoriser.of_entry]
        bonus = COVERAGE_WEIGHT * covered + CATEGORY_WEIGHT * in_category
        return cls(index, question, Specifics.of_question(question), wording, categories, alignment, centroid, bonus)

    def by_words(self) -> Shortlist:
        return self._with_signals(self._top_entries(self.centroid), self.wording, {})

    def by_meaning(self, embedding: Floats) -> Shortlist:
        index = self.index
        meaning, cosines = index.neighbours.cosines(self.wording, embedding)
        rows, weights, explained = index.neighbours.explain(cosines)
        owners = index.owners[rows]
        weights[rows == index.starts[owners + 1] - 1] *= ANSWER_WEIGHT
        ridge = np.bincount(owners, weights, len(index.phrasings)).astype(np.float32)
        entries = self._top_entries(ridge)
        signals: Signals = {
            "ridge": ridge[entries],
            "explained": explained,
            "embedded by the judge": isinstance(index.encoder, JudgeEncoder),
            "wording": [self.wording[span].max() for span in self._phrasing_rows(entries)],
            "meaning": [meaning[span].max() for span in self._phrasing_rows(entries)],
            "answer meaning": meaning[index.starts[entries + 1] - 1] * index.has_prose[entries],
        }
        return self._with_signals(entries, cosines, signals)

    def _top_entries(self, scores: Floats) -> Indices:
        return np.argsort(-scores - self.bonus, kind="stable")[:SHORTLIST]

    def _phrasing_rows(self, entries: Indices) -> list[slice]:
        return list(map(slice, self.index.starts[entries].tolist(), (self.index.starts[entries + 1] - 1).tolist()))

    def _with_signals(self, entries: Indices, cosines: Floats, known: Signals) -> Shortlist:
        index, own = self.index, [cosines[span] for span in self._phrasing_rows(entries)]
        nearest = [(-each).argsort(kind="stable") for each in own]
        closest = np.array([each[order[0]] for each, order in zip(own, nearest, strict=True)])
        aligned, specifics = self.alignment.among(entries), [index.specifics[entry] for entry in entries]
        keys, left_out = index.vocabulary.keys(aligned, entries)
        signals = known | {
            "category": self.categories[index.categoriser.of_entry[entries]],
            "cosine": closest,
            "mean cosine": [each.sum() / len(each) for each in own],
            "centroid": self.centroid[entries],
            "answer wording": self.wording[index.starts[entries + 1] - 1] * index.has_prose[entries],
            **_coverage(aligned, self.alignment.held.max(axis=1), keys, left_out),
            **_agreement(self.asked, specifics),
            **_parting(aligned, closest, left_out),
            "entries": np.log(min(len(index.phrasings), 30)),
            **{name: values[entries] for name, values in index.traits.items()},
        }
        found = doubts(self.question, self.asked, specifics, aligned, np.asarray(signals["keys left out"]))
        return Shortlist(entries, nearest, closest, found, *_tabulate(signals, len(entries)))


def _tabulate(signals: Signals, entries: int) -> tuple[list[str], Floats]:
    table = np.empty((len(signals), entries), dtype=np.float32)
    for row, values in enumerate(signals.values()):
        table[row] = values
    compared = {name: row for row, name in enumerate(signals) if name in _COMPARED}
    names = [*signals, *(f"lead in {name}" for name in compared)]
    return names, np.concatenate([table, leads(table[list(compared.values())])]).T


def leads(rows: Floats) -> Floats:
    """Returns by how much each value exceeds the highest of the others in its row."""
    if rows.shape[1] == 1:
        return rows / 2
    runner_up, best = np.sort(rows)[:, -2:].T[:, :, np.newaxis]
    return np.asarray(rows - np.where(rows == best, runner_up, best))


def _coverage(aligned: Alignment, anywhere: Floats, keys: Floats, left_out: Floats) -> Signals:
    """Computes the word-overlap signals. `anywhere` is each question word's best likeness in the whole base."""
    weights, held, phrased = aligned.weights[:, np.newaxis], aligned.held, aligned.in_phrasings
    missed = weights * (1 - held)
    has_role = np.arange(len(Role))[:, np.newaxis] == aligned.roles
    by_role = np.sqrt(np.concatenate([left_out, has_role @ (weights * phrased**2), has_role @ missed]))
    return {
        "terms": np.log1p(len(anywhere)),
        "covered by the base": aligned.mean(anywhere),
        "strangest word": 1 - anywhere.min(initial=1),
        "covered": aligned.mean(held),
        "covered by phrasings": aligned.mean(phrased),
        "covered by stems": aligned.mean(np.floor(held)),
        "weight covered": np.log1p(aligned.weights @ held**3),
        "chief word missed": missed.max(axis=0, initial=0),
        "chief word of another": (weights * (anywhere[:, np.newaxis] - phrased)).max(axis=0, initial=0),
        "keys left out": left_out.sum(axis=0) / np.maximum(keys.sum(axis=0), 1e-9),
        **dict(zip(_BY_ROLE, by_role, strict=True)),
    }


def _parting(aligned: Alignment, cosines: Floats, left_out: Floats) -> Signals:
    """Weighs each word by how well it parts the shortlist, so that the words which rivals share drown nothing.

    An entry's rivals count by their closeness. None of these sums is divided by the question's length.
    """
    rivalry = np.exp(RIVAL_SHARPNESS * cosines) * (1 - np.eye(len(cosines), dtype=np.float32))
    rivalry /= np.maximum(rivalry.sum(axis=1, keepdims=True), 1e-9)
    phrased, weights = aligned.in_phrasings**2, aligned.weights[:, np.newaxis]
    ahead = weights * (phrased - phrased @ rivalry.T)
    omitted = left_out[Role.ACTION :].sum(axis=0)
    missed = (weights * (1 - aligned.held))[aligned.roles >= Role.ACTION].sum(axis=0)
    return {
        "words only it has": np.sqrt(np.maximum(ahead, 0).sum(axis=0)),
        "words only rivals have": np.sqrt(np.maximum(-ahead, 0).sum(axis=0)),
        "best parting word": ahead.max(axis=0, initial=0),
        "keys left out beyond rivals": np.tanh(omitted - rivalry @ omitted),
        # One telling word stands where the entry has another, as "kolam renang" does for "lapangan futsal".
        "word exchanged": np.sqrt(np.minimum(omitted, missed)),
    }


def _agreement(asked: Specifics, entries: list[Specifics]) -> Signals:
    return {
        "conflict": [entry.conflicts_with(asked) for entry in entries],
        "agrees": [entry.agrees_with(asked) for entry in entries],
        "unnamed": [bool(entry.unnamed_by(asked)) for entry in entries],
        "asks otherwise": [bool(asked.asks - entry.asks) for entry in entries],
        "not told": [bool(asked.asks - entry.asks - entry.tells) for entry in entries],
        "denial": [abs(asked.denies - entry.denies) for entry in entries],
    }
