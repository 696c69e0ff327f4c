"""Decides which cells of a "judul" column are entries' titles.

Offices also head other things "judul": a chapter, a summary, a name for each row. Such a cell would make a poor
button, and it is no reason to refuse the file, so it is left unread with a note.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from knowledge_base.cleaning import one_line
from knowledge_base.formats.entries.blank_answers import DITTO, UNANSWERED
from knowledge_base.formats.entries.columns import Column
from knowledge_base.formats.entries.rows import Findings, Row, name_key
from knowledge_base.formats.notices import Kind
from knowledge_base.markup import shorten
from knowledge_base.records import MAX_TITLE_LENGTH

_CODE = re.compile(r"\w*_\w*|[\d.]+")  # "biaya_ukt", or "2.1"


def titles_of(entries: Sequence[Sequence[Row]], findings: Findings) -> list[str | None]:
    """Gives the title that each entry's rows state. It is empty for none, and None leaves a stored title alone."""
    titles = [_title(rows, findings) for rows in entries]
    namesakes = defaultdict(list)
    for index, (title, (first, *_)) in enumerate(zip(titles, entries, strict=True)):
        if title and not (first.is_verbatim or first[Column.STAMP]):
            # Next year's entry may stand beside this year's under one title.
            namesakes[name_key(title), first[Column.VALID_FROM], first[Column.VALID_UNTIL]].append(index)
    for indexes in namesakes.values():
        if len(indexes) > 1:
            place = entries[indexes[0]][0].place
            findings.notes.append(place.notice(Kind.SHARED_TITLE, title=titles[indexes[0]], count=len(indexes)))
            for index in indexes:
                titles[index] = None
    return titles


def reads_as_title(text: str) -> bool:
    """Whether an import would take the text for a title, as it stands."""
    return text == one_line(text) and len(text) <= MAX_TITLE_LENGTH and not (_is_blank(text) or _CODE.fullmatch(text))


def _title(rows: Sequence[Row], findings: Findings) -> str | None:
    if not any(Column.TITLE in row.cells for row in rows):
        return None
    stated: dict[str, tuple[str, Row]] = {}
    for row in rows:
        title = row[Column.TITLE] if row.is_verbatim else one_line(row[Column.TITLE])
        if title and (row.is_verbatim or not _is_blank(title)):
            stated.setdefault(name_key(title), (title, row))
    if not stated:
        return ""
    (title, row), *others = stated.values()
    if others:
        findings.notes.append(row.place.notice(Kind.TWO_TITLES, title=shorten(title), other=shorten(others[0][0])))
    elif row.is_verbatim or reads_as_title(title):
        return title
    else:
        findings.notes.append(row.place.notice(Kind.NOT_A_TITLE, title=shorten(title), limit=MAX_TITLE_LENGTH))
    return None


def _is_blank(text: str) -> bool:
    return bool(DITTO.fullmatch(text) or UNANSWERED.fullmatch(text))
