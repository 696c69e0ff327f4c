"""Splits Indonesian text into sentences. A list item or a table's row counts as one."""

import re
from collections.abc import Iterator

# Titles and shortenings that stand before a name or a number, so that their full stop never ends a sentence.
_SHORTENINGS = """
    bpk capt dr dra drg drs ds gd gg hj hlm ir jend jl jln jr kab kav kec kel kep kh kol letjen lt mayjen mr mrs ms
    no ny pdt prof prov psl pt cv rp rt rw sdr sdri sr st tel telp tgl tn ttd vol vs yth
"""
_ABBREVIATIONS = frozenset(_SHORTENINGS.split())

_LIST_MARK = re.compile(r"[-*+\u2022\u00b7\u25aa\u2013]\s|\(?(?:\d{1,3}|[A-Za-z]|[ivx]{2,4})[.)]\s")
_FOOTNOTES = re.compile(r"(?:\[\d{1,3}\])+$")
_INITIALS = re.compile(r"(?:[A-Za-z]{1,3}\.)+[A-Za-z]{1,4}|[A-Za-z]")
_OPENERS = "\"'([\u201c\u2018"
_CLOSERS = "\"')]\u201d\u2019"
# A line this long that stops between two words was wrapped by a page's margin.
_WRAPPED_LINE = 60


def split_sentences(text: str, *, longest: int) -> list[str]:
    """Sentences of at most `longest` characters. Each ends in the space or line break that followed it."""
    sentences: list[str] = []
    for block in _blocks(text):
        pieces = [piece for sentence in _sentences(block) for piece in _cut(sentence, longest)]
        sentences += [piece + " " for piece in pieces[:-1]] + [pieces[-1] + "\n"]
    return sentences


def is_item(line: str) -> bool:
    """Whether a line is an item of a list or a row of a table."""
    return bool(_LIST_MARK.match(line)) or "|" in line


def _blocks(text: str) -> Iterator[str]:
    """Paragraphs, list items and rows, each on one line."""
    lines: list[str] = []
    for raw in text.splitlines():
        line = _one_line(raw)
        if lines and not (line and _continues(lines[-1], line)):
            yield " ".join(lines)
            lines = []
        if line:
            lines.append(line)
    if lines:
        yield " ".join(lines)


def _one_line(raw: str) -> str:
    """Single spaces between words, and bars between cells that tabs kept apart."""
    cells = [" ".join(cell.split()) for cell in raw.split("\t") if cell.strip()]
    is_list_item = len(cells) == 2 and _LIST_MARK.fullmatch(cells[0] + " ")
    return (" " if is_list_item else " | ").join(cells)


def _continues(above: str, line: str) -> bool:
    if is_item(line) or "|" in above:
        return False
    if line[0].islower():
        return True
    return len(above) >= _WRAPPED_LINE and not is_item(above) and (above[-1].isalnum() or above[-1] == ",")


def _sentences(block: str) -> Iterator[str]:
    if "|" in block:
        yield block
        return
    words = block.split(" ")
    start = 0
    after_punctuation = (end for end, word in enumerate(words[:-1], start=1) if not word[-1].isalnum())
    for end in after_punctuation:
        is_list_mark = end - start == 1 and _LIST_MARK.match(words[start] + " ")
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
    """An overlong sentence is cut after a clause if there is one in reach, else after a word, else anywhere."""
    start = 0
    while len(sentence) - start > longest:
        earliest, latest = start + longest // 2, start + longest + 1
        clause = max(sentence.rfind(mark, earliest, latest) for mark in ("; ", ", "))
        space = clause + 1 if clause >= 0 else sentence.rfind(" ", start + 1, latest)
        end = space if space >= 0 else start + longest
        yield sentence[start:end]
        start = end + (sentence[end] == " ")
    yield sentence[start:]
