"""Reads when an announcement ends, as staff type it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from bot.office.clock import now
from bot.office.hours import Office
from bot.office.relative_dates import last_day_named
from bot.office.texts import DAYS
from bot.office.typed_hours import ZONES
from knowledge_base.cleaning import one_line
from knowledge_base.errors import ChangeRefused
from knowledge_base.formats.dates import as_date

LONGEST = timedelta(days=90)

_MINUTES = {"m": 1, "menit": 1, "minute": 1, "h": 60, "jam": 60, "hour": 60, "d": 1440, "hari": 1440, "day": 1440}
_MINUTES |= dict.fromkeys(("w", "minggu", "pekan", "week"), 10_080)
_DAYS_AHEAD = {"": 0, "hari ini": 0, "today": 0, "besok": 1, "tomorrow": 1, "lusa": 2}
_ZONES = ZONES | {"z": "UTC", "utc": "UTC"}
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
# Further on in a text, "selama" is more often a rule, as in "buku dipinjam selama 30 hari".
_UNTIL = re.compile(
    r"(?:\b(?:sampai(?: dengan)?|hingga|s[./]?d\.?)|^selama)(?: hari(?! ini)| tanggal| tgl\.?)? (?=(.+))"
)
_WORDS_IN_AN_END = 7  # "Jumat, 8 Januari 2027 pukul 16.00 WIB"
_DAY_ENDS = time(23, 59)


def read_end(typed: str, office: Office) -> datetime:
    """Reads "3 jam", "17.00", "besok 12.00" or "17/08/2027", in the office's zone. A day alone lasts to 23.59."""
    text, moment = one_line(typed.lower())[:80].removeprefix("sampai "), now()
    if found := _DURATION.fullmatch(text):
        ends = moment + timedelta(minutes=int(found[1]) * _MINUTES[found[2]])
    elif text and (named := _moment(text, office, moment.astimezone(office.zone).date())):
        ends = named
    else:
        examples = '"3 jam", "17.00", "besok 12.00", "17/08/2027 16.00"'
        raise ChangeRefused(
            f'Cannot read the end time "{text}". Write it like one of these: {examples}.',
            f"Waktu berakhirnya tidak terbaca. Tulis seperti {examples}.",
        )
    if ends <= moment:
        written = office.written(ends)
        raise ChangeRefused(f"The end time has passed: {written}.", f"Waktu berakhirnya sudah lewat: {written}.")
    if ends > moment + LONGEST:
        raise ChangeRefused(
            f"An announcement lasts {LONGEST.days} days at most. What holds for longer belongs in an entry.",
            f"Pengumuman berlaku paling lama {LONGEST.days} hari. Untuk yang lebih lama, buat entri tanya jawab.",
        )
    return ends


def end_named_in(text: str, office: Office) -> datetime | None:
    """Finds the latest end that an announcement names itself, as in "gangguan sampai 12.00" or "besok libur"."""
    today, ends = office.day_of(now()), list(_ends_after_until(one_line(text.lower()), office))
    day = last_day_named(text, today)
    if day and day >= today and all(office.day_of(one) < day for one in ends):
        return datetime.combine(day, _DAY_ENDS, office.zone)
    return max(ends, default=None)


def _ends_after_until(text: str, office: Office) -> Iterator[datetime]:
    """Yields, for each "sampai", the longest run of the words after it that is an end time."""
    for found in _UNTIL.finditer(text):
        words = found[1].split()
        for count in range(_WORDS_IN_AN_END, 0, -1):
            with suppress(ChangeRefused):
                yield read_end(" ".join(words[:count]).strip(".,;:!*"), office)
                break


def _moment(text: str, office: Office, today: date) -> datetime | None:
    if not (found := _MOMENT.fullmatch(_BARE_HOUR.sub(r"\1.00", text))):
        day = None if re.search(r"\d[:.]\d\d(?![\d./-])", text) else _day(text, today)  # a misread time
        return datetime.combine(day, _DAY_ENDS, office.zone) if day else None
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
