"""Turns what a student wrote into a wording that may enter the base."""

from functools import lru_cache

from knowledge_base.chats.masking import without_personal
from knowledge_base.cleaning import one_line
from nlu.text.courtesy import split_courtesy

MAX_WORDING = 300  # characters


@lru_cache(maxsize=20_000)
def bare_wording(message: str) -> str:
    """Returns the question alone, with no greeting, introduction or thanks, and no trace of anything masked."""
    return one_line(split_courtesy(without_personal(message))[0]).strip(" ,;:")
