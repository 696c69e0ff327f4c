"""Marks the headings of regulations in an article's text."""

import re

from knowledge_base.cleaning import one_line

# Their levels are below a document's own title and above one another: "BAB II > Bagian Kesatu > Pasal 5".
_DIVISIONS = (
    (2, re.compile(r"(?:BAB|Bab) (?:[IVXLC]+|\d+)\b|LAMPIRAN(?: [IVX\d]+)?$|PENJELASAN$")),
    (3, re.compile(r"(?i:Bagian) (?i:Pertama|Ke(?:satu|dua|tiga|empat|lima|enam|tujuh|delapan|se\w+))\b")),
    (4, re.compile(r"(?i:Paragraf) \d+\b")),
    (5, re.compile(r"(?:Pasal|PASAL) \d+[A-Z]?\b")),
)
_CLAUSE = re.compile(r"\(\d+\)|\w{1,2}[.)] |#")
_LONGEST_NAME = 80


def mark_regulation_headings(text: str) -> str:
    """Makes a heading of each line such as "BAB II" or "Pasal 5", with the name on the line after it."""
    return "\f".join(_marked_page(page) for page in text.split("\f"))


def mended_heading(line: str) -> str:
    """Corrects a heading that OCR has misread: "Pasal 10" for "PasallO". Any other line is returned as it is."""
    if (found := re.fullmatch(r"Pasa[lI1] ?([\dlIOS]{1,3})", line)) and not re.fullmatch("Pasal I+", line):
        return f"Pasal {found[1].translate(str.maketrans('lIOS', '1105'))}"
    if found := re.fullmatch(r"BAB ?([IVXYlD1]{1,4})", line):
        return (
            line
            if found[1].isdigit()
            else f"BAB {found[1].translate(str.maketrans({'Y': 'V', 'l': 'I', '1': 'I', 'D': 'II'}))}"
        )
    return re.sub(r"^Baglan (Ke\w+)", r"Bagian \1", line)


def _marked_page(page: str) -> str:
    lines: list[str] = []
    unnamed: int | None = None  # the position of a heading whose name may be on the next line
    for line in page.split("\n"):
        words = one_line(line.lstrip("# "))
        if level := division_level(words):
            is_bare = len(words.split()) <= 2
            unnamed = len(lines) if is_bare else None
            lines.append(f"{'#' * level} {words}")
        elif words and unnamed is not None and _is_name(words):
            lines[unnamed] += f" {words}"
            unnamed = None
        else:
            unnamed = None if words else unnamed
            lines.append(line.rstrip())
    return "\n".join(lines)


def division_level(line: str) -> int | None:
    """Gives the level of a heading like "Pasal 5".

    A reference ("Pasal 5 ayat (2) berlaku") or a line of the contents gives None.
    """
    for level, pattern in _DIVISIONS:
        if found := pattern.match(line):
            rest = line[found.end() :].lstrip(" :-\u2013")
            return level if not rest or (_is_name(rest) and not re.search(r"\.{3}|…", rest)) else None
    return None


def _is_name(text: str) -> bool:
    if len(text) > _LONGEST_NAME or text.endswith((".", ",", ";", ":")) or _CLAUSE.match(text):
        return False
    return text[0].isupper() and all(word[0].isupper() for word in text.split() if len(word) > 6)
