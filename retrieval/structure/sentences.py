"""Splits a line of Indonesian text into sentences."""

import re
from collections.abc import Iterator

from retrieval.structure.lines import split_marker

# Titles and shortenings that stand before a name or a number, so that their full stop never ends a sentence.
_SHORTENINGS = """
    bpk capt dr dra drg drs ds gd gg hj hlm ir jend jl jln jr kab kav kec kel kep kh kol letjen lt mayjen mr mrs ms
    no ny pdt prof prov psl pt cv rp rt rw sdr sdri sr st tel telp tgl tn ttd vol vs yth
"""
_ABBREVIATIONS = frozenset(_SHORTENINGS.split())

_FOOTNOTES = re.compile(r"(?:\[\d{1,3}\])+$")
_INITIALS = re.compile(r"(?:[A-Za-z]{1,3}\.)+[A-Za-z]{1,4}|[A-Za-z]")
_OPENERS = "\"'([\u201c\u2018"
_CLOSERS = "\"')]\u201d\u2019"


def split_sentences(line: str, *, longest: int) -> list[str]:
    """Splits a line into sentences of at most `longest` characters.

    Each ends in a space, and the last in a line break.
    """
    pieces = [piece for sentence in _sentences(line) for piece in _cut(sentence, longest)]
    return [piece + " " for piece in pieces[:-1]] + [pieces[-1] + "\n"]


def _sentences(line: str) -> Iterator[str]:
    words = line.split(" ")
    start = 0
    after_punctuation = (end for end, word in enumerate(words[:-1], start=1) if not word[-1].isalnum())
    for end in after_punctuation:
        is_list_mark = end - start == 1 and not split_marker(words[start] + " ")[1]
        if not is_list_mark and _ends_sentence(words[end - 1], words[end]):
            yield " ".join(words[start:end])
            start = end
    yield " ".join(words[start:])


def _ends_sentence(word: str, following: str) -> bool:
    word = _FOOTNOTES.sub("", word[-40:]).rstrip(_CLOSERS)
    if not word.endswith((".", "?", "!")) or following.lstrip(_OPENERS)[:1].islower():
        return False
    bare = word[:-1].lstrip(_OPENERS)
    return word[-1] != "." or not (bare.lower() in _ABBREVIATIONS or _INITIALS.fullmatch(bare))


def _cut(sentence: str, longest: int) -> Iterator[str]:
    """Cuts an overlong sentence after a clause if there is one in reach, or else after a word, or else anywhere."""
    start = 0
    while len(sentence) - start > longest:
        earliest, latest = start + longest // 2, start + longest + 1
        clause = max(sentence.rfind(mark, earliest, latest) for mark in ("; ", ", "))
        space = clause + 1 if clause >= 0 else sentence.rfind(" ", start + 1, latest)
        end = space if space >= 0 else start + longest
        yield sentence[start:end]
        start = end + (sentence[end] == " ")
    yield sentence[start:]
