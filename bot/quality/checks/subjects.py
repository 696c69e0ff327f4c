"""Finds phrasings with no subject, such as "biayanya berapa?", which would get one entry's fee whatever was meant."""

from collections.abc import Collection, Iterable

from nlu.dialogue.subjects import names_a_subject


def subjectless(phrasings: Iterable[str], *, known: Collection[str] = ()) -> list[str]:
    """Returns the phrasings that name no subject, except those already `known`, which were warned of before."""
    return [text for text in phrasings if text not in known and not names_a_subject(text)]
