"""Stems Indonesian words with PySastrawi, extended with campus words and given a bounded cache."""

from functools import cache, lru_cache

from Sastrawi.Dictionary.ArrayDictionary import ArrayDictionary
from Sastrawi.Stemmer.Stemmer import Stemmer
from Sastrawi.Stemmer.StemmerFactory import StemmerFactory

CACHED_WORDS = 65_536
LONGEST_WORD = 30

# Words that Sastrawi would cut to an unrelated root (jurusan, jurus), or cannot free from "-nya" (uktnya).
_CAMPUS_WORDS = """
    acc akun almamater bali beasiswa bekasi covid cumlaude dikti dosbing email file form ipk ips jurusan kaprodi
    kediri khs kip kkn krs ktm ktp link login lpdp magang matkul mbkm nik nim online ospek password pkkmb pkl pmb
    portal prodi reset sempro siakad sk skl sks skripsi snbp snbt spp submit toefl transkrip ukm ukt update upload
    download uas utbk uts username vaksin web website wifi yudisium pengumuman pelajaran perguruan
"""
_EXCEPTIONS = {
    "berikan": "beri", "kelulusan": "lulus", "mengurus": "urus", "mengukur": "ukur", "diumumkan": "pengumuman",
}  # fmt: skip


@cache
def root_words() -> frozenset[str]:
    """Gives Sastrawi's dictionary of roots, with the campus words."""
    return frozenset([*StemmerFactory().get_words(), *_CAMPUS_WORDS.split()]) - {""}


@cache
def _sastrawi() -> Stemmer:
    # The factory's own stemmer has a cache that never evicts, and would keep every student number it sees.
    return Stemmer(ArrayDictionary(root_words()))


def stem(word: str) -> str:
    """Returns the root of a lower-case word. Numbers and codes are left alone, and stay out of the cache."""
    return _stem(word) if word.isalpha() and word.isascii() and len(word) <= LONGEST_WORD else word


@lru_cache(maxsize=CACHED_WORDS)
def _stem(word: str) -> str:
    root = _EXCEPTIONS.get(word.removesuffix("nya")) or str(_sastrawi().stem_word(word))
    # Sastrawi hands back whole any word whose root it lacks, so "deadlinenya" would keep its suffix.
    return root if root in root_words() or len(root) <= 5 else root.removesuffix("nya")


def is_indonesian(word: str) -> bool:
    """Whether a word's root is in the dictionary."""
    return stem(word) in root_words()
