"""A whole message in its conversation: its limits, emergencies, follow-ups and several questions at once."""

import time
from dataclasses import replace

from bot.cascade import Cascade
from bot.reply import Reason, Reply
from knowledge_base.chat_log import Exchange
from nlu.emergency import is_emergency

MAX_MESSAGE = 1000  # characters; a long story with its greetings is about half of this
_READ_FOR_DANGER = 4096


def respond(cascade: Cascade, message: str, previous: Exchange | None = None) -> Reply:
    """The one function behind every channel. `previous` is this student's last exchange, if it was recent."""
    start = time.perf_counter()
    # Neither the tokenizer nor the databases take a NUL or half of a surrogate pair.
    message = message[:_READ_FOR_DANGER].encode(errors="replace").decode().replace("\0", " ").strip()
    if len(message) > MAX_MESSAGE:
        reply = cascade.wording.unknown(Reason.TOO_LONG, limit=MAX_MESSAGE)
    else:
        reply = cascade.reply(message)
    if is_emergency(message):
        reply = cascade.wording.urgent(reply)
    ms = 1000 * (time.perf_counter() - start)
    return replace(reply, question=reply.question or message, revision=cascade.revision, ms=ms)
