"""Tells the kind of thing that a question asks for, and whether a text holds one."""

import re
from dataclasses import dataclass

from nlu.text.phrases import Words
from nlu.text.qualifiers import HOW, HOW_MUCH, MONTHS, NEEDS, PRICE, WHEN, asked_for
from nlu.text.stemming import stem

_SPELT = r"\b(?:satu|dua|tiga|empat|lima|enam|tujuh|delapan|sembilan|[a-z]*(?:belas|puluh|ratus))\b"
_NUMBER = rf"(?:\b\d(?:[\d.,]{{0,20}}\d)?(?: ?\([a-z ]+\))?|{_SPELT})"
_PERIODS = "detik|menit|jam|hari(?: kerja)?|minggu|pekan|bulan|semester|tahun|abad"
_DURATION = (
    rf"{_NUMBER} ?(?:{_PERIODS})\b|\bse(?:jam|hari|minggu|pekan|bulan|tahun)\b|\b(?:lama|masa|durasi)[^;:]{{0,40}}: \d+"
)
_TIME_OF_DAY = r"\b(?:pukul|jam) \d[\d.:]*\b|\b\d\d?[.:]\d\d\b"
_DATE = (
    rf"\b(?:\d\d? (?:(?:-|sampai|s\.d\.) \d\d? )?)?(?:{'|'.join(MONTHS)})\b(?: \d{{4}})?|\b\d\d?/\d\d\b"
    rf"|\b(?:senin|selasa|rabu|kamis|jumat|sabtu|(?:tanggal|tahun|abad) (?:ke-?)?\d+|[12]\d{{3}})\b|{_TIME_OF_DAY}"
)
_MOMENT = (
    r"\b(?:(?:sebelum|setelah|sesudah|selama|sejak|awal|akhir|saat|ketika|setiap|apabila|jika) \w+"
    r"|(?:paling |se)lambat\w*|semester (?:ke\w*|\d+|[iv]+)\b)"
)
_MONEY = (
    r"\brp\.? ?\d[\d.,]*\b|\b\d+(?:\.\d{3})+|\b\d+ ?%|\b(?:gratis|juta|ribu|miliar|rupiah|persen|dolar|dibebaskan)\b"
    r"|\b(?:bebas|tanpa) biaya|\btidak (?:dipungut|dikenai|dikenakan|membayar)"
)
# How a rule says yes or no.
VERDICT = re.compile(
    r"(?i)\b(?:(?:tidak |hanya |tetap )?(?:dapat|boleh|berhak|wajib|diwajibkan|harus|diper(?:kenan|boleh|hitung)kan"
    r"|diizinkan)|dilarang|dibebaskan)\b"
)

_COUNTS_UNITS = re.compile(r"\bberapa (?:banyak )?(sks|kali|persen|orang|buku|halaman|kata|lembar|poin|kredit)\b")
_COUNTS = re.compile(r"\bberapa (?:jumlah |banyak |besar )?(\w+)")
# A mark or a grade point average, and not a day or a semester.
_FIGURE = r"(?:\d[.,]\d\d?|[3-9]\d(?:[.,]\d\d?)?|100)"
_RANGE = re.compile(rf"\b({_FIGURE}) ?(?:[-\u2013]|sampai(?: dengan)?|s[./]?d\.?|[<≤]=? ?\w+ ?[<≤]=?) ?({_FIGURE})\b")
_ASKS_DURATION = re.compile(rf"\bberapa (?:lama|{_PERIODS})\b|\b(?:durasi|masa studi|lamanya)\b")
_ASKS_TIME_OF_DAY = re.compile(r"\b(?:jam|pukul) berapa\b")
_ASKS_MONEY = re.compile(r"\b(?:bayar|denda|ukt|spp|uang|iuran|sewa)")
_ASKS_LIST = re.compile(r"\b(?:apa|siapa|mana) saja\b|\bsebutkan\b|\b(?:jenis|macam|tahapan)")
_ASKS_MEANING = re.compile(
    r"\b(?:apa itu|itu apa|apakah itu|dimaksud|maksud|arti|pengertian|definisi|kepanjangan|singkatan)(?:nya)?\b"
)
_DEFINES = re.compile(r"(?:\S+ ){1,14}?(?:adalah|merupakan|ialah|yaitu)\b")
_DEFERS = re.compile(
    r"(?i)\blebih lanjut\b|\b(?:di ?atur|ditetapkan|ditentukan) (?:\w+ )?(?:dalam|dengan|melalui|oleh|pada) "
    r"(?:surat )?(?:peraturan|keputusan|pedoman|panduan|ketentuan)"
)


@dataclass(frozen=True)
class Wanted:
    """What a question asks for."""

    value: re.Pattern[str] | None  # finds an amount, a date or a duration of the kind asked for
    is_list: bool  # requirements, steps, or all of something
    is_meaning: bool
    counted: str  # the stem of what "berapa" counts, unless that is a unit
    numbers: tuple[float, ...]  # the student's own, such as a mark

    @classmethod
    def by(cls, words: Words) -> "Wanted":
        """Reads what a question asks for from its standard words."""
        text, asked = " ".join(words), asked_for(words)
        value = _value(text, asked)
        is_list = bool(_ASKS_LIST.search(text) or asked & {HOW, NEEDS})
        counted = _COUNTS.search(text) if not _COUNTS_UNITS.search(text) and not _ASKS_DURATION.search(text) else None
        return cls(
            re.compile(value, re.IGNORECASE) if value else None,
            is_list,
            bool(_ASKS_MEANING.search(text)),
            stem(counted[1]) if counted else "",
            tuple(_as_number(word) for word in words if re.fullmatch(_FIGURE, word)),
        )

    def falls_in_a_range_of(self, text: str) -> bool:
        """Whether one of the student's numbers is within a range that the text gives, as 77 is within "75 - 79"."""
        ranges = _RANGE.findall(text) if self.numbers else []
        return any(_as_number(low) <= number <= _as_number(high) for low, high in ranges for number in self.numbers)


def defines(text: str) -> bool:
    """Whether a text opens as a definition does: "Cuti akademik adalah ..."."""
    return bool(_DEFINES.match(text))


def defers(text: str) -> bool:
    """Whether a text only says that the matter is settled in some other document."""
    return bool(_DEFERS.search(text)) and not re.search(r"\d", text)


def _as_number(figure: str) -> float:
    return float(figure.replace(",", "."))


def _value(text: str, asked: frozenset[str]) -> str | None:
    if _ASKS_TIME_OF_DAY.search(text):
        return _TIME_OF_DAY
    if counted := _COUNTS_UNITS.search(text):
        unit = "(?:persen|%)" if counted[1] == "persen" else counted[1]
        return rf"{_NUMBER} ?(?:{unit}|satuan kredit)|{unit}[^;:]{{0,40}}: \d+|\bse{unit}"
    if _ASKS_DURATION.search(text):
        return _DURATION
    if not re.search(r"\b(?:berapa|kapan)", text):
        return None
    if WHEN in asked:
        return f"{_DATE}|{_DURATION}|{_MOMENT}"
    if PRICE in asked or (HOW_MUCH in asked and _ASKS_MONEY.search(text)):
        return _MONEY
    return rf"{_NUMBER}|(?-i:\b[A-E]{{1,2}}\b)"
