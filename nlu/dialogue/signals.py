"""Measures how well each entry fits a message in its conversation.

The entry that a follow-up means covers the message's words. Its other key words come from the conversation.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from nlu.dialogue.completion import Question, names_something
from nlu.dialogue.details import Signals
from nlu.dialogue.state import Move, State
from nlu.dialogue.subjects import assumes_a_subject
from nlu.matching.coverage import Alignment
from nlu.matching.features import Floats, Indices
from nlu.matching.index import EntryIndex
from nlu.matching.match import Doubt, Match
from nlu.matching.reading import Reading
from nlu.matching.scope import Scope
from nlu.matching.twins import Specifics
from nlu.text.analyser import standardise
from nlu.text.concepts import Role
from nlu.text.phrases import Words
from nlu.text.qualifiers import qualifiers

MATCHED_MOVES = (Move.NEW, Move.SAME_SUBJECT, Move.SAME_ASKED, Move.REST)
_LISTED = 8
_MOSTLY = 0.5
_PHRASINGS_READ = 20
_ANSWER_READ = 600  # characters


@dataclass(frozen=True)
class Fit:
    """A message's words, and the conversation's, aligned with all the entries of a base."""

    index: EntryIndex
    words: Words  # the message's
    asked: Specifics
    message: Alignment
    context: dict[str, Alignment]
    ruled_out: Alignment
    keys: dict[str, Floats]  # the shares of each entry's key words that the message names, and that the context does

    @classmethod
    def of(cls, index: EntryIndex, message: Reading, ruled_out: Question, state: State) -> Self:
        def aligned(words: Words) -> Alignment:
            return index.vocabulary.align(index.reader.repaired(words))

        sources = {
            "question": state.question.words,
            "pieces": state.piece.words,
            "student's question": state.as_asked.words,
            "student": state.student.details_beside(Question.of(message.words)),
            "answer": standardise(" ".join(state.answer.sentences)[:_ANSWER_READ]) if state.answer else (),
            "earlier": tuple(word for question in state.earlier for word in question.words),
        }
        own, context = index.vocabulary.align(message), {name: aligned(words) for name, words in sources.items()}
        asked, keys = Specifics.of_question(message), _key_shares(index, own, context)
        return cls(index, message.words, asked, own, context, aligned(ruled_out.words), keys)

    def likeliest(self) -> list[int]:
        """The entries that best cover the message with the fewest key words unsaid."""
        covered = _share(self.message, self.message.held) + _share(self.message, self.message.in_phrasings)
        order = np.argsort(self.keys["keys unsaid"] + self.keys["subject keys unsaid"] - covered, kind="stable")
        return [int(entry) for entry in order[:_LISTED]]

    def signals(self, entries: Indices, state: State) -> Signals:
        message, question, pieces = self.message, self.context["question"], self.context["pieces"]
        covered = _share(message, message.in_phrasings)
        everything: Signals = {
            **self.keys,
            "covered by phrasings": covered,
            "behind in coverage": covered - covered.max(),
            "covered by the base": _share(message, message.held.max(axis=1, keepdims=True)) + 0 * covered,
            "covered by the entry": _share(message, message.held),
            "subject missed": _chief_missed(message, Role.OTHER, Role.SUBJECT),
            "aspect missed": _chief_missed(message, Role.ACTION, Role.ASPECT),
            "subject shared": _share(message, message.in_phrasings, Role.OTHER, Role.SUBJECT),
            "aspect shared": _share(message, message.in_phrasings, Role.ACTION, Role.ASPECT),
            "last subject shared": _share(question, question.in_phrasings, Role.OTHER, Role.SUBJECT),
            "last subject missed": _chief_missed(question, Role.OTHER, Role.SUBJECT),
            "last aspect shared": _share(question, question.in_phrasings, Role.ACTION, Role.ASPECT),
            "last aspect missed": _chief_missed(question, Role.ACTION, Role.ASPECT),
            "pieces shared": _share(pieces, pieces.held),
            "pieces missed": _chief_missed(pieces, Role.ACTION, Role.SUBJECT),
            "ruled out": _share(self.ruled_out, self.ruled_out.in_phrasings) * (1 - covered / 2),
        }
        own = [self.index.specifics[entry] for entry in entries]
        given = qualifiers(state.student.details_beside(Question()), everyday_words=True)
        given |= qualifiers((*state.question.words, *state.piece.words))
        given = {facet: values for facet, values in given.items() if facet not in self.asked.mentioned}
        carried = Scope(named=given, mentioned=given)
        phrasings = [[one.words for one in self.index.phrasings[entry][:_PHRASINGS_READ]] for entry in entries]
        before = state.leaned_on.words
        flags = {
            "conflict": [entry.conflicts_with(self.asked) for entry in own],
            "other details": [entry.excludes(self.asked) for entry in own],
            "agrees": [entry.agrees_with(self.asked) for entry in own],
            "asks the same": [bool(self.asked.asks & entry.asks) for entry in own],
            "not told": [bool(self.asked.asks - entry.asks - entry.tells) for entry in own],
            "excludes given details": [entry.excludes(carried) for entry in own],
            "agrees with given details": [entry.agrees_with(carried) for entry in own],
            "assumes a subject": [assumes_a_subject(words, self.words, before) for words in phrasings],
            "unnamed": [bool(entry.unnamed_by(self.asked) & entry.unnamed_by(carried)) for entry in own],
        }
        is_unsaid = self.keys["subject keys unsaid"][entries] > _MOSTLY
        flags["takes the subject for granted"] = (is_unsaid & flags["assumes a subject"]).tolist()
        return {
            **{name: np.asarray(values)[entries] for name, values in everything.items()},
            **{name: np.array(values, dtype=np.float32) for name, values in flags.items()},
        }

    def nearness_to(self, last: int | None, entries: Indices) -> Signals:
        """How near each entry is to the one that was last sent, in meaning and by category."""
        if last is None:
            return dict.fromkeys(("like the last answer", "same category"), np.zeros(len(entries)))
        meaning, starts, categories = self.index.neighbours.meaning, self.index.starts, self.index.categoriser.of_entry
        return {
            "like the last answer": meaning[starts[entries]] @ meaning[starts[last]],
            "same category": categories[entries] == categories[last],
        }


def opinions(matches: Mapping[Move, Match], ids: list[str]) -> Signals:
    """What the matcher made of each entry, for each way of writing the question out."""
    signals: Signals = {}
    for move in MATCHED_MOVES:
        match = matches.get(move, Match(""))
        found = [next((one for one in match.candidates if one.id == id), None) for id in ids]
        chances = np.array([one.probability if one else 0 for one in found])
        doubts = [one.doubt if one else None for one in found]
        signals |= {
            f"{move}: chance": chances,
            f"{move}: log chance": np.log(chances + 0.003) - np.log(0.003),
            f"{move}: cosine": np.array([one.cosine if one else 0 for one in found]),
            f"{move}: conflict": np.array([doubt is Doubt.CONFLICT for doubt in doubts]),
            f"{move}: doubt": np.array([doubt not in (None, Doubt.CONFLICT) for doubt in doubts]),
        }
    return signals


def _weights(aligned: Alignment, lowest: Role, highest: Role) -> Floats:
    telling = np.array([names_something(term.word) for term in aligned.terms], dtype=bool)
    return np.asarray(aligned.weights * telling * (aligned.roles >= lowest) * (aligned.roles <= highest))


def _share(aligned: Alignment, by_word: Floats, lowest: Role = Role.ASKING, highest: Role = Role.SUBJECT) -> Floats:
    weights = _weights(aligned, lowest, highest)
    return np.asarray(weights @ by_word**2 / (weights.sum() + 0.05))


def _chief_missed(aligned: Alignment, lowest: Role, highest: Role) -> Floats:
    return np.asarray((_weights(aligned, lowest, highest)[:, np.newaxis] * (1 - aligned.held)).max(axis=0, initial=0))


def _key_shares(index: EntryIndex, message: Alignment, context: Mapping[str, Alignment]) -> dict[str, Floats]:
    """Credits each entry's key words to the message, and what it leaves to each part of the conversation in turn."""
    vocabulary, held = index.vocabulary, index.vocabulary.phrasings
    keys = held.shares**2 * vocabulary.weights[held.columns] / vocabulary.weights[0]
    roles = vocabulary.roles[held.columns]
    groups = {"keys": keys * np.where(roles > Role.SETTING, 1, 0.3), "subject keys": keys * (roles >= Role.OTHER)}
    unsaid, parts = np.ones(len(keys)), {}
    for name, aligned in {"message": message, **context}.items():
        left = np.minimum(unsaid, 1 - aligned.likeness.max(axis=0, initial=0)[held.columns] ** 2)
        parts[f"in the {name}"], unsaid = unsaid - left, left
    parts["unsaid"] = unsaid
    shares = {
        f"{group} {part}": np.add.reduceat(own * values, held.starts[:-1]) / total
        for group, own in groups.items()
        for total in [np.add.reduceat(own, held.starts[:-1]) + 0.05]
        for part, values in parts.items()
    }
    return shares | {"chief key unsaid": np.maximum.reduceat(groups["keys"] * unsaid, held.starts[:-1])}
