"""A thesaurus of campus life, in Indonesian and English: "tarif", "ongkos" and "fee" are all the concept "biaya"."""

import re
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

from nlu.text import word_lists
from nlu.text.analyser import standardise
from nlu.text.phrases import Phrases, Words, without_nya
from nlu.text.stemming import root_words, stem
from nlu.text.stop_words import ENGLISH_STOP_WORDS, QUESTION_WORDS, STOP_WORDS

Concepts = frozenset[str]  # each named by its commonest Indonesian term

# An action written as a noun can be a question's subject: "pendaftarannya" is one, while "daftarnya" needs one.
ACTION_NOUN = re.compile(r"pe\w+an(?:nya)?")


class Role(IntEnum):
    """What a word does in a question such as "berapa biaya mengganti KTM?". Higher roles say more of its topic."""

    ASKING = 0  # berapa
    SETTING = 1  # mahasiswa
    ACTION = 2  # mengganti
    ASPECT = 3  # biaya
    OTHER = 4  # not in the thesaurus
    SUBJECT = 5  # KTM


class Term(NamedTuple):
    """A word that is not a stop word, with what the thesaurus knows of it."""

    word: str
    stem: str
    concepts: Concepts
    role: Role


@dataclass(frozen=True)
class Thesaurus:
    """The terms of `words/related.txt`, with their concepts, roles and translations."""

    by_stems: Phrases[Concepts]
    as_written: Phrases[Concepts]  # terms whose root means something else, and the English ones
    translations: dict[Words, Words]
    words: Words
    roles: dict[str, Role]

    def concepts(self, words: Words, stems: Words) -> list[Concepts]:
        """Returns each word's concepts. Every word of a longer term gets that term's concepts."""
        found: list[Concepts] = [frozenset()] * len(words)
        span = [0] * len(words)
        for start, end, concepts in (*self.by_stems.find(stems), *self.as_written.find(without_nya(words))):
            if end - start >= span[start]:
                found[start:end], span[start:end] = [concepts] * (end - start), [end - start] * (end - start)
        return found

    def role(self, word: str, concepts: Concepts) -> Role:
        """Gives the highest role among a word's concepts."""
        if word in ENGLISH_STOP_WORDS or (not concepts and (word in STOP_WORDS or stem(word) in QUESTION_WORDS)):
            return Role.ASKING
        return max(map(self.roles.__getitem__, concepts)) if concepts else Role.OTHER


def concepts_of(words: Words) -> list[Concepts]:
    """Returns each word's concepts among its neighbours."""
    return thesaurus().concepts(words, tuple(map(stem, words)))


def terms_in(words: Words) -> list[Term]:
    """Looks up each word that is not a stop word."""
    stems = tuple(map(stem, words))
    return [
        Term(word, root, concepts, thesaurus().role(word, concepts))
        for word, root, concepts in zip(words, stems, thesaurus().concepts(words, stems), strict=True)
        if word not in STOP_WORDS
    ]


@lru_cache(maxsize=8192)
def role_of(word: str) -> Role:
    """Returns the role of a word taken on its own, without its neighbours."""
    return thesaurus().role(word, concepts_of((word,))[0])


@cache
def thesaurus() -> Thesaurus:
    """Reads the thesaurus, once."""
    by_stems: dict[Words, Concepts] = defaultdict(frozenset)
    as_written: dict[Words, Concepts] = defaultdict(frozenset)
    translations: dict[Words, Words] = {}
    every_word: list[str] = []
    roles, role = {}, Role.OTHER
    for line in word_lists.lines("related"):
        if line.startswith("@"):
            role = Role[line[1:].upper()]
            continue
        indonesian, _, english = line.partition("|")
        head = standardise(indonesian.partition(",")[0])
        concept = {" ".join(head)}
        roles[" ".join(head)] = role
        for term in indonesian.split(","):
            if words := standardise(term):
                every_word += words
                if term.strip().startswith("="):
                    as_written[without_nya(words)] |= concept
                else:
                    by_stems[tuple(map(stem, words))] |= concept
        for words in filter(None, map(standardise, english.split(","))):
            every_word += words
            as_written[words] |= concept
            if " ".join(words) not in root_words():
                translations.setdefault(words, head)
    vocabulary = tuple(dict.fromkeys(every_word))
    return Thesaurus(Phrases(dict(by_stems)), Phrases(dict(as_written)), translations, vocabulary, roles)
