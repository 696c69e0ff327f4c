"""Turns the spellings that students use in chat into standard words."""

import re
from functools import lru_cache

from nlu.text import word_lists
from nlu.text.stemming import CACHED_WORDS, LONGEST_WORD, root_words

_STANDARD = {form: tuple(standard) for standard, forms in word_lists.pairs("chat_spellings") for form in forms}
# Jakarta speech drops the "me" of a verb: ngurus for mengurus, nyari for mencari.
_NASALS = (("nge", ""), ("ng", ""), ("ng", "k"), ("ny", "c"), ("ny", "s"))
# Other three-letter roots are too easy to hit by chance.
_SHORT_VERBS = frozenset({"aju", "cek", "isi", "tes", "uji", "acc"})
# Each pattern's group is a word that looks like chat, but that its neighbour shows to be something else.
_LOOK_ALIKES = re.compile(
    r"""
      \d\ (cm|g)\b
    | \b(?:blok|gedung|golongan|grup|kampus|kelas|kelompok|kode|loket|paket|pintu|ruang|ruangan|tipe)\ ([gy])\b
    | \b(kakak)\ (?:aku|kandung|kelas|saya|tingkat)\b
    | \b(?:adik|dan|atau|punya)\ (kakak)\b
    | \b(?:atau|bawa|dan|foto|fotokopi|ktp|nomor|scan|syarat|unggah|upload)\ (kk)\b
    | \b(?-i:(KK))\b
    """,
    re.IGNORECASE | re.VERBOSE,
)


def meant_as_typed(text: str) -> set[int]:
    """Gives where each word starts that only looks like chat: "150 cm", "gedung g", "kakak saya", "fotokopi kk"."""
    return {found.start(found.lastindex or 0) for found in _LOOK_ALIKES.finditer(text)}


def standard_words(word: str) -> tuple[str, ...]:
    """Spells one token the standard way: "gmn" is "bagaimana", "gabisa" is "tidak bisa", "ngurusin" is "urus"."""
    if word in _STANDARD:
        return _STANDARD[word]
    if word in root_words() or not word.isalpha() or len(word) > LONGEST_WORD:
        return (word,)
    return _standardise_by_rule(word)


@lru_cache(maxsize=CACHED_WORDS)
def _standardise_by_rule(word: str) -> tuple[str, ...]:
    for clitic in ("nya", "ku", "nyaa", "ny", "x"):
        bare = word.removesuffix(clitic)
        if bare != word and len(bare) > 2:
            if bare in _STANDARD:
                return _STANDARD[bare]
            if clitic not in ("nya", "ku") and len(bare) > 3 and bare in root_words():
                return (bare + "nya",)
    is_drawn_out = len(word) > 3 and word[-1] == word[-2]  # "brpp", "biayaa"
    if is_drawn_out and (word[:-1] in _STANDARD or (len(word) > 4 and word[:-1] in root_words())):
        return standard_words(word[:-1])
    return (_colloquial_root(word) or word,)


def _colloquial_root(word: str) -> str | None:
    """Finds the root of a spoken verb that has lost its "me", ends in "-in", or has "e" for its last "a"."""
    word = word.removesuffix("nya")
    endings = [word, word[:-2]] if word.endswith("in") else [word]
    for bare in endings:
        candidates = [letter + bare[len(nasal) :] for nasal, letter in _NASALS if bare.startswith(nasal)]
        if bare != word:
            candidates += [bare, bare.removeprefix("di")]
        for candidate in candidates:
            for root in (candidate, candidate[:-2] + candidate[-2:].replace("e", "a")):
                if len(root) > 2 and root in root_words() and (len(root) > 3 or root in _SHORT_VERBS):
                    return root
    return None
