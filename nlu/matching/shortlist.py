"""A question's few best entries, and all that is known about each as numbers for the confidence model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nlu.match import Doubt
from nlu.matching.coverage import Alignment
from nlu.matching.features import Floats, Indices
from nlu.matching.index import EntryIndex
from nlu.matching.neighbours import Cosines
from nlu.matching.reading import Reading
from nlu.matching.twins import Specifics, doubts
from nlu.text.concepts import Role

SHORTLIST = 6
# These only choose the shortlist, which the confidence model then orders. They were chosen on all the suites.
ANSWER_WEIGHT = 0.85
COVERAGE_WEIGHT = 0.3
CATEGORY_WEIGHT = 0.02
# The model also sees by how much an entry leads its best rival in each of these.
_COMPARED = ("ridge", "cosine", "centroid", "wording", "meaning", "covered", "covered by phrasings", "keys left out")

Signals = dict[str, ArrayLike]  # a value for each shortlisted entry, or one for them all


@dataclass(frozen=True)
class Shortlist:
    entries: Indices
    nearest: Indices  # which of each entry's phrasings is nearest
    cosines: Floats  # to that phrasing
    doubts: list[Doubt | None]
    categories: dict[str, float]
    names: list[str]
    signals: Floats  # a row for each entry, a column for each name


def shortlist(index: EntryIndex, question: Reading, embedding: Floats) -> Shortlist:
    cosines = index.neighbours.cosines(question, embedding)
    categories = index.categoriser.probabilities(cosines.wording)
    category = categories[index.categoriser.of_entry]
    ridge, explained = _ridge_scores(index, cosines)
    alignment = index.vocabulary.align(question)
    score = ridge + COVERAGE_WEIGHT * alignment.mean(alignment.held) + CATEGORY_WEIGHT * category
    entries = np.argsort(-score, kind="stable")[:SHORTLIST]

    spans = [slice(index.starts[entry], index.starts[entry + 1] - 1) for entry in entries]
    nearest = np.array([cosines.overall[span].argmax() for span in spans])
    closest = cosines.overall[index.starts[entries] + nearest]
    asked, specifics = Specifics.of_question(question), [index.specifics[entry] for entry in entries]
    signals: Signals = {
        "ridge": ridge[entries],
        "explained": explained,
        "category": category[entries],
        "cosine": closest,
        "centroid": np.add.reduceat(cosines.wording, index.starts[:-1])[entries] / index.summed_length[entries],
        **_closeness(cosines, spans, index.has_prose[entries]),
        **_coverage(index, alignment, entries),
        **_agreement(asked, specifics),
        **{name: values[entries] for name, values in index.traits.items()},
    }
    table = np.empty((len(signals), len(entries)), dtype=np.float32)
    for row, values in zip(table, signals.values(), strict=True):
        row[:] = values
    names = list(signals)
    return Shortlist(
        entries,
        nearest,
        closest,
        doubts(question, asked, specifics, alignment.among(entries)),
        dict(zip(index.categoriser.rvm.classes_.tolist(), categories.tolist(), strict=True)),
        [*names, *(f"lead in {name}" for name in _COMPARED)],
        np.vstack([table, leads(table[[names.index(name) for name in _COMPARED]])]).T,
    )


def leads(rows: Floats) -> Floats:
    """By how much each value exceeds the highest of the others in its row."""
    if rows.shape[1] == 1:
        return rows / 2
    runner_up, best = np.sort(rows)[:, -2:].T[:, :, np.newaxis]
    return np.asarray(rows - np.where(rows == best, runner_up, best))


def _ridge_scores(index: EntryIndex, cosines: Cosines) -> tuple[Floats, float]:
    rows, weights, explained = index.neighbours.explain(cosines.overall)
    owners = index.owners[rows]
    weights[rows == index.starts[owners + 1] - 1] *= ANSWER_WEIGHT
    return np.bincount(owners, weights, len(index.phrasings)).astype(np.float32), explained


def _closeness(cosines: Cosines, spans: list[slice], has_prose: Floats) -> Signals:
    answers = [span.stop for span in spans]
    return {
        "mean cosine": [cosines.overall[span].sum() / (span.stop - span.start) for span in spans],
        "wording": [cosines.wording[span].max() for span in spans],
        "meaning": [cosines.meaning[span].max() for span in spans],
        "answer wording": cosines.wording[answers] * has_prose,
        "answer meaning": cosines.meaning[answers] * has_prose,
    }


def _coverage(index: EntryIndex, whole_base: Alignment, entries: Indices) -> Signals:
    anywhere = whole_base.held.max(axis=1)
    aligned = whole_base.among(entries)
    weights, held, phrased = aligned.weights[:, np.newaxis], aligned.held, aligned.in_phrasings
    keys, left_out = index.vocabulary.keys(aligned, entries)
    has_role = np.arange(len(Role))[:, np.newaxis] == aligned.roles
    return {
        "terms": np.log1p(len(anywhere)),
        "covered by the base": aligned.mean(anywhere),
        "strangest word": (1 - anywhere).max(initial=0),
        "covered": aligned.mean(held),
        "covered by phrasings": aligned.mean(phrased),
        "covered by stems": aligned.mean(np.floor(held)),
        "weight covered": np.log1p((weights * held**3).sum(axis=0)),
        "chief word missed": (weights * (1 - held)).max(axis=0, initial=0),
        "chief word of another": (weights * (anywhere[:, np.newaxis] - phrased)).max(axis=0, initial=0),
        "keys left out": left_out.sum(axis=0) / np.maximum(keys.sum(axis=0), 1e-9),
        **_by_role("left out", left_out),
        **_by_role("shared", has_role @ (weights * phrased**2)),
        **_by_role("missed", has_role @ (weights * (1 - held))),
    }


def _by_role(name: str, weights: Floats) -> Signals:
    return {f"{role} {name}": row for role, row in zip(Role.__members__, np.sqrt(weights), strict=True)}


def _agreement(asked: Specifics, entries: list[Specifics]) -> Signals:
    return {
        "conflict": [entry.conflicts_with(asked) for entry in entries],
        "agrees": [entry.agrees_with(asked) for entry in entries],
        "unnamed": [bool(entry.unnamed_by(asked)) for entry in entries],
        "asks otherwise": [bool(asked.asks - entry.asks) for entry in entries],
        "not told": [bool(asked.asks - entry.asks - entry.tells) for entry in entries],
        "denial": [abs(asked.denies - entry.denies) for entry in entries],
    }
