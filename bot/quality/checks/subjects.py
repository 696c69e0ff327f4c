"""Phrasings that name no subject. Stored under one entry, "biayanya berapa?" would get its fee whatever was meant."""

from collections.abc import Collection, Iterable

from nlu.follow_ups import names_a_subject


def subjectless(phrasings: Iterable[str], *, known: Collection[str] = ()) -> list[str]:
    """Those already `known` were warned of once, and are not raised again."""
    return [text for text in phrasings if text not in known and not names_a_subject(text)]
