"""Decides what an empty answer cell means: "the same as above", or "not answered yet".

Taking the wrong one for "the same as above" would send a student another question's answer. So it needs evidence,
and without any the row becomes a draft, which is never sent.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from knowledge_base.formats.entries.columns import Column
from knowledge_base.formats.entries.rows import Findings, Row
from knowledge_base.formats.notices import Kind
from knowledge_base.formats.sheets import Sheet
from knowledge_base.markup import shorten

DITTO = re.compile(r'(?i)(?:s\.?d\.?a|idem|ditto|(?:sama dengan|sama seperti|seperti) di ?atas|-?["\u201d]-?)\.?')
UNANSWERED = re.compile(r"(?i)[-\u2013\u2014?.…]+|tb[ad]|n/a")

# Words that two unrelated questions to a front office often share.
_COMMON = set(
    """ada adalah aja akan apa apakah atau bagaimana bayar berapa biaya bisa boleh brp buat cara caranya dan dari
    dengan dimana dong gimana gmn harga harus info ini itu jadwal jam kak kalau kampus kapan kuliah mahasiswa mana mau
    min nya saja saya siapa sih syarat tanggal tidak uang untuk yang
    and are can does for how much the what when where who you""".split()
)
# What sets one programme, year or wave apart from the next.
_PARTICULAR = re.compile(r"\b(?:[sd]?\d+|ii+|iv|sarjana|magister|doktor|diploma|ganjil|genap)\b")
_BLANKS_TO_JUDGE_BY = 4


def fill_blank_answers(numbered: Mapping[int, Row], sheet: Sheet, findings: Findings) -> list[Row]:
    """Fills in each row that continues the one above, with that row's values where it leaves its own empty."""
    rows = list(numbered.values())
    answers_of_tag = defaultdict(set)
    for row in rows:
        answers_of_tag[row[Column.TAG]].add(row[Column.ANSWER])
    names = {tag for tag, answers in answers_of_tag.items() if tag and len(answers - {""}) < 2}
    is_habit = _leaves_repeats_blank(rows) or _numbers_entries(rows)
    spacing = min((number - previous for previous, number in pairwise(numbered)), default=1)
    left_out = sheet.struck_rows | sheet.hidden_rows
    filled: list[Row] = []
    for previous, number in pairwise([0, *numbered]):
        row = numbered[number]
        above = filled[-1] if filled else Row(row.place, (), {})
        answer = "" if row.is_verbatim else row[Column.ANSWER]
        is_cut_off = not left_out.isdisjoint(range(previous + 1, number + 1))  # its answer may have been there
        if DITTO.fullmatch(answer) and not is_cut_off:
            row = _with_answer(row, above[Column.ANSWER])
        elif DITTO.fullmatch(answer) or UNANSWERED.fullmatch(answer):
            row = _with_answer(row, "")
        elif above[Column.ANSWER] and not row[Column.ID] and not _differs(row, above):
            if row[Column.ANSWER] or (number not in left_out and _is_marked_as_same(row, above, names)):
                row = _continuing(row, above)
            elif row.questions:
                by_layout = is_habit and not row[Column.NUMBER] and number - previous == spacing
                is_same = not is_cut_off and not _contrasts(row, above) and (by_layout or _known_share(row, above) == 1)
                kind = Kind.ANSWER_ABOVE if is_same else Kind.DOUBTFUL_BLANK
                findings.notes.append(row.place.notice(kind, title=shorten(row.questions[0])))
                row = _continuing(row, above) if is_same else row
        filled.append(row)
    return filled


def _with_answer(row: Row, answer: str) -> Row:
    return Row(row.place, row.questions, row.cells | {Column.ANSWER: answer})


def _differs(row: Row, above: Row) -> bool:
    return any(text and text != above[column] for column, text in row.cells.items() if column is not Column.NUMBER)


def _is_marked_as_same(row: Row, above: Row, names: set[str]) -> bool:
    return row[Column.TAG] in names or bool(row[Column.NUMBER] and row[Column.NUMBER] == above[Column.NUMBER])


def _continuing(row: Row, above: Row) -> Row:
    """Fills a row from the one above. One that repeats the answer takes only the names, as its dates may be open."""
    taken = (Column.ID, Column.TAG, Column.CATEGORY) if row[Column.ANSWER] else tuple(row.cells)
    cells = {column: text or (above[column] if column in taken else "") for column, text in row.cells.items()}
    return Row(row.place, row.questions, cells)


def _leaves_repeats_blank(rows: Sequence[Row]) -> bool:
    """Whether blanks follow a good share of the answers, and no answer is written twice in a row.

    A sheet that is only half answered looks the same, but its blank rows have no words in common with those above.
    """
    pairs = [(above, row) for above, row in pairwise(rows) if above[Column.ANSWER]]
    blanks = [(above, row) for above, row in pairs if not row[Column.ANSWER]]
    if len(blanks) < max(2, len(pairs) / 2) or any(above[Column.ANSWER] == row[Column.ANSWER] for above, row in pairs):
        return False
    related = sum(_known_share(row, above) > 0 for above, row in blanks)
    return len(blanks) == len(pairs) < _BLANKS_TO_JUDGE_BY or 3 * related >= len(blanks)


def _numbers_entries(rows: Sequence[Row]) -> bool:
    """Whether the numbers pass over rows with no answer. Such rows at the end alone may be new questions."""
    return any(
        row[Column.NUMBER] and not (above[Column.NUMBER] or above[Column.ANSWER]) for above, row in pairwise(rows)
    )


def _contrasts(row: Row, above: Row) -> bool:
    """Whether a row asks about a sibling of the subject above, as "UKT S2?" does after "UKT S1?"."""
    own, theirs = (set(_PARTICULAR.findall(" ".join(one.questions).casefold())) for one in (row, above))
    return bool(own - theirs and theirs - own)


def _known_share(row: Row, above: Row) -> float:
    """Gives the share of a row's telling words that are in the entry above, alone or inside an affixed form."""
    own = _telling_words(" ".join(row.questions))
    theirs = _telling_words(" ".join([*above.questions, above[Column.ANSWER]]))
    found = sum(any(word in other or (len(other) > 4 and other in word) for other in theirs) for word in own)
    return found / max(1, len(own))


def _telling_words(text: str) -> set[str]:
    words = re.findall(r"\w{3,}|\w?\d", text[:1000].casefold())
    return {word.removesuffix("nya") or word for word in words if word.removesuffix("nya") not in _COMMON} - _COMMON
