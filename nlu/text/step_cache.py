"""Lets the steps of one reply share what has been read of its message, without handing that from step to step."""

from functools import lru_cache

# Keeps a function's last few results, which are enough for the replies in hand. No caller may change one.
shared_by_steps = lru_cache(maxsize=64)
