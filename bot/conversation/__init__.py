"""One turn of a conversation, the same for every channel.

To follow a question to its reply, read these in order:

1. `bot/channels/web/channel.py`, or Telegram's `reading.py`, makes an event of it.
2. `turn.py` has the question answered by the next two, and then chooses between that reply and a ticket.
3. `responding.py` deals with follow-ups, several questions at once and danger.
4. `bot/answering/cascade.py` finds the entry or the excerpt.
5. `speaker.py` logs the reply and makes its messages, which the channel then draws.
"""

from bot.conversation.responding import respond

__all__ = ["respond"]
