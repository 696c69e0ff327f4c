"""Rewrites a phrasing as the office would print it: "byr ukt dmn sih kak" becomes "Bayar UKT di mana?"."""

import re
from collections.abc import Mapping

from knowledge_base.cleaning import one_line, without_invisible
from nlu.text import word_lists
from nlu.text.chat_spellings import meant_as_typed
from nlu.text.courtesy import split_courtesy
from nlu.text.stemming import is_indonesian
from nlu.text.stop_words import FILLERS, INTERROGATIVES

WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)*")

# Matching reads these as other words, but they are good Indonesian, and some are shorter.
FIT_TO_PRINT = frozenset("""
    bagaimanakah berapakah daring dll dsb dst info kapankah kaprodi kos lab legalisasi luring mahasiswi maksimum
    manakah mengapa pasfoto prodi sandi sesudah siapakah situs tak telah tetapi
""".split())  # fmt: skip
_WRITTEN_OUT = {
    form: " ".join(standard)
    for standard, forms in word_lists.pairs("chat_spellings")
    for form in forms
    if form not in FIT_TO_PRINT
} | dict.fromkeys(("trs", "trus", "truz"), "terus")  # matching reads "lalu", which is wrong in "gagal trs"
_ACRONYMS = frozenset(short[0] for short, _ in word_lists.pairs("abbreviations") if len(short[0]) > 2)
_DEGREE = re.compile(r"[sd][1-4]")
_LONE_WORD = re.compile(r"(?<![^\s(])[^\W_]+(?=[,.?!)]*(?:\s|$))")  # and no part of an address or of "e-mail"
_SENTENCE_START = re.compile(r"(?:^|[.!?:>\n])\W*\Z")
_STRAY_MARKS = re.compile(r"^[\s,.!?]+|\s+(?=[,.!?](?:\s|$))|(?<=[?!])[?!]+|[\s,]+$")


def spellings_in(answer: str) -> dict[str, str]:
    """Maps each word of an answer, in lower case, to how the answer writes it where that is not a sentence's start."""
    spellings: dict[str, str] = {}
    for found in WORD.finditer(answer):
        word, lower = found[0], found[0].lower()
        is_first = word.istitle() and _SENTENCE_START.search(answer[max(found.start() - 6, 0) : found.start()])
        # An everyday word has a capital only as part of a name, such as "Pusat Bahasa", or to shout.
        is_plain = is_first or word == lower or (not word.isupper() and is_indonesian(lower))
        if is_plain or lower not in spellings:
            spellings[lower] = lower if is_plain else word
    return spellings


def tidied(phrasing: str, spellings: Mapping[str, str]) -> str:
    """Drops greetings and chat particles, writes slang out, and restores capitals from the answer's `spellings`."""
    typed = one_line(without_invisible(phrasing))
    text = split_courtesy(typed)[0] or typed
    if text.isupper() and len(text.split()) > 2:
        text = text.lower()
    as_typed = meant_as_typed(text)
    text = _LONE_WORD.sub(lambda found: found[0] if found.start() in as_typed else _written(found, spellings), text)
    if not WORD.search(text := _STRAY_MARKS.sub("", one_line(text))):
        return typed
    words = text.lower().split()
    is_question = not INTERROGATIVES.isdisjoint(words) or (words[-1] == "tidak" and len(words) > 1)
    opening = text[0].upper() if text.split()[0].islower() and "://" not in words[0] else text[0]
    return opening + text[1:] + ("?" if is_question and text[-1].isalnum() else "")


def _written(found: re.Match[str], spellings: Mapping[str, str]) -> str:
    word, lower, is_first = found[0], found[0].lower(), not found.start()
    if word != lower and not (is_first and word.istitle()):
        return word  # its writer chose the capitals, so it is a name or an acronym
    if lower in FILLERS:
        return ""
    if lower in spellings and spellings[lower] != lower:
        return spellings[lower]
    if _DEGREE.fullmatch(lower) or (lower in _ACRONYMS and lower not in _WRITTEN_OUT):
        return word.upper()
    return _WRITTEN_OUT.get(lower, word)
