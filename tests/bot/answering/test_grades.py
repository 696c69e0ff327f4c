"""A grade's sign sets it apart from its neighbours."""

from datetime import date

from bot.answering.building import Builder
from bot.conversation import respond
from bot.settings import MatchingMethod
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.records import Entry


def test_each_grade_gets_its_own_answer_and_no_other_grades(runtime):
    entries = tuple(Entry(id=one, phrasings=(f"Berapa bobot nilai {one}?",), answer="3") for one in ("B+", "B-", "C"))
    cascade = Builder(runtime, MatchingMethod.DEFAULT).cascade(Snapshot(entries=entries), date(2027, 3, 1))
    replies = [respond(cascade, f"berapa bobot nilai {one}") for one in ("b+", "B minus", "C", "C+", "B")]
    assert [reply.id if reply.outcome == "answer" else None for reply in replies] == ["B+", "B-", "C", None, None]
