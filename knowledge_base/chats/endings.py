"""Counts how a period's questions ended for the students who asked them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ColumnElement, Select, case, extract, func, select, union

from knowledge_base.chats.chat_log import CONVERSATION_GAP
from knowledge_base.chats.counts import ANNOUNCED, TAP, UNINDEXED_KIND, Slots, start_of
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import counts, entries, exchanges, feedback, tickets


class Ending(StrEnum):
    """How a question ended. Only the first counts as settled without staff."""

    SETTLED = "settled"  # an answer was sent or chosen, and the student neither turned it down nor went to staff
    TICKET = "ticket"
    REJECTED = "rejected"  # by a thumb down, "bukan itu" or "none of these", or by asking for a person next
    ANNOUNCED = "announced"  # an announcement was all that the student got
    UNCHOSEN = "unchosen"  # choices were offered, and the student took none
    UNANSWERED = "unanswered"
    ERASED = "erased"  # its votes and tickets went with the student's history, so its ending is unknown


@dataclass(frozen=True)
class Tally:
    """How many questions on one channel had one outcome, best entry and ending."""

    channel: str
    outcome: str
    entry: str | None  # the bot's best, sent or not
    category: str | None  # that entry's, today
    missed: bool  # the base had no sure answer for it
    ending: str
    count: int

    @property
    def is_gap(self) -> bool:
        """Whether the base had no sure answer, and no choice that it offered settled them."""
        return self.missed and self.ending not in (Ending.SETTLED, Ending.ERASED)

    @property
    def is_unmatched(self) -> bool:
        """Whether the base had nothing to send or offer."""
        return self.outcome == "unknown" and self.is_gap

    @property
    def is_about_entry(self) -> bool:
        """Whether the entry was sent or offered. Otherwise the best one says little about the question."""
        return self.outcome == "answer" or (self.outcome == "choices" and self.missed)


def tallies(transaction: Transaction, slots: Slots, kinds: Collection[str]) -> list[Tally]:
    """Counts the exchanges of these kinds."""
    disliked = select(feedback.c.exchange).where(~feedback.c.helpful).correlate(None)
    is_since = tickets.c.opened >= start_of(slots.first)
    ticketed = select(tickets.c.exchange).where(tickets.c.exchange.is_not(None), is_since)
    afresh = select(tickets.c.student, tickets.c.opened.label("at")).where(tickets.c.exchange.is_(None), is_since)
    to_staff = union(ticketed, _chosen_before(ticketed), _asked_before(afresh, kinds))
    is_rejected = ~feedback.c.helpful | feedback.c.none_fit | counts.c.exchange.in_(_chosen_before(disliked))
    is_answered = counts.c.kind.in_(("answer", "article")) | feedback.c.chosen.is_not(None)
    is_given_up = is_answered & counts.c.exchange.in_(_asked_before(_requests_for_staff(slots), kinds))
    ending = case(
        (exchanges.c.id.is_(None), Ending.ERASED.value),
        (counts.c.exchange.in_(to_staff), Ending.TICKET.value),
        (is_rejected | is_given_up, Ending.REJECTED.value),
        (is_answered, Ending.SETTLED.value),
        (counts.c.kind == ANNOUNCED, Ending.ANNOUNCED.value),
        (counts.c.kind == "choices", Ending.UNCHOSEN.value),
        else_=Ending.UNANSWERED.value,
    )
    questions = (
        select(counts.c.channel, counts.c.kind, exchanges.c.entry, counts.c.missed, ending.label("ending"))
        .outerjoin_from(counts, exchanges, exchanges.c.id == counts.c.exchange)
        .outerjoin(feedback, feedback.c.exchange == counts.c.exchange)
        .where(slots.hold(counts.c.slot), counts.c.kind.in_(kinds))
        .subquery()
    )
    categories = dict(transaction.execute(select(entries.c.id, entries.c.category)).all())
    rows = transaction.execute(select(questions, func.count()).group_by(*questions.c))
    return [Tally(channel, kind, entry, categories.get(entry), *rest) for channel, kind, entry, *rest in rows]


def _chosen_before(ids: Select[int]) -> Select[int]:
    """Selects, for each of these exchanges that is a tap, the question among whose choices it was made."""
    tap, tap_count, given = exchanges.alias(), counts.alias(), feedback.alias()
    question = (
        select(exchanges.c.id)
        .join(given, given.c.exchange == exchanges.c.id)
        .where(exchanges.c.student == tap.c.student, exchanges.c.id < tap.c.id)
        .where(given.c.chosen == func.coalesce(tap_count.c.entry, given.c.chosen))  # a section's tap names no entry
        .order_by(exchanges.c.id.desc())
        .limit(1)
        .correlate(tap, tap_count)
    )
    taps = select(question.scalar_subquery()).join_from(tap_count, tap, tap.c.id == tap_count.c.exchange)
    return taps.where(tap_count.c.exchange.in_(ids), tap_count.c.kind.concat("") == TAP)


def _requests_for_staff(slots: Slots) -> Select[str, datetime]:
    """Selects who wrote only to ask for a person, and when."""
    request, counted = exchanges.alias(), counts.alias()
    return (
        select(request.c.student, request.c.at)
        .join_from(counted, request, request.c.id == counted.c.exchange)
        .where(slots.hold(counted.c.slot), counted.c.kind == "unknown", ~counted.c.missed)
        .where(request.c.evidence["reason"].as_string() == "wants_staff")
    )


def _asked_before(moments: Select[str, datetime], kinds: Collection[str]) -> Select[int]:
    """Selects, for each student and moment, the question before it in the same conversation."""
    later = moments.subquery()
    silence: ColumnElement[int] = extract("epoch", later.c.at) - extract("epoch", exchanges.c.at)
    question = (
        select(exchanges.c.id)
        .join(counts, counts.c.exchange == exchanges.c.id)
        .where(exchanges.c.student == later.c.student, UNINDEXED_KIND.in_(kinds))
        .where(exchanges.c.at < later.c.at, silence <= CONVERSATION_GAP.total_seconds())
        .order_by(exchanges.c.id.desc())
        .limit(1)
        .correlate(later)
    )
    return select(question.scalar_subquery()).select_from(later)
