"""One turn of a conversation, the same for every channel."""

from bot.conversation.responding import respond

__all__ = ["respond"]
