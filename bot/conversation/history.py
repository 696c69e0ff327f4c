"""Finds which of a conversation's exchanges a remark, a vote or a ticket is about. Lists come newest first."""

from collections.abc import Sequence
from itertools import takewhile

from bot.answering.reply import Outcome, Reason
from knowledge_base.chats.chat_log import Exchange
from nlu.dialogue.state import LEANING, Move

TURNS_DOWN = "turns_down"  # in the evidence of a next best: the id of the exchange whose reply was turned down
_ASIDES = (Reason.COURTESY, Reason.NO_WORDS)
_NO_QUESTION = (*_ASIDES, Reason.UNFINISHED, Reason.REJECTED)


def reason_of(exchange: Exchange) -> str | None:
    """Reads why an exchange got its reply. It is a `Reason`'s value."""
    return exchange.evidence.get("reason")


def move_of(exchange: Exchange) -> Move:
    """Reads how an exchange stood to the conversation before it."""
    return Move(exchange.evidence.get("move", Move.NEW))


def sent_by(exchange: Exchange) -> str | None:
    """Gives the id of the entry or section that an exchange sent, if any."""
    return exchange.entry if exchange.outcome == Outcome.ANSWER else exchange.evidence.get("section")


def thread_of(history: Sequence[Exchange]) -> list[Exchange]:
    """Leaves out thanks and emoji. A vote on an earlier reply goes back to it, past all that came between."""
    thread: list[Exchange] = []
    for one in history:
        is_passed = bool(thread) and one.id > thread[-1].evidence.get(TURNS_DOWN, one.id)
        if not is_passed and reason_of(one) not in _ASIDES:
            thread.append(one)
    return thread


def last_reply(history: Sequence[Exchange]) -> Exchange | None:
    """Finds the exchange that a remark such as "bukan itu" is about."""
    return next(iter(thread_of(history)), None)


def open_choices(history: Sequence[Exchange]) -> tuple[str, ...]:
    """Gives the choices that a typed number picks from. After taking one, the student may still try another."""
    thread = thread_of(history)
    taken = [sent_by(one) for one in takewhile(lambda one: reason_of(one) == Reason.CHOSEN, thread)]
    choices = thread[len(taken)].choices if len(taken) < len(thread) else ()
    return choices if {*taken} < {*choices} else ()


def questions_in(history: Sequence[Exchange]) -> list[Exchange]:
    """Lists the exchanges in which the student asked something, and did not just react to a reply.

    Picking an entry from the menu is asking. Taking a choice, or the whole of the last answer, is not.
    """
    questions: list[Exchange] = []
    at_hand: set[str | None] = set()
    for one in reversed(thread_of(history)):
        own = {sent_by(one), *one.articles} - {None}
        if reason_of(one) not in _NO_QUESTION and (reason_of(one) != Reason.CHOSEN or own.isdisjoint(at_hand)):
            questions.insert(0, one)
            at_hand = set()
        at_hand |= {*own, *one.choices}
    return questions


def needed_before(history: Sequence[Exchange], *, is_as_typed: bool) -> list[str]:
    """Lists the earlier messages without which staff could not read the newest, the oldest first.

    The log holds the rest of a question together with its pieces. The message as it was typed lacks them.
    """
    if not history or reason_of(newest := history[0]) in _ASIDES:
        return []
    if move_of(newest) is Move.PIECE or (is_as_typed and move_of(newest) is Move.REST):
        needed = list(takewhile(lambda one: move_of(one) is Move.PIECE, thread_of(history)[1:]))
    else:
        questions = questions_in(history)
        leaning = list(takewhile(lambda one: move_of(one) in (*LEANING, Move.DETAIL), questions))
        needed = [one for one in questions[: len(leaning) + 1] if one.id != newest.id]
    return [one.question for one in reversed(needed) if one.question]
