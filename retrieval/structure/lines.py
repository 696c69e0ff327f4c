"""Reads an article's text as whole lines, and tells headings, list items and table rows by their words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from nlu.text.qualifiers import MONTHS
from nlu.text.stop_words import STOP_WORDS

# A line this long that stops between two words was wrapped by a page's margin.
WRAPPED_FROM = 60
LONGEST_TITLE = 100
LONGEST_QUESTION = 250
LONGEST_PAIR = 200
# Headings that no "#" marks are below all that one does.
UNMARKED = 7

BULLET = "•"
CLAUSE = "(1)"

_MARKED = re.compile(r"(#{1,6}) (\S.*)")
_ORDINAL = r"(?i:pertama|ke(?:satu|dua|tiga|empat|lima|enam|tujuh|delapan|se)\w*(?: belas)?)"
# A regulation's divisions, each with its level. Scans often lose the space before the number.
_DIVISIONS = (
    (2, re.compile(r"(?:BAB ?|Bab )(?:[IVXL]+|\d+)\b\.?")),
    (3, re.compile(rf"(?i:Bagian) {_ORDINAL}\b")),
    (4, re.compile(r"(?i:Paragraf) ?\d+\b")),
    (5, re.compile(r"(?:Pasal|PASAL) ?\d+[A-Z]?\b")),
)
_MARKER = re.compile(
    r"(?P<bullet>[-*+\u2013] |[•·▪●○■➢✓] ?)"
    r"|\( ?(?P<clause>\d{1,2}) ?\)\.? ?"
    r"|(?P<decimal>\d{1,2}(?:\.[1-9]\d?)+)\.? (?=[A-Z])|(?P<dotted>\d\.[1-9])\. "
    r"|(?P<dictum>PERTAMA|KE(?:SATU|DUA|TIGA|EMPAT|LIMA|ENAM|TUJUH|DELAPAN|SE[A-Z]+)) ?: "
    r"|[a-z]\.(?P<lettered>\d)\.? "
    r"|(?P<open>\()?(?P<count>\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})(?P<close>[.)])\.? "
)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()
_NAMED_CELLS = re.compile(r"[^;]{1,200}; [^;:]{1,80}: \S")
_PAIR = re.compile(r"[^:.(]{2,80}(?:\([^():]*\)[^:.(]{0,40})?: \S")
_DATE = rf"\d\d? (?i:{'|'.join(MONTHS)})(?: \d{{4}})?"
_CALENDAR_LINE = re.compile(rf"^[\d \u2013-]*{_DATE}\b|\b{_DATE}$")


class LineKind(Enum):
    """What a line is."""

    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()


class Numbering(NamedTuple):
    """One way to read a list marker: "c." is the third of the style "a."."""

    style: str
    number: int


@dataclass(frozen=True)
class TextLine:
    """A heading, paragraph, list item or table row, on the page where it starts."""

    kind: LineKind
    text: str
    page: int | None
    level: int = UNMARKED  # of a heading
    counts: tuple[Numbering, ...] = ()  # of an item: "i." may be the ninth letter or the first Roman numeral


def read_lines(text: str) -> list[TextLine]:
    """Reads the text's lines, with those that a margin or a page break cut made whole."""
    runs: list[list[TextLine]] = []
    is_open = False
    for line in _printed_lines(text):
        if line and is_open and _continues(runs[-1], line):
            runs[-1].append(line)
        elif line:
            runs.append([line])
        is_open = line is not None
    return _with_titles([replace(run[0], text=" ".join(line.text for line in run)) for run in runs])


def split_marker(text: str) -> tuple[str, str]:
    """Splits a line into its list marker or division, such as "(2)" or "Pasal 5", and the rest."""
    found = _MARKER.match(text) or next(filter(None, (pattern.match(text) for _, pattern in _DIVISIONS)), None)
    return (found[0].strip(), text[found.end() :].lstrip(" :-\u2013")) if found else ("", text)


def is_title(text: str) -> bool:
    """Whether words are written as a heading is: a question, or a few words with capitals and no full stop."""
    if text.endswith("?"):
        return len(text) <= LONGEST_QUESTION
    if len(text) > LONGEST_TITLE or text.endswith((".", ",", ";", "!")) or not text[:1].isupper():
        return False
    words = [word for word in text.split() if word[0].isalpha() and word not in STOP_WORDS]
    return 3 * sum(word[0].isupper() for word in words) >= 2 * len(words)


def _printed_lines(text: str) -> Iterator[TextLine | None]:
    """Yields the lines as they are printed, with None for a blank one."""
    pages = text.split("\f")
    for number, page in enumerate(pages, start=1):
        for raw in page.strip("\r\n").splitlines():
            words = _one_line(raw)
            yield _line(words, number if len(pages) > 1 else None, len(raw) - len(raw.lstrip())) if words else None


def _one_line(raw: str) -> str:
    """Puts single spaces between words, and bars between cells that tabs kept apart."""
    cells = [" ".join(cell.split()) for cell in raw.split("\t") if cell.strip()]
    is_list_item = len(cells) == 2 and _MARKER.fullmatch(cells[0] + " ")
    return (" " if is_list_item else " | ").join(cells)


def _line(text: str, page: int | None, indent: int) -> TextLine:
    if marked := _MARKED.fullmatch(text):
        return TextLine(LineKind.HEADING, marked[2].rstrip("# ") or marked[2], page, len(marked[1]))
    for level, pattern in _DIVISIONS:
        if pattern.match(text) and (not (name := split_marker(text)[1]) or is_title(name)):
            return TextLine(LineKind.HEADING, text, page, level)
    if marker := _MARKER.match(text):
        return TextLine(LineKind.ITEM, text, page, counts=_counts(marker, indent))
    is_short_row = len(text) <= LONGEST_PAIR and (_PAIR.match(text) or _CALENDAR_LINE.search(text))
    is_row = (is_short_row and not text.endswith((":", "?"))) or " | " in text or _NAMED_CELLS.match(text)
    return TextLine(LineKind.ROW if is_row else LineKind.PARAGRAPH, text, page)


def _counts(marker: re.Match[str], indent: int) -> tuple[Numbering, ...]:
    if marker["bullet"]:
        return (Numbering(f"{BULLET}{marker['bullet'].strip()}{indent}", 1),)
    if marker["dictum"]:
        return (Numbering(f"{BULLET}dictum", 1),)
    if marker["clause"]:
        return (Numbering(CLAUSE, int(marker["clause"])),)
    if marker["lettered"]:
        return (Numbering("a.1", int(marker["lettered"])),)
    if decimal := marker["decimal"] or marker["dotted"]:
        *outer, last = decimal.split(".")
        return (Numbering("1." * len(outer) + "1", int(last)),)
    count, numbers = marker["count"], {}
    if count.isdigit():
        numbers["1"] = int(count)
    elif len(count) == 1:
        numbers["a" if count.islower() else "A"] = ord(count.lower()) - ord("a") + 1
    if count.lower() in _ROMAN:
        numbers["i" if count.islower() else "I"] = _ROMAN.index(count.lower()) + 1
    styled = (Numbering(f"{marker['open'] or ''}{first}{marker['close']}", number) for first, number in numbers.items())
    return tuple(sorted(styled, key=lambda one: one.number)) or (Numbering(BULLET, 1),)


def _continues(run: list[TextLine], line: TextLine) -> bool:
    """Whether a printed line is the rest of those above it."""
    above, (marker, words) = run[-1].text, split_marker(line.text)
    if run[0].kind is LineKind.HEADING:
        is_name = line.kind is LineKind.PARAGRAPH and is_title(line.text) and not line.text.endswith((":", "?"))
        return is_name and len(run) == 1 and not split_marker(above)[1]
    if line.kind is LineKind.ITEM:  # "... pada ayat" and "(2) pasal ini", or "paling lama 2" and "(dua) ..."
        return marker.startswith("(") and above.endswith((" ayat", " huruf"))
    if line.kind is not LineKind.PARAGRAPH or " | " in above or above.endswith("?"):
        return False
    if line.text[0].islower():
        return True
    is_cut = len(above) >= WRAPPED_FROM and (above[-1].isalnum() or above[-1] == ",")
    return is_cut and run[0].kind is not LineKind.ROW and not is_title(words)


def _with_titles(lines: list[TextLine]) -> list[TextLine]:
    """Makes a heading of each line that is written as a title, unless it is an answer or one name in a list."""
    titled = [line.kind is LineKind.PARAGRAPH and is_title(line.text) and not line.text.endswith(":") for line in lines]
    headed = list(lines)
    for place, line in enumerate(lines[:-1]):
        above = lines[place - 1].text if place else ""
        is_listed = any(titled[start : start + 3] == [True] * 3 for start in range(max(place - 2, 0), place + 1))
        is_answer = above.endswith("?") or (above.endswith(":") and lines[place + 1].kind is line.kind)
        if titled[place] and (line.text.endswith("?") or not (is_listed or is_answer)):
            headed[place] = replace(line, kind=LineKind.HEADING)
    return headed
