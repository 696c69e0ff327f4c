"""Drawing the next question to grade, and recording what staff make of it."""

from dataclasses import dataclass, replace
from datetime import timedelta

from bot.answering.harms import harms_told
from bot.answering.reply import Outcome, Reason
from bot.office.clock import now
from bot.office.hours import Office
from bot.tickets.wordings import bare_wording
from knowledge_base.chats.chat_log import Exchange, find_exchange, withhold
from knowledge_base.chats.counts import SLOT, Slots, last_counted, slot_of
from knowledge_base.chats.grades import Grade, Verdict, category_at, find_grade, put_grade
from knowledge_base.chats.sampling import first_readable, next_to_grade, place_in_draw
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import take_turns
from knowledge_base.tickets.visibility import Visibility, hidden_exchanges
from nlu.dialogue.state import Move
from nlu.dialogue.subjects import names_a_subject

RESERVED_FOR = timedelta(minutes=10)  # after which a question left on one grader's screen is shown to another
_RESERVATIONS = "grading"  # the switch that holds, for each grader, the exchange on their screen and until when


@dataclass(frozen=True)
class Judgement:
    """What a grader says the right answer to a question is."""

    verdict: Verdict
    entry: str | None = None
    as_test: bool = True  # whether the question's words are kept, for `loket eval`


def frame_of(transaction: Transaction, office: Office, slots: Slots) -> Slots:
    """Narrows a period to what can be graded now: it has happened, and its text has not expired.

    The log is asked too, since the retention period may once have been shorter.
    """
    start = first_readable(transaction, now() - office.retention + SLOT) or now()
    return slots & Slots(slot_of(start), slot_of(now()) + 1)


def reserve_next(transaction: Transaction, frame: Slots, grader: str, visibility: Visibility) -> Exchange | None:
    """Draws the next question that this grader may read and that is on no colleague's screen, and reserves it."""
    take_turns(transaction, _RESERVATIONS, now())
    stored = switches.read(transaction, _RESERVATIONS) or {}
    reserved = {name: (id, until) for name, (id, until) in stored.items() if until > now().timestamp()}
    reserved.pop(grader, None)
    if drawn := _draw(transaction, frame, visibility, besides=[id for id, _ in reserved.values()]):
        reserved[grader] = drawn.id, (now() + RESERVED_FOR).timestamp()
    switches.put(transaction, _RESERVATIONS, reserved)
    return drawn


def _draw(transaction: Transaction, frame: Slots, visibility: Visibility, *, besides: list[int]) -> Exchange | None:
    """Draws a question. A report of harm that an earlier release logged as an ordinary one is withheld instead."""
    while lot := next_to_grade(transaction, frame, besides=besides):
        exchange = find_exchange(transaction, lot.exchange)
        if exchange and harms_told(exchange.question):
            withhold(transaction, exchange)
        elif hidden_exchanges(transaction, visibility, [lot.exchange]):
            besides = [*besides, lot.exchange]
        else:
            return exchange
    return None


def colleagues_grade(transaction: Transaction, id: int, grader: str) -> Grade | None:
    """Finds the grade that somebody else gave an exchange. Other graders wait until this transaction ends."""
    take_turns(transaction, _RESERVATIONS, now())
    grade = find_grade(transaction, id)
    return grade if grade and grade.grader != grader else None


def record_grade(transaction: Transaction, id: int, judgement: Judgement, *, frame: Slots, grader: str) -> bool:
    """Stores a grade. Returns False if the exchange is gone or is no question, or the judgement does not fit it."""
    exchange, drawn = find_exchange(transaction, id), place_in_draw(transaction, id)
    entry = judgement.entry if judgement.verdict is Verdict.ENTRY else None
    if not exchange or not drawn or not exchange.question:
        return False
    if judgement.verdict is Verdict.ENTRY and not ENTRIES.get(transaction, entry or ""):
        return False
    if judgement.verdict is Verdict.EXCERPT and exchange.outcome != Outcome.ARTICLE:
        return False
    categories = exchange.evidence.get("categories", {})
    grade = Grade(
        exchange=id,
        at=now(),
        grader=grader,
        verdict=judgement.verdict,
        entry=entry,
        category=category_at(transaction, entry, exchange.revision) if entry else None,
        question=bare_wording(exchange.question) if _makes_a_test(exchange, judgement) else "",
        slot=drawn.slot,
        lot=drawn.lot,
        outcome=exchange.outcome,
        predicted_entry=exchange.entry,
        predicted_category=max(categories, key=categories.get, default=None),
        frame_first=min(frame.first, drawn.slot),
        frame_end=max(frame.end, drawn.slot + 1),
        frame_last_exchange=last_counted(transaction),
    )
    if old := find_grade(transaction, id):  # a correction is no new draw
        grade = replace(
            grade, frame_first=old.frame_first, frame_end=old.frame_end, frame_last_exchange=old.frame_last_exchange
        )
    put_grade(transaction, grade)
    return True


def _makes_a_test(exchange: Exchange, judgement: Judgement) -> bool:
    """Tells whether to keep the words as a test. A follow-up such as "kalau S2?" cannot be replayed alone."""
    stands_alone = exchange.evidence.get("reason") not in (Reason.FOLLOW_UP, Reason.TOO_LONG)
    stands_alone &= exchange.evidence.get("move", Move.NEW) in (Move.NEW, Move.REST)
    stands_alone &= names_a_subject(bare_wording(exchange.question))
    return judgement.as_test and stands_alone and judgement.verdict in (Verdict.ENTRY, Verdict.NO_ANSWER)
