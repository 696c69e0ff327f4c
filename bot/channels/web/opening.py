"""Makes what the page shows before a student has written: the welcome, announcements, topics and common questions."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta

from bot.answering.live_base import LiveBase
from bot.conversation.announcing import Announcer
from bot.conversation.menu import menu_page
from bot.office.clock import now
from bot.office.texts import fill
from knowledge_base.chats.activity import answers_sent
from knowledge_base.chats.counts import SLOT, Slots, slot_of
from knowledge_base.delivery.messages import Button, Message, Tap, Verb
from knowledge_base.markup import parse
from knowledge_base.records import Entry

_COMMON = 4
_COUNTED = timedelta(days=7)


@dataclass
class Opening:
    """Makes the opening messages. Answers are counted once in a quarter of an hour, however often the page loads."""

    live_base: LiveBase
    _sent: Counter[str] = field(default_factory=Counter)
    _slot: int = 0

    def messages(self) -> list[Message]:
        cascade = self.live_base.cascade
        texts, menu = cascade.wording.texts, menu_page(cascade.wording, Tap(Verb.MENU))
        messages = [Message(parse(fill(texts.chat_welcome, campus=cascade.office.campus)))]
        if any(button.tap and button.tap.verb is Verb.MENU and button.tap.key for button in menu.all_buttons):
            messages.append(menu)
        if common := self._common(list(cascade.wording.entries.values())):
            rows = tuple((Button(entry.title, Tap(Verb.SHOW, key=entry.id)),) for entry in common)
            messages.append(Message(parse(texts.chat_common), rows))
        return messages

    def announcements(self) -> list[Message]:
        """Gives the message that greets with the announcements in force, if there are any. The page places it."""
        greeting = Announcer.of(self.live_base).greeting()
        return [Message(greeting.body)] if greeting else []

    def _common(self, entries: list[Entry]) -> list[Entry]:
        """Picks the entries sent most this week. Until some are, it picks each category's most phrased."""
        if (slot := slot_of(now())) != self._slot:
            with self.live_base.database.read() as transaction:
                self._sent = answers_sent(transaction, Slots(slot - _COUNTED // SLOT, slot + 1))
            self._slot = slot
        entries = sorted(entries, key=lambda entry: -len(entry.phrasings))
        firsts = {entry.category: entry.id for entry in reversed(entries)}
        return sorted(entries, key=lambda one: (-self._sent[one.id], firsts[one.category] != one.id))[:_COMMON]
