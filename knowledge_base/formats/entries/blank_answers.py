"""Decides what an empty answer cell means: "the same as above", or "not answered yet".

Taking the wrong one for "the same as above" would send a student another question's answer. So it needs evidence,
and without any the row becomes a draft, which is never sent.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from knowledge_base.formats.entries.columns import Column
from knowledge_base.formats.entries.rows import Findings, Row
from knowledge_base.formats.notices import Kind, brief

# Words that two unrelated questions to a front office often share.
_COMMON = set(
    """ada adalah aja akan apa apakah atau bagaimana bayar berapa biaya bisa boleh brp buat cara caranya dan dari
    dengan dimana dong gimana gmn harga harus info ini itu jadwal jam kak kalau kampus kapan kuliah mahasiswa mana mau
    min nya saja saya siapa sih syarat tanggal tidak uang untuk yang
    and are can does for how much the what when where who you""".split()
)


def fill_blank_answers(rows: Sequence[Row], findings: Findings) -> list[Row]:
    """A row that continues the one above takes each value that it leaves empty from it."""
    answers_of_tag = defaultdict(set)
    for row in rows:
        answers_of_tag[row[Column.TAG]].add(row[Column.ANSWER])
    names = {tag for tag, answers in answers_of_tag.items() if tag and len(answers - {""}) < 2}
    is_habit = _leaves_repeats_blank(rows)
    filled: list[Row] = []
    for row in rows:
        above = filled[-1] if filled else None
        if above and above[Column.ANSWER] and not row[Column.ID] and not _differs(row, above):
            if row[Column.ANSWER] or _is_marked_as_same(row, above, names):
                row = _continuing(row, above)
            elif row.questions:
                title = brief(row.questions[0])
                is_same = (is_habit and not row[Column.NUMBER]) or _shares_words(row, above)
                findings.notes.append(
                    row.place.notice(Kind.ANSWER_ABOVE if is_same else Kind.DOUBTFUL_BLANK, title=title)
                )
                row = _continuing(row, above) if is_same else row
        filled.append(row)
    return filled


def _differs(row: Row, above: Row) -> bool:
    return any(text and text != above[column] for column, text in row.cells.items() if column is not Column.NUMBER)


def _is_marked_as_same(row: Row, above: Row, names: set[str]) -> bool:
    if above[Column.NUMBER] and row[Column.NUMBER] in ("", above[Column.NUMBER]):
        return True
    return row[Column.TAG] in names


def _continuing(row: Row, above: Row) -> Row:
    """A row with an answer of its own, the same as above, takes only the names: its dates may well be open."""
    taken = (Column.ID, Column.TAG, Column.CATEGORY) if row[Column.ANSWER] else tuple(row.cells)
    cells = {column: text or (above[column] if column in taken else "") for column, text in row.cells.items()}
    return Row(row.place, row.questions, cells)


def _leaves_repeats_blank(rows: Sequence[Row]) -> bool:
    """Whether blanks follow a good share of the answers, and no answer is written twice in a row."""
    pairs = [(above[Column.ANSWER], row[Column.ANSWER]) for above, row in pairwise(rows) if above[Column.ANSWER]]
    followed = sum(not answer for _, answer in pairs)
    return followed >= max(2, len(pairs) / 2) and not any(above == answer for above, answer in pairs)


def _shares_words(row: Row, above: Row) -> bool:
    """Whether half of its telling words are in the entry above, alone or inside an affixed form."""
    own = _telling_words(" ".join(row.questions))
    theirs = _telling_words(" ".join([*above.questions, above[Column.ANSWER]]))
    found = sum(any(word in other or (len(other) > 4 and other in word) for other in theirs) for word in own)
    return found > 0 and 2 * found >= len(own)


def _telling_words(text: str) -> set[str]:
    words = re.findall(r"\w{3,}", text[:1000].casefold())
    return {word.removesuffix("nya") or word for word in words if word.removesuffix("nya") not in _COMMON} - _COMMON
