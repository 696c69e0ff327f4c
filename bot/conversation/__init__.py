"""One turn of a conversation, the same for every channel.

`turn` is where it starts. docs/contributing.md follows a message from there to its reply.
"""

from bot.conversation.responding import respond

__all__ = ["respond"]
