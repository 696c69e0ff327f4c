"""Measures how well each entry fits a message in its conversation.

The entry that a follow-up means covers the message's words. Its other key words come from the conversation.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from nlu.dialogue.completion import Question, names_something
from nlu.dialogue.details import Signals
from nlu.dialogue.state import Move, State
from nlu.dialogue.subjects import assumes_a_subject
from nlu.matching.coverage import KeyWords
from nlu.matching.features import Floats, Indices
from nlu.matching.index import EntryIndex
from nlu.matching.match import Doubt, Match
from nlu.matching.scope import Scope
from nlu.matching.twins import Specifics
from nlu.text.concepts import Role
from nlu.text.phrases import Words
from nlu.text.qualifiers import qualifiers

MATCHED_MOVES = (Move.NEW, Move.SAME_SUBJECT, Move.SAME_ASKED, Move.REST)
_LISTED = 8
_MOSTLY = 0.5
_PHRASINGS_READ = 20
# Whether a word of each role counts: among all words, towards the subject, towards what is asked of it, or as either.
_ALL, _SUBJECT, _ASPECT, _TELLING = range(4)
_COUNTS = np.array(
    [(True, role >= Role.OTHER, Role.ACTION <= role <= Role.ASPECT, role >= Role.ACTION) for role in Role]
)


@dataclass(frozen=True)
class WordCoverage:
    """How far each entry covers a text's words. A table has a row for each group of roles, a column for each entry."""

    named: Floats  # see `Alignment`
    by_phrasings: Floats
    by_entry: Floats  # by its phrasings or its answer
    by_base: float
    chief_missed: Floats  # the weight of the weightiest word that it lacks

    @classmethod
    def of(cls, index: EntryIndex, words: Words) -> Self:
        aligned = index.vocabulary.align(index.reader.repaired(words))
        weights = _COUNTS[aligned.roles].T * aligned.weights * [names_something(term.word) for term in aligned.terms]
        shares, held = weights / (weights.sum(axis=1, keepdims=True) + 0.05), aligned.held**2
        missed = (weights[:, :, np.newaxis] * (1 - aligned.held)).max(axis=1, initial=0)
        by_base = float(shares[_ALL] @ held.max(axis=1))
        return cls(aligned.named, shares @ aligned.in_phrasings**2, shares @ held, by_base, missed)


@dataclass(frozen=True)
class EntryFit:
    """A message's words, and the conversation's, aligned with all the entries of a base."""

    index: EntryIndex
    words: Words  # the message's
    asked: Specifics
    message: WordCoverage
    context: dict[str, WordCoverage]
    ruled_out: WordCoverage
    keys: dict[str, Floats]  # the shares of each entry's key words that the message names, and that the context does

    @classmethod
    def of(
        cls,
        index: EntryIndex,
        cover: Callable[[Words], WordCoverage],
        message: Question,
        ruled_out: Question,
        state: State,
    ) -> Self:
        reading = index.reader.repaired(message.words)
        sources = {
            "question": state.question.words,
            "pieces": state.piece.words,
            "student's question": state.as_asked.words,
            "student": state.student.qualifiers_beside(Question.of(reading.words)),
            "answer": state.answer.opening_words if state.answer else (),
            "earlier": tuple(word for question in state.earlier for word in question.words),
        }
        own, context = cover(message.words), {name: cover(words) for name, words in sources.items()}
        asked, keys = Specifics.of_question(reading), _key_shares(index.vocabulary.keys, {"message": own, **context})
        return cls(index, reading.words, asked, own, context, cover(ruled_out.words), keys)

    def likeliest(self) -> list[int]:
        """Lists the entries that best cover the message with the fewest key words unsaid."""
        covered = self.message.by_entry[_ALL] + self.message.by_phrasings[_ALL]
        order = np.argsort(self.keys["keys unsaid"] + self.keys["subject keys unsaid"] - covered, kind="stable")
        return [int(entry) for entry in order[:_LISTED]]

    def signals(self, entries: Indices, state: State) -> Signals:
        """Gives the signals of some entries: what they cover, and how they stand to the rules for twins."""
        message, question, pieces = self.message, self.context["question"], self.context["pieces"]
        covered = message.by_phrasings[_ALL]
        everything: dict[str, Floats] = {
            **self.keys,
            "covered by phrasings": covered,
            "behind in coverage": covered - covered.max(),
            "covered by the base": message.by_base + 0 * covered,
            "covered by the entry": message.by_entry[_ALL],
            "subject missed": message.chief_missed[_SUBJECT],
            "aspect missed": message.chief_missed[_ASPECT],
            "subject shared": message.by_phrasings[_SUBJECT],
            "aspect shared": message.by_phrasings[_ASPECT],
            "last subject shared": question.by_phrasings[_SUBJECT],
            "last subject missed": question.chief_missed[_SUBJECT],
            "last aspect shared": question.by_phrasings[_ASPECT],
            "last aspect missed": question.chief_missed[_ASPECT],
            "pieces shared": pieces.by_entry[_ALL],
            "pieces missed": pieces.chief_missed[_TELLING],
            "ruled out": self.ruled_out.by_phrasings[_ALL] * (1 - covered / 2),
        }
        own = [self.index.specifics[entry] for entry in entries.tolist()]
        given = qualifiers(state.student.qualifiers_beside(Question()), everyday_words=True)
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
        table = np.array(list(flags.values()), dtype=np.float32)
        return {name: values[entries] for name, values in everything.items()} | dict(zip(flags, table, strict=True))

    def nearness_to(self, last: int | None, entries: Indices) -> Signals:
        """Measures how near each entry is to the one that was last sent, in meaning and by category."""
        if last is None:
            return dict.fromkeys(("like the last answer", "same category"), np.zeros(len(entries)))
        meaning, starts, categories = self.index.neighbours.meaning, self.index.starts, self.index.categoriser.of_entry
        return {
            "like the last answer": meaning[starts[entries]] @ meaning[starts[last]],
            "same category": categories[entries] == categories[last],
        }


def opinions(matches: Mapping[Move, Match], ids: list[str]) -> Signals:
    """Gives what the matcher made of each entry, for each way of writing the question out."""
    signals: Signals = {}
    for move in MATCHED_MOVES:
        by_id = {one.id: one for one in matches[move].candidates} if move in matches else {}
        found = list(map(by_id.get, ids))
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


def _key_shares(keys: KeyWords, sources: Mapping[str, WordCoverage]) -> dict[str, Floats]:
    """Credits each entry's key words to the message, and what it leaves to each of the other sources in turn."""
    named = np.array([0 * sources["message"].named, *(one.named for one in sources.values())])
    unsaid = np.minimum.accumulate(1 - named**2).take(keys.words.columns, axis=1)  # before any source, and after each
    parts, names = np.vstack([unsaid[:-1] - unsaid[1:], unsaid[-1]]), [*(f"in the {one}" for one in sources), "unsaid"]
    groups = {
        "keys": keys.weights * np.where(keys.roles > Role.SETTING, 1, 0.3),
        "subject keys": keys.weights * (keys.roles >= Role.OTHER),
    }
    starts = keys.words.starts[:-1]
    shares: dict[str, Floats] = {}
    for group, own in groups.items():
        rows = np.add.reduceat(own * parts, starts, axis=1) / (np.add.reduceat(own, starts) + 0.05)
        shares |= {f"{group} {name}": row for name, row in zip(names, rows, strict=True)}
    return shares | {"chief key unsaid": np.maximum.reduceat(groups["keys"] * unsaid[-1], starts)}
