"""A student's message, read once for every step that looks at it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from nlu.text.analyser import Words, standardise
from nlu.text.courtesy import Courtesy, split_courtesy


@dataclass(frozen=True)
class Utterance:
    """A message, with its question parted from the greetings and thanks round it."""

    text: str  # as typed
    question: str  # empty if the message is only a greeting or the like, or has no words
    courtesy: Courtesy | None = None  # which kind, for a message with no question

    @classmethod
    def read(cls, text: str, impersonal: str = "") -> Self:
        """Finds the question in a message. `impersonal` is the same text without the student's personal details."""
        return cls(text, *split_courtesy(impersonal if any(map(str.isalnum, impersonal)) else text))

    @cached_property
    def words(self) -> Words:
        """The standard words of the question, or of the whole message if it has none."""
        return standardise(self.question or self.text)

    @cached_property
    def all_words(self) -> Words:
        """The standard words of the whole message."""
        return self.words if self.question in ("", self.text) else standardise(self.text)
