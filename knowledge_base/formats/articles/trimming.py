"""Leaves out of an official document what answers no question: its letterhead, preamble, contents and signatures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from knowledge_base.formats.articles.markers import MARKER
from knowledge_base.formats.articles.regulations import division_level
from knowledge_base.formats.articles.title_blocks import title_block
from knowledge_base.formats.dates import as_date

INSTITUTION = re.compile(
    r"(?i)(?:kementerian|departemen|yayasan|universitas|institut|politeknik|sekolah tinggi|akademi|fakultas)\b"
)
_ADDRESS = re.compile(r"(?i)\b(?:jl|jln|jalan|telp|telepon|fax|faks\w*|laman|website|e-?mail|surel|pos-el|kode pos)\b")
_CONSIDERING = re.compile(r"(?i)(?:menimbang|mengingat)\b ?(?::|a\.|1\.|$)")
_DECIDING = re.compile(r"M ?E ?M ?U ?T ?U ?S ?K ?A ?N\b|Memutuskan\W*$|(?i:menetapkan) ?:")
_CONTENTS = re.compile(r"(?i)daftar (?:isi|tabel|gambar|lampiran)$|table of contents$")
_PAGE_REFERENCE = re.compile(r"[.…\s](?:\d{1,3}|[ivx]{1,5})\.?$|\.{5}|…{2}")
_DATE = r"\d\d? [A-Z][a-z]+ \d{4}"
_DATELINE = re.compile(
    r"(?:Ditetapkan|Dikeluarkan|Disahkan) di\b(?! dalam)|(?!Senin|Selasa|Rabu|Kamis|Jum|Sabtu|Minggu|Ahad)"
    r"[A-Z][a-z]+(?: [A-Z][a-z]+)?, (?:\d\d? )?[A-Z][a-z]+ \d{4}(?![,.:;]| [a-z\d])"
)
_OFFICE = re.compile(r"(?i)\b(?:rektor|dekan|direktur|ketua|kepala|sekretaris|ttd)\b")
_STAFF_NUMBER = re.compile(r"(?i)\b(?:nip|nidn|nik|nopeg|npp|niy)\b\W*\d")
_LONGEST_SIGNATURE = 10  # lines
_SHORT = 120  # characters


@dataclass(frozen=True)
class Trimmed:
    """A document without its formalities."""

    text: str
    opening: Sequence[str]  # its first lines after the letterhead, with the title block if it has one
    signed: date | None
    reference: str  # such as "Peraturan Rektor Nomor 4 Tahun 2026", or empty


def trimmed(text: str) -> Trimmed:
    """Cuts the formalities out of a document, and keeps its date and number from them."""
    pages = [page.split("\n") for page in text.split("\f")]
    places = [(page, row) for page, lines in enumerate(pages) for row, line in enumerate(lines) if line.strip()]
    lines, numbers = [pages[page][row].lstrip("# ") for page, row in places], [page for page, _ in places]
    starts = [index for index, page in enumerate(numbers) if not index or page != numbers[index - 1]]
    letterheads = {index for start in starts for index in _letterhead(lines, start)}
    signatures = sorted(_signatures(lines, numbers))
    dropped = {*letterheads, *signatures, *_preambles(lines, numbers), *_contents(lines), *_copies(lines)}
    opening = [index for index in range(min(30, len(lines))) if index not in letterheads]
    if (block := title_block([lines[index] for index in opening])) and opening[block.lines[0]] not in dropped:
        first, *rest = (opening[index] for index in block.lines)
        pages[places[first][0]][places[first][1]] = f"# {block.subject}"
        dropped.update(rest)
    for page, row in (places[index] for index in sorted(dropped, reverse=True) if len(dropped) < len(lines)):
        del pages[page][row]
    dates = (as_date(found) for index in signatures for found in re.findall(_DATE, lines[index]))
    reference = f"{block.kind} Nomor {block.number}" if block and block.number else ""
    text = "\f".join("\n".join(page).strip("\n") for page in pages)
    return Trimmed(text, [lines[index] for index in opening], next(filter(None, dates), None), reference)


def _letterhead(lines: Sequence[str], start: int) -> range:
    """Finds the lines of a letterhead: an institution's name in capitals, down to its address."""
    end, is_named = start, False
    for index, line in enumerate(lines[start : start + 8], start):
        if is_named and _ADDRESS.search(line) and not re.search(r"\b(?:di|ke|melalui|dapat|adalah)\b", line):
            end = index + 1
        elif end > start or len(line) > 2 * _SHORT or re.search(r"[a-z]{3}[.:]$|(?i:pedoman|panduan|tentang)", line):
            break
        elif INSTITUTION.match(line) and line[:8].isupper():
            is_named, end = True, index + 1 if _ADDRESS.search(line) else end
    return range(start, end)


def _preambles(lines: Sequence[str], pages: Sequence[int]) -> Iterator[int]:
    """Yields the lines from "Menimbang" to "Menetapkan", with the title block before and the repeated title after."""
    start = None
    for index, line in enumerate(lines):
        if start is None and _CONSIDERING.match(line):
            start = index
            block = [one for one in range(max(0, index - 14), index) if pages[one] == pages[index]]
            titles = [one for one in block if re.match(r"(?i)salinan|peraturan|(?:surat )?keputusan", lines[one])]
            start = next((one for one in titles if not any(map(_is_sentence, lines[one:index]))), index)
        elif start is not None and _DECIDING.match(line):
            yield from range(start, index)
            start = None
            for after, text in enumerate(lines[index : index + 5], index):
                rest = re.sub(r"(?i)^(?:m ?e ?m ?u ?t ?u ?s ?k ?a ?n\W*)?(?:menetapkan\W*)?", "", text)
                is_title = re.match(r"(?i)(?:peraturan|keputusan) .* tentang ", rest) or rest.isupper()
                if rest and (not is_title or division_level(rest) or re.match(r"(?i)kesatu|pertama", rest)):
                    break
                yield after
        elif division_level(line):
            start = None


def _contents(lines: Sequence[str]) -> Iterator[int]:
    """Yields the lines of each table of contents: its heading, and the lines after it that end in a page number."""
    for start in (index for index, line in enumerate(lines) if _CONTENTS.match(line)):
        end = index = start
        while (index := index + 1) < len(lines) and index - end <= 3 and not _is_sentence(lines[index]):
            if _PAGE_REFERENCE.search(lines[index]) and not re.fullmatch(r"(?i)(?:pasal|bab) \w+", lines[index]):
                end = index
        yield from range(start, end + 1) if end > start + 1 else ()


def _signatures(lines: Sequence[str], pages: Sequence[int]) -> Iterator[int]:
    """Yields the lines of each signature: a place and date, an office such as "Rektor", and a name or staff number."""
    for start, line in enumerate(lines):
        is_dated = _DATELINE.match(line)
        if not (is_dated or _OFFICE.search(line[:20])) or len(line) > 2 * _SHORT or _is_sentence(line):
            continue
        block = [line]
        for index, below in enumerate(lines[start + 1 : start + _LONGEST_SIGNATURE], start + 1):
            is_other = division_level(below) or re.match(r"(?i)tembusan|lampiran|nomor\b|•|\(?\d+[.)] ", below)
            is_over = pages[index] != pages[start] or _STAFF_NUMBER.search(block[-1])
            if (
                is_other
                or is_over
                or _is_sentence(below)
                or len(below) > _SHORT
                or re.search(r": .*\d{3}\.\d|Rp", below)
            ):
                break
            block.append(below)
        end = start + len(block)
        is_last = end >= len(lines) - 1 or lines[end].lower().startswith("tembusan")
        is_signed = is_dated or (is_last and _STAFF_NUMBER.search(block[-1]) and len(block) < 5 and ":" not in line)
        if is_signed and (_OFFICE.search(" ".join(block)) or (is_last and line.startswith("Ditetapkan"))):
            yield from range(start, end)


def _copies(lines: Sequence[str]) -> Iterator[int]:
    """Yields the lines that list who gets a copy, under "Tembusan"."""
    for start in (
        index for index, line in enumerate(lines) if re.match(r"(?i)tembusan\b.{0,30}(?::|\.)$|tembusan$", line)
    ):
        yield start
        for index in range(start + 1, len(lines)):
            if not MARKER.match(lines[index]):
                break
            yield index


def _is_sentence(line: str) -> bool:
    return len(re.findall(r"\b[a-z]{3,}\b", line)) > 3 and bool(re.search(r"[a-z)][.:;]$", line))
