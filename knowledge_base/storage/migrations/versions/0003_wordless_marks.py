"""Takes students' words out of the history's lines about out-of-scope marks, since viewers read those lines.

Editors still find the words in each change's details.
"""

import re

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_LINE = re.compile(
    r"(Tinjauan: di luar cakupan|Hapus tanda di luar cakupan) .*?(: diurungkan|: dipulihkan)?", re.DOTALL
)


def upgrade() -> None:
    changes = sa.table("changes", sa.column("revision"), sa.column("summary"))
    for number, summary in op.get_bind().execute(sa.select(changes)).all():
        if line := _LINE.fullmatch(summary):
            op.execute(changes.update().where(changes.c.revision == number).values(summary=line[1] + (line[2] or "")))
