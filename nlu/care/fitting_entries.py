"""Tells which of a base's entries belong after a notice, by their phrasings."""

import re
from collections.abc import Sequence

_VIOLENCE = re.compile(r"(?i)leceh|rundung|bull?y|kekerasan|\bppks\b|\bppkpt\b|asusila|plonco|harass")
_REPORTING = re.compile(r"(?i)lapor|adu|korban|alami|hubung|kontak|bantu|report")
# Joining the task force, a talk on the subject, or the hardness of a metal.
_ASIDE = re.compile(r"(?i)anggota|rekrut|oprec|relawan|[sw]e[mb]inar|modul|pakta|sosialisasi|skripsi|\buji\b")
_LOOKING_UP = re.compile(
    r"(?i)lihat|\bliat|cek\b|periksa|pantau|mengetahui|unduh|download|cetak|\bcheck|\bview|\bsee\b"
)
_READ = 20  # phrasings of an entry


def fit_for_a_victim(phrasings: Sequence[str]) -> float:
    """Rates an entry as the one for someone who reports violence. It is 0 for an entry on another subject."""
    sample = phrasings[:_READ]
    on_it = [text for text in sample if _VIOLENCE.search(text) and not _ASIDE.search(text)]
    if not on_it or len(on_it) < len(sample) / 4:
        return 0
    return (len(on_it) + sum(bool(_REPORTING.search(text)) for text in on_it)) / len(sample)


def speaks_of_violence(text: str) -> bool:
    """Whether a text has a word for harassment, bullying or violence."""
    return bool(_VIOLENCE.search(text))


def tells_where_to_look(phrasings: Sequence[str]) -> bool:
    """Whether an entry says how to look something up, as "Bagaimana cara melihat IPK?" does."""
    return any(map(_LOOKING_UP.search, phrasings[:_READ]))
