"""The terminal as a channel, for `loket chat`. Buttons are numbered lines, and typing a number taps one."""

import uuid
from dataclasses import dataclass, field, replace

from bot.answering.live_base import LiveBase
from bot.channels.immediate import conversation_on, text_of
from bot.conversation.events import Tapped, Written
from bot.conversation.turn import take_turn
from knowledge_base.delivery.messages import Button, Tap


@dataclass
class TerminalChat:
    """One conversation in the terminal."""

    live_base: LiveBase
    user: str = field(default_factory=lambda: uuid.uuid4().hex)
    _taps: dict[str, Tap] = field(default_factory=dict)  # by the number last printed beside each

    def say(self, line: str) -> str:
        """Takes a turn for a typed line, and returns what to print."""
        with self.live_base.database.read() as transaction:
            conversation = conversation_on(transaction, "terminal", self.user)
        tap, self._taps = self._taps.get(line.strip()), {}
        response = take_turn(self.live_base, conversation, Tapped(tap) if tap else Written.typed(line))
        numbered = (replace(one, buttons=(tuple(map(self._numbered, one.all_buttons)),)) for one in response.messages)
        return "\n\n".join(map(text_of, numbered)) or response.toast or ""

    def _numbered(self, button: Button) -> Button:
        if button.tap is None:
            return button
        self._taps[str(len(self._taps) + 1)] = button.tap
        return replace(button, number=len(self._taps))
