"""Reads the block that opens an official document: its kind, its number, and "tentang" with its subject."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from knowledge_base.formats.articles.markers import MARKER
from knowledge_base.formats.articles.regulations import division_level

NAMES_ITSELF = re.compile(r"(?i)(?:peraturan|pedoman|panduan|buku|kalender|tata tertib|kode etik|standar|petunjuk)\b")
_KIND = re.compile(
    r"(?i)(?:salinan )?(?:lampiran\W+(?:[IVX\d]+\W+)?)?((?:peraturan|(?:surat )?keputusan|instruksi)"
    r"(?: (?:rektor|dekan|direktur|ketua|senat|menteri))?|surat edaran|pengumuman)\b"
)
_ABOUT = re.compile(r"(?i)\b(?:tentang|t e n t a n g)\b[ :]+(?=\w)")
_AFTER_SUBJECT = re.compile(r"(?i:\bdengan rahmat|\bmenimbang\b)|^(?:REKTOR|DEKAN|DIREKTUR|KETUA)\b")
_MOST_LINES = 10


@dataclass(frozen=True)
class TitleBlock:
    """The lines that name a regulation, such as "PERATURAN REKTOR / NOMOR 5 TAHUN 2026 / TENTANG / CUTI AKADEMIK"."""

    kind: str
    subject: str
    number: str  # with its year, or empty
    lines: range


def title_block(lines: Sequence[str]) -> TitleBlock | None:
    """Finds the block among a document's first lines. None for a handbook's cover, or for a title of one plain line."""
    start, kind = next(
        ((index, found) for index, line in enumerate(lines[:8]) if (found := _KIND.match(line))), (0, None)
    )
    if not kind or any(NAMES_ITSELF.match(line) or line.endswith((".", ":")) for line in lines[:start]):
        return None
    block: list[str] = []
    for line in lines[start : start + _MOST_LINES]:
        has_subject = _ABOUT.search(" ".join(block))
        runs_on = line.isupper() and block and block[-1][-8:].isupper() and not _AFTER_SUBJECT.match(line)
        if (has_subject and not runs_on) or division_level(line) or MARKER.match(line):
            break
        block.append(line)
    name, *subject = _ABOUT.split(" ".join(block), maxsplit=1)
    is_prose = len(re.findall(r"\b[a-z]{3,}\b", name)) > 2 or block[-1].endswith(":") if block else True
    is_plain = len(block) == 1 and not re.search(r"(?i)\bno(?:mor|\.)", name)
    if not subject or is_prose or is_plain:
        return None
    number = re.search(r"(?i)\bno(?:mor|\.)[ :]*(\S*\d\S*(?: tahun \d{4})?)", re.sub(" ?/ ?", "/", name))
    return TitleBlock(
        kind[1].title(),
        _AFTER_SUBJECT.split(subject[0])[0].strip(" .,"),
        number[1].replace("TAHUN", "Tahun") if number else "",
        range(start, start + len(block)),
    )
