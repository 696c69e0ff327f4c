"""Writes out a question that leans on the one before it: "kalau S2?", "syaratnya apa?", "bukan, yang asrama"."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from nlu.dialogue.subjects import is_action_noun
from nlu.text.analyser import standardise
from nlu.text.concepts import Role, concepts_of, role_of, thesaurus
from nlu.text.phrases import Words
from nlu.text.qualifiers import SUBJECT_FACETS, as_digits, named_values, write_numbers
from nlu.text.stemming import stem
from nlu.text.stop_words import INTERROGATIVES, STOP_WORDS

_SHORT = 4  # words
# These only tie a message to the conversation, so a completed question does without them.
_CONNECTIVES = frozenset("""
    about and barusan berarti btw eh gitu iya kalau lalu lanjut maksud maksudku maksudnya melainkan min oh oiya oke ok
    ralat sekalian tadi terus typo yaudah
""".split())  # fmt: skip
# The thesaurus does not know these, and they name no subject.
_NO_SUBJECT = STOP_WORDS | frozenset("""
    baru belum benar biasanya bukan cuma dulu hanya jadi jangan juga kemarin kira lagi langsung lebih lewat masih
    memang misal misalnya nanti paling pas punya saat salah sama sampai sekali semua sendiri setelah sudah tetap tidak
""".split())  # fmt: skip
# An apology for the last message, unlike the "salah" of "salah transfer".
_SLIP = re.compile(
    r"(?i)(?:^|(?<=[,.;!]))\W*(?:(?:e+h+|oh|maaf|sorry|sori|bukan|bkn)\W+)*"
    r"(?:salah(?: (?:ketik|tulis|tanya|nanya))?|keliru|bukan(?: itu)?|bkn(?: itu)?|e+h+)"
    r"(?: (?:kak|min|deng|ding))?\s*(?:[,.;!]|$)"
)
# In "bukan yang S1, yang S2" and "S2, bukan S1", it runs to the next pause or turn of phrase.
_RULED_OUT = re.compile(
    r"(?i)\b(?:bukan|bkn|not)\s+(?!(?:tapi|tp|maksud|mksd))(.+?)(?=[,.;!?\n]|\s(?:tapi|tp|melainkan|maksud|mksd|but)|$)"
)


@dataclass(frozen=True)
class Question:
    """A question's standard words, parted into its subject, what is asked of that, and qualifiers such as S2."""

    words: Words = ()
    subject: Words = ()  # "ktm"
    action: Words = ()  # "mengganti"
    asked: Words = ()  # "berapa biaya"
    qualifiers: tuple[tuple[str, Words], ...] = ()  # each with its facet: ("degree", ("s2",))

    @classmethod
    @lru_cache(maxsize=1024)  # each turn replays the questions before it
    def of(cls, standardised: Words) -> Self:
        """Parts a question's standard words by their roles."""
        words = write_numbers(tuple(word for word in standardised if word not in _CONNECTIVES))
        # In a message as short as "kalau sipil?", an everyday word is more likely the programme of that name.
        named = [one for one in named_values(words, everyday_words=len(words) <= _SHORT) if one.facet != "bound"]
        in_qualifiers = {place for one in named for place in range(one.start, one.end)}
        parts: dict[Role, list[str]] = {role: [] for role in Role}
        for place, (word, role) in enumerate(zip(words, roles_of(words), strict=True)):
            if place not in in_qualifiers and (word not in _NO_SUBJECT or role is Role.SUBJECT):
                parts[Role.SUBJECT if role is Role.OTHER or is_action_noun(word, role) else role].append(word)
        # "Biaya kuliah" names a subject, and asks for its cost too.
        aspects = (word for word in parts[Role.SUBJECT] if role_of(word) is Role.ASPECT)
        asked = (*parts[Role.ASKING], *parts[Role.ASPECT], *aspects)
        qualifiers = tuple((one.facet, words[one.start : one.end]) for one in named)
        return cls(words, tuple(parts[Role.SUBJECT]), tuple(parts[Role.ACTION]), asked, qualifiers)

    @cached_property
    def facets(self) -> frozenset[str]:
        return frozenset(facet for facet, _ in self.qualifiers)

    @cached_property
    def known_subject(self) -> Words:
        """The words that the thesaurus knows for a subject, and qualifiers that are subjects too, such as "UKT"."""
        known = (word for word, role in zip(self.subject, roles_of(self.subject), strict=True) if role is Role.SUBJECT)
        return (*known, *(word for facet, words in self.qualifiers if facet in SUBJECT_FACETS for word in words))

    @property
    def has_subject(self) -> bool:
        return bool(self.subject or self.facets & SUBJECT_FACETS)

    @property
    def asks_something(self) -> bool:
        """Whether it says what it wants to know. "Asrama bagaimana?" does not."""
        return bool({*self.asked} - {"bagaimana", "apa"})

    @property
    def is_only_a_number(self) -> bool:
        return all(map(str.isdigit, self.words))

    def qualifiers_beside(self, other: "Question") -> Words:
        """Gives the words of the qualifiers that the other question leaves open."""
        return tuple(word for facet, words in self.qualifiers if facet not in other.facets for word in words)

    def renumbered(self, before: "Question") -> "Question":
        """Reads "kalau yang kedua?" after a question about wave 1 as "kalau gelombang 2?"."""
        numbers = [as_digits(word) for word in self.subject]
        numbered = [words for _, words in before.qualifiers if len(words) == 2 and words[1].isdigit()]
        if len(numbers) != 1 or not numbers[0].isdigit() or not numbered:
            return self
        rest = (word for word in self.words if word not in (*self.subject, "ke"))
        return Question.of((numbered[0][0], numbers[0], *rest))

    def about_same_subject(self, before: "Question") -> Words:
        """Adds the earlier question's subject: after the graduation's date, "biayanya?" is its fee."""
        is_asked = bool({*self.asked} - INTERROGATIVES or self.action or (self.asked and not self.qualifiers))
        action = () if self.action and before.subject else before.action
        asked = () if is_asked and (before.subject or before.action) else before.asked
        return _joined(self.words, (*asked, *action, *before.subject, *before.qualifiers_beside(self)))

    def asking_the_same(self, before: "Question") -> Words:
        """Adds what the earlier question asked: after the tuition fee, "kalau asrama?" is the dormitory's fee."""
        return _joined(self.words, (*before.asked, *(() if self.action else before.action)))


def names_something(word: str) -> bool:
    """Whether a word may say what a message is about, as "asrama" does and "terus" does not."""
    return word not in _NO_SUBJECT and word not in _CONNECTIVES


def roles_of(words: Words) -> list[Role]:
    """Gives each word's role among its neighbours."""
    concepts = concepts_of(words)
    return [thesaurus().role(word, own) for word, own in zip(words, concepts, strict=True)]


@lru_cache(maxsize=4096)  # the same phrasings and earlier messages are read at every turn
def meant_and_ruled_out(text: str) -> tuple[Question, Question]:
    """Reads a message as what it asks, and what it says that it does not mean."""
    corrected = _SLIP.sub(" ", text)
    ruled_out = " ".join(_RULED_OUT.findall(corrected))
    meant = Question.of(standardise(_RULED_OUT.sub(" ", corrected)))
    if not (meant.subject or meant.action or meant.asked or meant.qualifiers):  # "bukan mahasiswa sini"
        return Question.of(standardise(text)), Question()
    return meant, Question.of(standardise(ruled_out))


def _joined(words: Words, added: Words) -> Words:
    """Appends the words whose stems are new. They go before a closing "tidak", which only makes it a question."""
    stems = set(map(stem, words))
    end = len(words) - (words[-1:] == ("tidak",))
    return (*words[:end], *(word for word in added if stem(word) not in stems or word.isdigit()), *words[end:])
