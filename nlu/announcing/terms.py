"""Picks the words of a text that say what it is about."""

from collections.abc import Iterable

from nlu.text.concepts import Role, Term

# The matcher keeps these, since they change what is asked. They do not change what it is asked about.
_GRAMMAR = frozenset("""
    tidak bukan belum sudah telah masih lagi sempat pernah baru tetap terus selalu sering mulu melulu sampai sejak
    setelah sesudah sebelum selama saat pas ketika tadi nanti dulu sekarang jadi padahal namun soalnya malah cuma
    hanya sekali banget lebih kurang paling semua setiap sama lewat melalui kena dapat punya perlu sini situ sana
    sendiri tanya kata benar
""".split())  # fmt: skip


def telling(terms: Iterable[Term]) -> list[Term]:
    """Leaves out question words and words of grammar."""
    return [term for term in terms if term.role > Role.ASKING and (term.concepts or term.word not in _GRAMMAR)]


def keys_of(terms: Iterable[Term]) -> set[str]:
    """Gives the stems and concepts by which words count as the same."""
    return {key for term in terms for key in (term.stem, *term.concepts)}


def subjects_among(terms: Iterable[Term]) -> frozenset[str]:
    """Gives the concept, or else the stem, of each thing or doing that is named. "Mahasiswa" and numbers are none."""
    named = (term for term in telling(terms) if term.role > Role.SETTING and term.word.isalpha())
    return frozenset(key for term in named for key in term.concepts or [term.stem])
