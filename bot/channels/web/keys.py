"""The secret by which a student collects staff's replies.

A caller chooses its own `conversation`, which may be guessable, so that alone never reads a ticket. A key is random:
the page makes its own, and an API caller is given one. Only its hash is stored, as the address of the student's chat.
"""

import hashlib
import secrets
from typing import Annotated

from pydantic import Field

from knowledge_base.delivery.messages import Address

CHANNEL = "web"

Key = Annotated[str, Field(pattern=r"^loket-[0-9a-f]{48}$")]  # so that no id of the caller's own passes for one


def new_key() -> str:
    """Makes a random key, which cannot be guessed."""
    return f"loket-{secrets.token_hex(24)}"


def address_of(key: str) -> Address:
    """Gives the address of the chat that a key opens."""
    return Address(CHANNEL, hashlib.sha256(key.encode()).hexdigest())
