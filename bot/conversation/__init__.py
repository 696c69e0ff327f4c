"""One turn of a conversation, the same for every channel.

To follow a question to its reply, read these in order:

1. `bot/channels/web/channel.py`, or Telegram's `reading.py`, makes an event of it.
2. `turn.py` has the question answered by the next two, and then chooses between that reply and a ticket.
3. `responding.py` deals with remarks, several questions at once and danger. `context.py` gives it the state.
4. `bot/answering/cascade.py` finds what the question means in that state, and its entry or excerpt.
5. `speaker.py` logs the reply and makes its messages, which the channel then draws.
"""

from bot.conversation.responding import respond

__all__ = ["respond"]
