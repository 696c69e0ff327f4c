"""Supports the form field that suggests entries as staff type, and reads the entry that it posts."""

from collections.abc import Iterable

from knowledge_base.chats.grades import wording_key
from knowledge_base.cleaning import one_line
from knowledge_base.records import Entry

NOT_PICKED = "Entri itu tidak ditemukan, atau ada lebih dari satu yang cocok. Pilih salah satu dari daftar."
_APART = " \N{MIDDLE DOT} "


def entry_options(entries: Iterable[Entry]) -> list[str]:
    """Writes each entry as the field suggests it: its title, and then its id."""
    return [f"{one_line(entry.title)}{_APART}{entry.id}" for entry in entries]


def picked_entry(entries: Iterable[Entry], typed: str) -> Entry | None:
    """Finds the entry with that option or id, or else the only one whose title and first phrasing hold each word."""
    listed = list(entries)
    options = zip(listed, entry_options(listed), strict=True)
    found = [entry for entry, option in options if typed in (option, entry.id)]
    if not found and (words := wording_key(typed).split()):
        names = ((entry, wording_key(f"{entry.given_title} {entry.first_phrasing}")) for entry in listed)
        found = [entry for entry, name in names if all(word in name for word in words)]
    return found[0] if len(found) == 1 else None
