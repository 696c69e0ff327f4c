"""Keeps words such as "besok" true in a text that is read on a later day than it was written."""

import re
from datetime import date, timedelta

from bot.office.texts import DAYS, MONTHS

_PART = "pagi|siang|sore|malam"
_DAYS_AHEAD = {
    "kemarin lusa": -2, "kemarin": -1, "hari ini": 0, "hr ini": 0, "besok lusa": 2, "esok lusa": 2, "besok hari": 1,
    "esok hari": 1, "besok": 1, "bsk": 1, "esok": 1, "lusa": 2,
}  # fmt: skip
_DAY_NAMES = {-1: "kemarin", 0: "hari ini", 1: "besok"}
_AHEAD = {"lalu": -1, "kemarin": -1, "ini": 0, "depan": 1}
_PERIOD_NAMES = {-1: "lalu", 0: "ini", 1: "depan"}
_WEEKDAY = "|".join(DAYS).replace("Jumat", "jum'?at")
_DATE = rf"(?:hari\ |tanggal\ |tgl\.?\ )?(?:(?:{_WEEKDAY})\b|\d\d?(?:/\d|\ (?:{'|'.join(MONTHS)})))"
_RELATIVE = re.compile(
    rf"""\b(?:
    https?://\S+ | (?:semester|tahun|periode|gelombang|hari\ minggu)\ (?:kemarin|besok|ini|depan|lalu)  # left alone
    | (?P<period>minggu|pekan|bulan)\ (?P<ahead>{"|".join(_AHEAD)})
    | (?P<weekday>{_WEEKDAY})\ (?P<which>besok|kemarin|ini)
    | (?P<counted>(?:{_WEEKDAY})\ depan | \w+\ (?:hari|minggu|pekan|jam)\ (?:lagi|ke\ depan))(?!\ \(terhitung)
    | (?:(?:nanti|tadi)\ (?P<part>{_PART}) | (?P<own_part>{_PART})\ (?:hari\ ini|ini|nanti|tadi)
       | (?P<day>{"|".join(map(re.escape, _DAYS_AHEAD))})(?:\ (?P<days_part>{_PART}))?)
      (?P<is_dated>(?:,(?=\ ))?(?=[\ (]+{_DATE}))?
    )(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)


def as_read_on(text: str, written: date, today: date, *, with_dates: bool = True) -> str:
    """Rewrites a text for today: yesterday's "besok libur" becomes "hari ini (Senin, 4 Januari) libur"."""

    def reworded(found: re.Match[str]) -> str:
        if found["period"]:
            words = _period(found["period"].lower(), _AHEAD[found["ahead"].lower()], written, today)
        elif found["weekday"]:
            words = _weekday(found["weekday"], found["which"].lower(), written, today)
        elif found["counted"]:  # people differ on which day "Kamis depan" is
            words = f"{found['counted']} (terhitung dari {written.day} {MONTHS[written.month - 1]})"
        elif part_or_day := found["part"] or found["own_part"] or found["day"]:
            day = written + timedelta(_DAYS_AHEAD.get(part_or_day.lower(), 0))
            part = (found["part"] or found["own_part"] or found["days_part"] or "").lower()
            # A date that follows says it all, and "besok Senin" may be days off.
            words = _day(day, part, today, with_date=with_dates) if found["is_dated"] is None else part or "pada"
        else:
            return found[0]
        return words[0].upper() + words[1:] if found[0][0].isupper() else words

    return text if written == today else _RELATIVE.sub(reworded, text)


def last_day_named(text: str, written: date) -> date | None:
    """Finds the latest day that a text names by a word such as "besok"."""
    named = (found["day"].lower() for found in _RELATIVE.finditer(text) if found["day"])
    return max((written + timedelta(_DAYS_AHEAD[word]) for word in named), default=None)


def day_and_month(day: date) -> str:
    return f"{DAYS[day.weekday()]}, {day.day} {MONTHS[day.month - 1]}"


def _day(day: date, part: str, today: date, *, with_date: bool) -> str:
    if (name := _DAY_NAMES.get((day - today).days)) is None:
        return f"{day_and_month(day)} {part}".strip()
    words = f"{part} ini" if part and day == today else f"{name} {part}".strip()
    return f"{words} ({day_and_month(day)})" if with_date else words


def _weekday(name: str, which: str, written: date, today: date) -> str:
    """Words "Jumat ini" by its date once it has passed. "Jumat besok" is the coming Friday, however far off."""
    number = DAYS.index(name.replace("'", "").capitalize())
    day = written + timedelta((number - written.weekday()) % 7)
    if which == "kemarin" or day < today:
        return day_and_month(day - timedelta(7 * (which == "kemarin")))
    return f"{name} ini" if which == "ini" else name


def _period(noun: str, ahead: int, written: date, today: date) -> str:
    """Names the week or month that was `ahead` of the day of writing."""
    if noun == "bulan":
        month = 12 * written.year + written.month + ahead
        ahead, dated = month - 12 * today.year - today.month, f"bulan {MONTHS[(month - 1) % 12]}"
    else:
        monday = written + timedelta(7 * ahead - written.weekday())
        ahead, dated = -((today - monday).days // 7), f"pekan {monday.day} {MONTHS[monday.month - 1]}"
    return f"{noun} {_PERIOD_NAMES[ahead]}" if ahead in _PERIOD_NAMES else dated
