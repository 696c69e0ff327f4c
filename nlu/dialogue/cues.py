"""Guesses what kind of turn a message is from its wording alone, whatever the base is about.

It is a logistic model over the message's words and their roles, so that "-nya", "eh salah" and "mau tanya soal" count
as they did in the practice dialogues.
"""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from nlu.dialogue.completion import roles_of
from nlu.softmax import softmax
from nlu.text.chat_spellings import standard_words
from nlu.text.concepts import Role
from nlu.text.qualifiers import named_values
from nlu.text.stop_words import INTERROGATIVES
from nlu.text.tokens import tokenise

_READ = 30  # words; the kind of a longer message shows by then


class TurnKind(StrEnum):
    """The kinds of turn that the practice dialogues are labelled with."""

    NEW = "new"
    NEIGHBOUR = "neighbour"  # leans on the last turn, and another entry answers it
    DETAIL = "detail"
    CORRECTION = "correction"
    PIECE = "piece"
    REST = "rest"


@dataclass(frozen=True)
class Cues:
    """Each cue's weight for each kind, in the order of `TurnKind`."""

    weights: dict[str, list[float]]

    def chances(self, text: str) -> dict[TurnKind, float]:
        """Gives the chance that a message is of each kind."""
        weights = filter(None, map(self.weights.get, cues_in(text)))
        return dict(zip(TurnKind, softmax(list(map(sum, zip(*weights, strict=True)))), strict=True))


def cues_in(text: str) -> set[str]:
    """Lists a message's words, roles and pairs of those. Words that name a subject count only by their role."""
    words = tuple(word for token in tokenise(text)[:_READ] for word in standard_words(token))
    roles = roles_of(words)
    shapes = [role.name + "nya" * word.endswith("nya") for word, role in zip(words, roles, strict=True)]
    for start, end, _, _ in named_values(words):
        shapes[start:end] = ["DETAIL"] * (end - start)
    plain = [shape if role is Role.SUBJECT else word for word, role, shape in zip(words, roles, shapes, strict=True)]
    pairs = (pairwise(["^", *one, "$"]) for one in (plain, shapes))
    mixed = (*zip(plain, shapes[1:], strict=False), *zip(shapes, plain[1:], strict=False))
    asks = "?" in text or not INTERROGATIVES.isdisjoint(words) or words[-1:] == ("tidak",)
    return {
        "always",
        f"{min(len(words), 10)} words",
        f"{min(roles.count(Role.SUBJECT), 3)} subjects, asks: {asks}",
        f"{min(roles.count(Role.OTHER), 3)} others, subject: {Role.SUBJECT in roles}",
        *(mark for mark in "?*," if mark in text),
        *plain,
        *shapes,
        *(" ".join(pair) for one in (*pairs, mixed) for pair in one),
    }
