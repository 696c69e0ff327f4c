import pytest

from bot.conversation.events import Conversation, Tapped, Written
from bot.conversation.turn import take_turn
from knowledge_base.delivery.messages import Address


@pytest.fixture
def turn(live_base):
    """Types a text or taps a button, and gives the response."""

    def take(what, user="1"):
        event = Written.typed(what) if isinstance(what, str) else Tapped(what.tap)
        return take_turn(live_base, Conversation(Address("test", user), user, has_outbox=True), event)

    return take
