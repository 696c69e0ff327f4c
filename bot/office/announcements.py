"""Posting and ending staff's announcements, and how students are shown one."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from bot.office.clock import now
from bot.office.hours import Office
from bot.office.relative_dates import as_read_on, day_and_month
from bot.office.texts import DAYS, Texts, fill
from knowledge_base.cleaning import one_line, tidy
from knowledge_base.content.announcements import (
    Announcement,
    Reach,
    announcements_in_force,
    find_announcement,
    store_announcement,
)
from knowledge_base.errors import LoketError
from knowledge_base.formats.dates import as_date
from knowledge_base.markup import Span, parse
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.leases import take_turns

MOST_CHARACTERS = 600  # leaves room for a short answer in the 1,024 of a WhatsApp message with buttons
MOST_IN_FORCE = 20
MOST_SAMPLES = 40  # questions that staff give, and as many that they spare
LONGEST = timedelta(days=90)
_LONGEST_SAMPLE = 300

_MINUTES = {"m": 1, "menit": 1, "minute": 1, "h": 60, "jam": 60, "hour": 60, "d": 1440, "hari": 1440, "day": 1440}
_MINUTES |= dict.fromkeys(("w", "minggu", "pekan", "week"), 10_080)
_DAYS_AHEAD = {"": 0, "hari ini": 0, "today": 0, "besok": 1, "tomorrow": 1, "lusa": 2}
_ZONES = {"wib": "Asia/Jakarta", "wita": "Asia/Makassar", "wit": "Asia/Jayapura", "z": "UTC", "utc": "UTC"}
_DURATION = re.compile(rf"(\d{{1,4}}) ?({'|'.join(_MINUTES)})s?(?: lagi)?")
_BARE_HOUR = re.compile(r"\b((?:pukul|jam) \d\d?)\b(?![.:])")
# The hours that each part of the day holds, by which "jam 4 sore" is 16.00.
_PARTS = {"siang": range(10, 16), "sore": range(14, 20), "malam": range(18, 25)}
_MOMENT = re.compile(
    r"(?:(?P<day>.*?)(?:,? |(?<=\d)t))??(?:(?:pukul|jam) )?"
    r"(?P<hour>[01]?\d|2[0-3]|24(?=[.:]00))[.:](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.\d+)?)?"
    r"(?: (?P<part>pagi|siang|sore|malam))?"
    rf" ?(?P<zone>{'|'.join(_ZONES)}|[-+](?:0\d|1[0-4]):[0-5]\d)?"
)


class AnnouncementRefused(LoketError):
    """Says in English why an announcement cannot be stored. The admin site shows `indonesian`."""

    def __init__(self, english: str, indonesian: str) -> None:
        super().__init__(english)
        self.indonesian = indonesian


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
        raise AnnouncementRefused("The announcement has no words.", "Tulis isi pengumumannya.")
    if text == text_to_edit(announcement, office):
        return announcement
    if len(text) > MOST_CHARACTERS:
        raise AnnouncementRefused(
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
        raise AnnouncementRefused(
            f"An announcement takes {MOST_SAMPLES} sample questions at most, and spares as many.",
            f"Contoh pertanyaan paling banyak {MOST_SAMPLES}, dan begitu pula yang dikecualikan.",
        )
    return replace(announcement, reach=reach)


def read_end(typed: str, office: Office) -> datetime:
    """Reads "3 jam", "17.00", "besok 12.00" or "17/08/2027", in the office's zone. A day alone lasts to 23.59."""
    text, moment = one_line(typed.lower())[:80].removeprefix("sampai "), now()
    if found := _DURATION.fullmatch(text):
        ends = moment + timedelta(minutes=int(found[1]) * _MINUTES[found[2]])
    elif text and (named := _moment(text, office, moment.astimezone(office.zone).date())):
        ends = named
    else:
        examples = '"3 jam", "17.00", "besok 12.00", "17/08/2027 16.00"'
        raise AnnouncementRefused(
            f'Cannot read the end time "{text}". Write it like one of these: {examples}.',
            f"Waktu berakhirnya tidak terbaca. Tulis seperti {examples}.",
        )
    if ends <= moment:
        written = office.written(ends)
        raise AnnouncementRefused(f"The end time has passed: {written}.", f"Waktu berakhirnya sudah lewat: {written}.")
    if ends > moment + LONGEST:
        raise AnnouncementRefused(
            f"An announcement lasts {LONGEST.days} days at most. What holds for longer belongs in an entry.",
            f"Pengumuman berlaku paling lama {LONGEST.days} hari. Untuk yang lebih lama, buat entri tanya jawab.",
        )
    return ends


def post(transaction: Transaction, announcement: Announcement) -> Announcement:
    """Stores a new announcement, or the changes to one that is still in force."""
    take_turns(transaction, "announcements", now())
    in_force = [one.id for one in announcements_in_force(transaction, now())]
    if announcement.id and announcement.id not in in_force:
        raise _ended(announcement.id)
    if not announcement.id and len(in_force) >= MOST_IN_FORCE:
        raise AnnouncementRefused(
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


def _ended(id: int) -> AnnouncementRefused:
    return AnnouncementRefused(f"No announcement {id} is in force.", "Pengumuman ini sudah berakhir atau tidak ada.")


def _moment(text: str, office: Office, today: date) -> datetime | None:
    if not (found := _MOMENT.fullmatch(_BARE_HOUR.sub(r"\1.00", text))):
        day = None if re.search(r"\d[:.]\d\d(?![\d./-])", text) else _day(text, today)  # a misread time
        return datetime.combine(day, time(23, 59), office.zone) if day else None
    hour = int(found["hour"])
    hour += 12 * (hour + 12 in _PARTS.get(found["part"], ()))
    clock = timedelta(hours=hour, minutes=int(found["minute"]), seconds=int(found["second"] or 0))
    day = _day(found["day"] or "", today)
    return datetime.combine(day, time(), _zone(found["zone"]) or office.zone) + clock if day else None


def _day(text: str, today: date) -> date | None:
    weekdays = {name.lower(): (number - today.weekday()) % 7 for number, name in enumerate(DAYS)}
    if (ahead := (_DAYS_AHEAD | weekdays).get(text)) is not None:
        return today + timedelta(ahead)
    coming = (day for year in (today.year, today.year + 1) if (day := as_date(f"{text} {year}")) and day >= today)
    day = as_date(text) or next(coming, None)
    return day if day and 2000 <= day.year <= 2200 else None


def _zone(name: str | None) -> tzinfo | None:
    return (ZoneInfo(_ZONES[name]) if name in _ZONES else datetime.strptime(name, "%z").tzinfo) if name else None
