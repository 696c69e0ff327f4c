"""Finds what an announcement says, among the salutations and apologies that an office writes round it."""

import re

from nlu.text.analyser import content_stems, standardise
from nlu.text.concepts import Role, role_of

_LINK = re.compile(r"(?:https?://|www\.)\S+|\S+@\S+")
_BREAK = re.compile(r"[.!?;:](?:\s+|$)|\n|\b(?:bahwa|karena|dikarenakan|sehingga|maka)\b|,\s+jadi\b", re.IGNORECASE)
_FORMALITIES = frozenset(
    content_stems(
        standardise("""
        assalamualaikum wassalamualaikum warahmatullahi wabarakatuh wr wb salam sejahtera halo hai selamat yth hormat
        bapak ibu saudara saudari rekan teman sobat adik seluruh semua segenap sivitas civitas akademika i
        pengumuman diumumkan pemberitahuan diberitahukan informasi diinformasikan disampaikan perhatian penting harap
        demikian maaf maklum dimaklumi ketidaknyamanan pengertian kerja sama terima kasih diucapkan ttd
        """)
    )
)


def clauses_of(text: str) -> list[str]:
    """Splits a text into its sentences and their reasons, without those that are only formalities."""
    clauses = [clause.strip() for clause in _BREAK.split(_LINK.sub(" ", text))]
    return [clause for clause in clauses if _says_something(clause)] or [text]


def _says_something(clause: str) -> bool:
    words = (word for word in standardise(clause) if not _FORMALITIES.issuperset(content_stems([word])))
    return any(role_of(word) > Role.SETTING for word in words)
