"""Posting and ending staff's announcements, and how students are shown one."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from bot.office.clock import now
from bot.office.hours import Office
from bot.office.relative_dates import as_read_on, day_and_month
from bot.office.texts import Texts, fill
from knowledge_base.cleaning import one_line, tidy
from knowledge_base.content.announcements import (
    Announcement,
    Reach,
    announcements_in_force,
    find_announcement,
    store_announcement,
)
from knowledge_base.errors import ChangeRefused
from knowledge_base.markup import Span, parse
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import take_turns

MOST_CHARACTERS = 600  # leaves room for a short answer in the 1,024 of a WhatsApp message with buttons
MOST_IN_FORCE = 20
MOST_SAMPLES = 40  # questions that staff give, and as many that they spare
_LONGEST_SAMPLE = 300


def shown(announcements: Iterable[Announcement], texts: Texts, office: Office) -> tuple[Span, ...]:
    """Writes announcements as students read them today, each under the time at which it was written."""
    spans: list[Span] = []
    for one in announcements:
        written = one.written.astimezone(office.zone)
        heading = fill(texts.announcement, written=f"{day_and_month(written.date())}, {written:%H.%M %Z}")
        text = as_read_on(one.text, written.date(), office.today())
        spans += [Span("\n\n"), *parse(heading), Span("\n"), *parse(text)]
    return tuple(spans[1:])


def text_to_edit(announcement: Announcement, office: Office) -> str:
    """Gives the text as staff would write it today, since a changed text counts its "besok" from today."""
    written = announcement.written.astimezone(office.zone).date()
    return as_read_on(announcement.text, written, office.today(), with_dates=False)


def with_text(announcement: Announcement, typed: str, office: Office) -> Announcement:
    """Gives an announcement the text that staff typed, and dates it now if that says something new."""
    text = tidy(typed)
    if not any(map(str.isalnum, text)):
        raise ChangeRefused("The announcement has no words.", "Tulis isi pengumumannya.")
    if text == text_to_edit(announcement, office):
        return announcement
    if len(text) > MOST_CHARACTERS:
        raise ChangeRefused(
            f"The announcement has {len(text)} characters, and may have {MOST_CHARACTERS}. Link to the rest.",
            f"Pengumuman ini {len(text)} karakter, padahal batasnya {MOST_CHARACTERS}. Beri tautan untuk selebihnya.",
        )
    return replace(announcement, text=text, written=now())


def corrected(announcement: Announcement, given: Reach) -> Announcement:
    """Adds staff's choices to an announcement's earlier ones, over which they prevail."""
    old = announcement.reach
    questions, spared = (
        [one_line(tidy(text))[:_LONGEST_SAMPLE] for text in texts if any(map(str.isalnum, text))]
        for texts in (given.questions, given.spared_questions)
    )
    reach = Reach(
        _merged(old.entries, given.entries, without=given.spared_entries),
        _merged(old.spared_entries, given.spared_entries, without=given.entries),
        _merged(old.questions, questions, without=spared),
        _merged(old.spared_questions, spared, without=questions),
    )
    if max(len(reach.questions), len(reach.spared_questions)) > MOST_SAMPLES:
        raise ChangeRefused(
            f"An announcement takes {MOST_SAMPLES} sample questions at most, and spares as many.",
            f"Contoh pertanyaan paling banyak {MOST_SAMPLES}, dan begitu pula yang dikecualikan.",
        )
    return replace(announcement, reach=reach)


def post(transaction: Transaction, announcement: Announcement) -> Announcement:
    """Stores a new announcement, or the changes to one that is still in force."""
    take_turns(transaction, "announcements", now())
    in_force = [one.id for one in announcements_in_force(transaction, now())]
    if announcement.id and announcement.id not in in_force:
        raise _ended(announcement.id)
    if not announcement.id and len(in_force) >= MOST_IN_FORCE:
        raise ChangeRefused(
            f"{MOST_IN_FORCE} announcements are in force already. End one first.",
            f"Sudah ada {MOST_IN_FORCE} pengumuman yang berlaku. Akhiri salah satunya dulu.",
        )
    return store_announcement(transaction, announcement)


def in_force(transaction: Transaction, id: int) -> Announcement:
    """Finds an announcement, or refuses if it has ended."""
    if (found := find_announcement(transaction, id) if 0 < id < 2**31 else None) and found.ends > now():
        return found
    raise _ended(id)


def end(transaction: Transaction, id: int) -> Announcement:
    """Ends an announcement now, and returns it."""
    take_turns(transaction, "announcements", now())
    return store_announcement(transaction, replace(in_force(transaction, id), ends=now()))


def _merged(old: Iterable[str], new: Iterable[str], *, without: Collection[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*(one for one in old if one not in without), *new]))


def _ended(id: int) -> ChangeRefused:
    return ChangeRefused(f"No announcement {id} is in force.", "Pengumuman ini sudah berakhir atau tidak ada.")
