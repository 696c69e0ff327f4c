"""Unicode normalisation, case folding, cleansing and tokenising."""

import re
import unicodedata
from functools import lru_cache

from nlu.text.step_cache import shared_by_steps

# Accents (once decomposed), zero-width marks, soft hyphens and the apostrophe of "Jum'at" sit inside a word.
_INSIDE_A_WORD = re.compile("[\u0300-\u036f\u200b-\u200f\u2060\ufeff\u00ad'`\u2018\u2019]")
_DEGREE = re.compile(r"\b(?:(s|d)[ .-]?|(s)trata[ -]?|(d)iploma[ -]?)([1-4])\b(?![.,]\d)")
_COVID = re.compile(r"\b(?:(?:virus )?[ck]orona(?: ?virus)?|[ck]o[vp]id|sars[ -]?cov[ -]?2)(?:[ _-]?19)?(?:nya)?\b")
# In "B+", "B-" and "C#" the sign is part of the name.
_SIGNED_LETTER = re.compile(r"\b([a-e])(\+\+|[-+#\u2212\u2013]| ?plus| ?minus)(?![\w+-])")
_SIGNS = {"+": "plus", "plus": "plus", "++": "plusplus", "#": "sharp"}
# The sign in "IPK >3", but not in an arrow, or in the heart that ends "makasih <3".
_COMPARISON = re.compile(r"(?<![-=<>])(?!<3+\s*$)(?:([<≤])|[>≥])=?(?= ?\d)")
_TOKEN = re.compile(r"rp(?=\d)|\d+(?:[.,:]\d+)+|[^\W_]+")
_THOUSANDS = re.compile(r"\d{1,3}(?:\.\d{3})+")
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_ROMAN_OR_WWW = re.compile(r"[ivx]+|www")
_GLUED_NUMBER = re.compile(r"([a-z]{3,}|ke)(\d+)|(\d+)([a-z]{2,})")
COUNTED_NOUNS = frozenset({
    "angkatan", "bab", "batch", "gel", "gelombang", "ke", "kelas", "lantai", "level", "pasal", "periode",
    "sem", "semester", "sesi", "smstr", "smt", "tahap", "termin", "tingkat",
})  # fmt: skip


def fold(text: str) -> str:
    """Writes a text in plain lower-case letters, without styles, accents or invisible marks."""
    return _INSIDE_A_WORD.sub("", unicodedata.normalize("NFKD", text).casefold())


@shared_by_steps
def tokenise(text: str) -> tuple[str, ...]:
    """Splits a text into words and numbers, with one spelling for degrees (S-1), grades (B+) and COVID-19."""
    text = _DEGREE.sub(lambda found: "".join(filter(None, found.groups())), fold(text))
    text = _SIGNED_LETTER.sub(lambda found: found[1] + _SIGNS.get(found[2].strip(), "minus"), text)
    text = _COMPARISON.sub(lambda found: " kurang dari " if found[1] else " lebih dari ", text)
    tokens: list[str] = []
    for token in _TOKEN.findall(_COVID.sub("covid", text)):
        for word in _split(token):
            if word == "nya" and tokens:  # "ukt-nya", "biaya nya"
                continue
            if not (tokens and tokens[-1] == word and word.isalpha()):  # "syarat-syarat"
                tokens.append(word)
    return tuple(tokens)


@lru_cache(maxsize=16_384)
def _split(token: str) -> tuple[str, ...]:
    if token.isalpha():
        return (token if _ROMAN_OR_WWW.fullmatch(token) else _STRETCHED.sub(r"\1", token),)
    if _THOUSANDS.fullmatch(token):
        return (token.replace(".", ""),)
    if glued := _GLUED_NUMBER.fullmatch(token.removesuffix("nya")):
        first, second = filter(None, glued.groups())
        # In "syarat2" the 2 doubles the word; in "gelombang2" it counts.
        return (first,) if second == "2" and first not in COUNTED_NOUNS else (first, second)
    return (token.removesuffix("nya"),)
