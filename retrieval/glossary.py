"""The names of one thing: a student's "DO", one campus's "putus studi" and another's "pemberhentian"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from nlu.text import word_lists
from nlu.text.acronyms import acronyms
from nlu.text.analyser import standardise
from nlu.text.phrases import Phrases, Words, without_nya
from nlu.text.stemming import root_words
from nlu.text.stop_words import STOP_WORDS

# "Kuliah Antar Semester, yang selanjutnya disingkat KAS, adalah ..."
_DEFINITION = re.compile(
    r"(?m)^(?:\S{1,4}[.)] )?(\w[\w /-]{2,80}?),? (?:yang )?(?:untuk )?selanjutnya (?:disingkat|disebut)"
    r"(?: dengan| sebagai)? (\w[\w /-]{1,40}?),? (?:adalah|merupakan|yaitu)\b"
)
_BRACKETED = re.compile(r"\(([A-Z][A-Za-z]{3,9})\)")
_LONG_NAME = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+){2,3}\b")


class Mention(NamedTuple):
    """Where a text names something in the glossary. Each meaning is a term that no word can be, such as "=12"."""

    start: int
    end: int
    meanings: frozenset[str]


@dataclass(frozen=True)
class Glossary:
    """The terms that every campus uses, and those that the articles themselves define."""

    in_articles: Phrases[frozenset[str]]
    _in_questions: Phrases[frozenset[str]]

    @classmethod
    def from_definitions(cls, own_acronyms: dict[str, Words], names: Iterable[tuple[Words, Words]]) -> "Glossary":
        """Adds the articles' acronyms and short names to the usual ones. An acronym that is a word is left alone."""
        official: dict[Words, frozenset[str]] = defaultdict(frozenset)
        informal: dict[Words, frozenset[str]] = defaultdict(frozenset)
        for number, line in enumerate(word_lists.lines("official_terms")):
            for meanings, terms in zip((official, informal), line.split("|"), strict=False):
                for words in filter(None, map(standardise, terms.split(","))):
                    meanings[without_nya(words)] |= {f"={number}"}
        spelt_out = [
            ((acronym,), full)
            for acronym, full in (acronyms((), ()) | own_acronyms).items()
            if acronym not in STOP_WORDS and (acronym not in root_words() or len(acronym) < 4)
        ]
        for short, full in (*spelt_out, *names):
            shared = official.get(full) or frozenset({"=" + " ".join(full)})
            official[full] |= shared
            official[short] |= shared
        asked = {key: official.get(key, frozenset()) | informal.get(key, frozenset()) for key in (*official, *informal)}
        return cls(Phrases(dict(official)), Phrases(asked))

    def in_article(self, words: Words) -> list[Mention]:
        """Finds the official names in an article's words. Students' informal ones do not count there."""
        return [Mention(*found) for found in self.in_articles.find(without_nya(words))]

    def in_question(self, words: Words) -> list[Mention]:
        """Finds the official and informal names in a question.

        Two names in a row for one thing, as in "batas maksimal", are one mention.
        """
        mentions: list[Mention] = []
        for start, end, meanings in self._in_questions.find(without_nya(words)):
            is_repeated = mentions and mentions[-1][1:] == (start, meanings)
            mentions.append(Mention(mentions.pop().start if is_repeated else start, end, meanings))
        return mentions


def usual_names(mentioned: Iterable[tuple[Words, frozenset[str]]]) -> dict[str, Words]:
    """Finds, for each meaning, the words that the articles most often name it by."""
    counts = Counter((one, words) for words, meanings in mentioned for one in meanings)
    return {meaning: name for (meaning, name), _ in reversed(counts.most_common())}


def long_names(text: str) -> list[str]:
    """Finds the runs of three or four capitalised words, such as "Desain Komunikasi Visual"."""
    return _LONG_NAME.findall(text)


def names_by_initials(counts: Counter[str]) -> dict[str, Words]:
    """Maps initials, such as DKV, to the commonest long name that has them.

    Students shorten any long name so, whether or not a document does.
    """
    names = (tuple(name.lower().split()) for name, _ in reversed(counts.most_common()))
    return {"".join(word[0] for word in words): words for words in names}


def short_forms(text: str) -> Iterator[tuple[Words, Words]]:
    """Yields each short name that a text defines, other than by initials, with what it stands for."""
    yield from _made_of_syllables(text)
    for found in _DEFINITION.finditer(text) if "selanjutnya" in text else ():
        full, short = standardise(found[1]), standardise(found[2])
        if full and not set(short) <= {*full, *STOP_WORDS}:  # "Mahasiswa" is not only "Mahasiswa Universitas X"
            yield short, full


def _made_of_syllables(text: str) -> Iterator[tuple[Words, Words]]:
    """Yields short names like "Polinja" in "Politeknik Negeri Jaya (Polinja)", whose letters stand in the full name."""
    for found in _BRACKETED.finditer(text):
        short, before = found[1].lower(), text[max(found.start() - 100, 0) : found.start()].split()[-7:]
        for start in reversed(range(len(before) - 1)):
            letters = iter("".join(before[start:]).lower())
            if before[start][0] == found[1][0] and all(letter in letters for letter in short):
                if short not in root_words() and (full := standardise(" ".join(before[start:]))):
                    yield (short,), full
                break
