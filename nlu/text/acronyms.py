"""Acronyms and what they stand for: those of every campus, and those that a base defines in its own text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from nlu.text import word_lists
from nlu.text.analyser import standardise
from nlu.text.phrases import Words
from nlu.text.qualifiers import PROGRAMME, qualifiers
from nlu.text.stemming import root_words
from nlu.text.stop_words import STOP_WORDS

_ACRONYM_FIRST = re.compile(r"\b([A-Z]{2,7}) ?\(([^()]{5,90})\)")
_ACRONYM_LAST = re.compile(r"\(([A-Z]{2,7})\)")


def acronyms(texts: Iterable[str], standardised: Iterable[Words]) -> dict[str, Words]:
    """Maps acronyms to their words. A base's own "Kerja Praktik (KP)" overrides the usual meaning."""
    meanings = _programme_initials(standardised)
    meanings |= {short[0]: standardise(" ".join(full)) for short, full in word_lists.pairs("abbreviations")}
    return meanings | {short: full for text in texts for short, full in defined_acronyms(text)}


def defined_acronyms(text: str) -> Iterator[tuple[str, Words]]:
    """Yields the acronyms that a text defines in brackets, as "Kerja Praktik (KP)" does, with their words."""
    if "(" not in text:
        return
    defined = [(found[1], found[2]) for found in _ACRONYM_FIRST.finditer(text)]
    defined += [(found[1], text[max(found.start() - 90, 0) : found.start()]) for found in _ACRONYM_LAST.finditer(text)]
    for acronym, context in defined:
        short, words = acronym.lower(), standardise(context)
        for start in range(len(words) - 1, -1, -1):
            full = words[start:]
            initials = "".join(word[0] for word in full), "".join(word[0] for word in full if word not in STOP_WORDS)
            if short in initials:
                yield short, full
                break


def _programme_initials(texts: Iterable[Words]) -> dict[str, Words]:
    """Maps initials to the base's programmes: "TI" is Teknik Informatika, unless there is Teknik Industri too."""
    names = defaultdict(set)
    for programme in {value for words in texts for value in qualifiers(words).get(PROGRAMME, ())}:
        if len(words := standardise(programme)) > 1:
            names["".join(word[0] for word in words if word not in STOP_WORDS)].add(words)
    return {
        short: full.pop()
        for short, full in names.items()
        if len(full) == 1 and standardise(short) == (short,) and (len(short) == 2 or short not in root_words())
        if short not in STOP_WORDS
    }
