"""Finds a document's title: one that is true, and short enough to cite."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from knowledge_base.formats.articles.markers import MARKER
from knowledge_base.formats.articles.regulations import division_level
from knowledge_base.formats.articles.title_blocks import NAMES_ITSELF, title_block
from knowledge_base.formats.articles.trimming import INSTITUTION, trimmed

_LONGEST = 120  # characters
_CITABLE = 90
_KIND_ALONE = re.compile(r"(?i)(?:buku )?(?:pengumuman|pedoman|panduan|surat edaran|buku saku|informasi|jadwal)$")
_FORMALITY = re.compile(
    r"(?i)^(?:salinan|menimbang|mengingat|kata pengantar|daftar isi|pendahuluan|lampiran)\W*$"
    r"|^(?:peraturan|keputusan) (?:rektor|dekan|direktur)$|^(?:nomor|no\.|kepada|yth)\b|^\S+\.\w+\S*$"
)
_NO_TITLE = re.compile(rf"{_FORMALITY.pattern}|[.,;:?]$|: .*\d|^\W*\w{{0,2}}\W*$")
_PLACEHOLDER = re.compile(
    r"(?i)^(?:microsoft (?:word|powerpoint)|powerpoint|slide \d)|\.(?:docx?|pdf|indd|cdr|xlsx?)$|^[\da-f-]{16,}$"
)
FILLER_WORDS = set(
    "doc docx dok document dokumen file scan scanned img image untitled download new final copy sk nomor tahun".split()
)
_SMALL_WORDS = set("dan atau di ke dari pada dalam untuk bagi yang tentang atas serta dengan".split())
_PHRASE = re.compile(r"(?i) (?:\(|(?:di|pada|dalam|bagi|untuk|universitas|institut|politeknik|program) )")
_SCOPE = re.compile(r"(?i)sarjana|magister|doktor|diploma|vokasi|profesi|\b(?:fakultas|jalur) \w+")
_PERIOD = re.compile(r"(?i)(?:(?:semester \w+ )?tahun (?:akademik |ajaran )?|t\.?a\.? )?20\d\d(?: ?[/-] ?20\d\d)?\b")


def find_title(opening: Sequence[str], text: str, *, stated: str, file_name: str) -> str:
    """Finds a title in the first lines, in what the file's properties have `stated`, or in its name.

    It is empty if none will do.
    """
    stated = "" if _PLACEHOLDER.search(stated) or not _has_words(stated) else stated
    # Properties are often left over from the document that this one was copied from.
    is_borne_out = stated and _words(stated) <= _words(" ".join(opening))
    name = " ".join(re.sub(r"[-_+]|%20|\(\d+\)", " ", PurePosixPath(file_name).stem).split())
    found = _official(opening, text) or (stated if is_borne_out and not INSTITUTION.match(stated) else "")
    return _citable(found or _headline(opening) or stated or (name if _has_words(name) else ""))


def mended_title(title: str, text: str, file_name: str) -> str:
    """Gives a stored document's title or, if that names nothing in particular, the one that its text gives."""
    if not is_generic(title):
        return title
    # Text that the first release stored may have a letterhead or a footer run into the title block.
    block = re.search(r"\b(?:PERATURAN|KEPUTUSAN|SURAT EDARAN)\b", text[:1000])
    start = text[block.start() if block else 0 : 4000]
    return find_title(trimmed(start).opening, start, stated="", file_name=file_name) or title


def is_generic(title: str) -> bool:
    """Whether any document could have this title, as with "Menimbang", "doc (13)" or a letterhead's first line."""
    is_letterhead = INSTITUTION.match(title) and title.isupper()
    is_kind = _KIND_ALONE.match(_PERIOD.sub("", title).strip())
    return bool(is_letterhead or is_kind or _FORMALITY.search(title) or not _has_words(title))


def _official(opening: Sequence[str], text: str) -> str:
    """Finds the title of a regulation, circular or letter, which follows "tentang" or "Perihal"."""
    if block := title_block(opening):
        subject = _recased(block.subject, text)
        if NAMES_ITSELF.match(subject):
            return subject
        return f"{block.kind} tentang {subject}"
    return next((about[1] for line in opening[:8] if (about := re.match(r"(?i)(?:perihal|hal) ?: ?(.{5,})", line))), "")


def _headline(opening: Sequence[str]) -> str:
    """Finds the first line that names something other than the institution, with the year that may follow it."""
    for index, line in enumerate(opening[:5]):
        if INSTITUTION.match(line) or re.fullmatch(r"(?i)salinan|[\W\d]+|.{1,2}", line):
            continue
        if not _may_be_title(line):
            break
        rest = [one for one in opening[index + 1 : index + 4] if not re.match(r"(?i)no(?:mor|\.)", one)]
        if _KIND_ALONE.match(line) and rest and _may_be_title(rest[0]):
            line = f"{line} {rest.pop(0)}"
        return f"{line} {rest[0]}" if rest and _PERIOD.fullmatch(rest[0]) else line
    return ""


def _may_be_title(line: str) -> bool:
    is_short = len(line) < (2 * _LONGEST if line.isupper() else _LONGEST)
    return is_short and not (_NO_TITLE.search(line) or division_level(line) or MARKER.match(line))


def _citable(title: str) -> str:
    """Cuts the last phrases off a long title. It keeps its year, and the one degree or faculty that it is for."""
    period, scopes = _PERIOD.search(title), list(_SCOPE.finditer(title))
    least = scopes[-1].end() if 0 < len(scopes) < 3 else 30
    cuts = [one.start() for one in _PHRASE.finditer(title) if one.start() >= least]
    cuts = [cut for cut in cuts if not title[:cut].lower().endswith(("lingkungan", "mahasiswa", " di", " dan"))]
    if len(title) <= _CITABLE or not cuts:
        return title
    short = title[: max((cut for cut in cuts if cut <= _CITABLE), default=cuts[0])].rstrip(" ,")
    return f"{short} {period[0]}" if period and period.end() > len(short) else short


def _recased(title: str, text: str) -> str:
    """Capitalises each word of a title that is in capitals.

    A short word that the text only writes in capitals stays so.
    """
    if not title.isupper():
        return title
    lower = {word.lower() for word in re.findall(r"\b[A-Z]?[a-z]+\b", text)}

    def recased(found: re.Match[str]) -> str:
        word = found[0].lower()
        if word in _SMALL_WORDS:
            return word
        return found[0] if word not in lower and len(word) < 5 else word.capitalize()

    return re.sub(r"[^\W\d]+", recased, title)


def _has_words(name: str) -> bool:
    return bool(set(re.findall(r"[^\W\d_]{3,}", name.lower())) - FILLER_WORDS)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))
