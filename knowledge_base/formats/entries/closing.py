"""Finds the signatures or footnotes under a Q&A table.

A gap alone proves nothing, since a real row may follow one. So the block must also open as such blocks do.
"""

import re
from collections.abc import Collection, Sequence

from knowledge_base.formats.sheets import Cells

_MOST_ROWS = 30
_OPENING = re.compile(
    r"""(?isx)
    (?!senin|selasa|rabu|kamis|jum'?at|sabtu|minggu)[a-z. ]{3,30},\ ?[\d.…_ /-]*(?:[a-z]{3,9}[.\ ]*)?20\d\d(?:\n.*)?
  | (?:mengetahui|menyetujui|hormat\ kami|ttd|tertanda)\b.*
  | (?:dibuat|disusun|disetujui|disahkan|diperiksa|ditetapkan|(?:terakhir\ )?diperbarui)(?:\ (?:oleh|di|pada|per))?
    \ ?(?:[,:].*)?
  | (?:kepala|ketua|kabag|dekan|direktur|(?:wakil\ )?rektor)(?:\ [\w&]+){0,5},?(?:\n.*)?
  | (?:catatan|keterangan|ket|sumber|nb|notes?)\.?\ ?(?::.*)?
    """
)
_FEE = re.compile(r"(?i)\brp\.? ?\d")
ASKS = re.compile(r"(?i)\?|\b(?:apa|apakah|bagaimana|gimana|berapa|kapan|siapa|mana|dimana|kenapa|mengapa)\b")


def closing_start(
    rows: Sequence[tuple[int, Cells]], questions: Sequence[int], answers: Sequence[int], unread: Collection[int]
) -> int:
    """Finds the place in `rows` at which the closing block starts, or their count if there is none.

    A remark in one of the `unread` columns does not make a signature into a row of the table.
    """
    for start in range(max(1, len(rows) - _MOST_ROWS), len(rows)):
        number, cells = rows[start]
        is_apart = number > rows[start - 1][0] + 1
        read = [cell for index, cell in enumerate(cells) if cell and index not in unread]
        if is_apart and all(map(_OPENING.fullmatch, read or filter(None, cells))):
            block = [cells for _, cells in rows[start:]]
            if not _holds_question(block, questions, answers):
                return start
    return len(rows)


def _holds_question(block: Sequence[Cells], questions: Sequence[int], answers: Sequence[int]) -> bool:
    """Whether a block holds a question: it has text in both columns, and is not two people signing side by side."""
    is_side_by_side = False
    for cells in block:
        asked, answered = ({cells[index] for index in side} - {""} for side in (questions, answers))
        signs = any(_OPENING.fullmatch(text) and text.endswith(",") for text in asked)
        is_side_by_side |= signs and any(map(_OPENING.fullmatch, answered - asked))
        is_answered = asked and answered - asked and (not is_side_by_side or any(map(_FEE.search, answered)))
        if is_answered or any(map(ASKS.search, asked)):
            return True
    return False
