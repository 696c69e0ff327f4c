"""Adds staff's announcements to a reply: after a greeting, and ahead of the answer to a question that one covers.

An announcement takes the place of "I don't know", and of nothing else. The usual answer or choices stay beneath it, so
a question that is covered by mistake loses nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from bot.answering.covering import Coverage
from bot.answering.live_base import LiveBase
from bot.answering.reply import Outcome, Reason, Reply
from bot.conversation.context import read
from bot.conversation.history import last_reply
from bot.office.announcements import shown
from bot.office.clock import now
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.chats.counts import ANNOUNCED
from knowledge_base.content.announcements import Announcement, announcements_in_force
from knowledge_base.markup import Span, parse
from knowledge_base.storage.database import Transaction
from nlu.dialogue.state import LEANING, Move
from nlu.dialogue.subjects import known_subjects, names_a_subject
from nlu.dialogue.utterance import Utterance
from nlu.text.courtesy import Courtesy
from nlu.text.qualifiers import WHEN, asked_for

_NO_QUESTION = (Reason.COURTESY, Reason.NO_WORDS, Reason.TOO_LONG, Reason.TOPICS, Reason.REJECTED)
_NO_ANSWER = (Reason.NO_MATCH, Reason.OUT_OF_DATE, Reason.OUT_OF_SCOPE, Reason.UNFINISHED)
_SHORT = 4  # words in a question such as "kira-kira sampai kapan?"
_GAP = Span("\n\n")


@dataclass(frozen=True)
class Announcer:
    """The announcements that are in force at one moment, and what they add to replies."""

    announcements: Sequence[Announcement]
    coverage: Coverage

    @classmethod
    def read(cls, live_base: LiveBase, transaction: Transaction) -> Self:
        """Asks the database, so that what any process has posted, changed or ended counts at once."""
        return cls(announcements_in_force(transaction, now()), live_base.coverage)

    @classmethod
    def of(cls, live_base: LiveBase) -> Self:
        """Reads them in a transaction of its own."""
        with live_base.database.read() as transaction:
            return cls.read(live_base, transaction)

    def welcome(self, opening: tuple[Span, ...]) -> tuple[Span, ...]:
        """Adds the announcements for every student to the words that open a chat."""
        return (*opening, _GAP, *greeting.body) if (greeting := self.greeting()) else opening

    def greeting(self, history: Sequence[Exchange] = ()) -> Reply | None:
        """Gives the announcements for every student, without those that a conversation has had as they now stand."""
        new = [one for one in self.announcements if one.greets and not any(_told(past, one) for past in history)]
        if not new:
            return None
        return Reply(outcome=Outcome.SMALLTALK, reason=Reason.COURTESY, body=self._shown(new), announcements=_ids(new))

    def added_to(self, reply: Reply, history: Sequence[Exchange] = ()) -> Reply:
        """Gives the reply with the announcements that it calls for. `history` is its conversation, the newest first."""
        if not self.announcements:
            return reply
        parts: list[Reply] = []
        for part in reply.parts:
            message = read(part.question)
            if covering := [one for one in self.announcements if self._covers(one, part, message, history)]:
                part = self._announced(part, covering, told={id for earlier in parts for id in earlier.announcements})
            elif _is_greeting(part, message) and (greeting := self.greeting(history)):
                part = replace(part, body=(*part.body, _GAP, *greeting.body), announcements=greeting.announcements)
            parts.append(part)
        return replace(parts[0], also=tuple(parts[1:]))

    def _covers(self, announcement: Announcement, part: Reply, message: Utterance, history: Sequence[Exchange]) -> bool:
        entry = part.id if part.outcome is Outcome.ANSWER else None
        if part.tells_of_help:  # only so that an answer beside the help is not out of date
            return entry in announcement.reach.entries
        if part.reason in _NO_QUESTION:
            return False
        previous = last_reply(history)
        if previous and _told(previous, announcement) and _goes_on_from(previous, message, part):
            return True
        if part.id in announcement.reach.entries and part.id in (choice.id for choice in part.choices):
            return True
        question = part.match.normalised if part.move in LEANING else message.question
        return self.coverage.covers(announcement, question, entry)

    def _announced(self, part: Reply, covering: list[Announcement], *, told: set[int]) -> Reply:
        texts = self.coverage.cascade.wording.texts
        said = self._shown([one for one in covering if one.id not in told]) or parse(texts.announcement_above)
        part = replace(part, announcements=_ids(covering))
        if part.tells_of_help:
            return replace(part, body=(*part.body, _GAP, *said))
        if part.reason in _NO_ANSWER:
            alone = replace(part, outcome=Outcome.ANSWER, reason=Reason.ANNOUNCED, body=said, move=Move.NEW)
            return replace(alone, id=None, category=None, confidence=0.0)
        lead_in = (*parse(texts.usual_answer), Span("\n")) if part.is_answer else ()
        return replace(part, body=(*said, _GAP, *lead_in, *part.body))

    def _shown(self, announcements: Sequence[Announcement]) -> tuple[Span, ...]:
        cascade = self.coverage.cascade
        return shown(announcements, cascade.wording.texts, cascade.office)


def _is_greeting(part: Reply, message: Utterance) -> bool:
    """Whether a message only says hello, or that a question is coming. "Tolong" and "saya takut" say more."""
    is_empty = part.reason in (Reason.COURTESY, Reason.UNFINISHED) and not part.tells_of_help
    return is_empty and message.courtesy is Courtesy.GREETING


def _goes_on_from(previous: Exchange, message: Utterance, part: Reply) -> bool:
    """Whether a question asks for a detail of the last answer or, like "sampai kapan?", of a reply that had none."""
    if previous.outcome not in (ANNOUNCED, Outcome.CHOICES):
        return part.move is Move.DETAIL
    words = message.words
    only_asks_when = asked_for(words) == {WHEN} and len(words) <= _SHORT and not known_subjects(words)
    return not part.is_answer and (only_asks_when or not names_a_subject(message.question))


def _told(exchange: Exchange, announcement: Announcement) -> bool:
    return announcement.id in exchange.evidence.get("announcements", ()) and exchange.at >= announcement.written


def _ids(announcements: Sequence[Announcement]) -> tuple[int, ...]:
    return tuple(one.id for one in announcements)
