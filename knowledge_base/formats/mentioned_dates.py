"""Finds the dates in running text that it will outlive, such as a deadline, and leaves out those of history."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from knowledge_base.formats.dates import MONTHS

_MONTH = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b\.?"
_YEAR = r"(?:19|20)\d\d(?![.,:]?\d)"
_TO = r" ?(?:[-\u2013\u2014]|s\.?/? ?d\.?|sampai(?: dengan)?(?: tanggal)?|hingga|dan|to|until) ?"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
# Each form ends with the last day of a range, which is the one that counts. What comes before it is only shown.
_FORMS = (
    r"(?<!gelombang )(?<!tahap )(?<!semester )"  # in "gelombang 2 Mei-Agustus" the number is no day
    rf"(?:{_DAY}(?: {_MONTH})?(?:{_TO}|, ))?(?P<day>{_DAY})(?:st|nd|rd|th)?[ -]?(?P<month>{_MONTH})"
    rf"(?:,?[ -]?(?:tahun )?(?P<year>{_YEAR}|['\u2019]\d\d\b))?",
    rf"(?P<month>{_MONTH}) (?:{_DAY}{_TO})?(?P<day>{_DAY})(?:st|nd|rd|th)?,? (?P<year>{_YEAR})",
    rf"(?P<year>{_YEAR})-(?P<month>\d\d)-(?P<day>\d\d)\b",
    rf"(?:{_DAY}{_TO})?(?P<day>{_DAY})[-/.](?P<month>\d\d?)[-/.](?P<year>{_YEAR})",
    rf"(?P<day>{_DAY})/(?P<month>\d\d?)/(?P<year>\d\d)\b(?!/)",
    rf"(?:tanggal|tgl\.?) (?P<day>{_DAY})/(?P<month>\d\d?)\b(?!/)",
    rf"(?:{_MONTH}{_TO})?(?P<month>{_MONTH}) (?:tahun )?(?P<year>{_YEAR})",
    rf"(?:(?P<term>ganjil|gasal|genap) (?:(?:tahun (?:akademik|ajaran)|t\.?a\.?) )?)?(?<!\d-)(?P<first>{_YEAR})"
    rf" ?(?:/|[-\u2013]) ?(?P<year>{_YEAR}|\d\d\b)",
    rf"(?<!\d-)(?P<year>{_YEAR})(?![\w/]|-\d)",
)
_PATTERNS = [re.compile(rf"(?i)(?<![\w/#+])(?<!\d[.,:]){form}") for form in _FORMS]
_ADDRESS = re.compile(r"(?<!\S)\S*(?:://|@|www\.|\.id/)\S*")
_SENTENCE_END = re.compile(r"\n|;|(?<=[^\W\d]{4})[.!?] |(?<=\d)[.!?] (?=[A-Z][a-z]{3})")


def _words(words: str) -> str:
    return rf"\b(?:{'|'.join(word.replace('_', ' ') for word in words.split())})\b"


# Each of these is looked for in the words of the sentence that come before a date.
_HISTORY = re.compile(
    _words("""
        berdiri(?:nya)? didirikan pendirian(?:nya)? diresmikan dibentuk dibangun dirintis lahir(?:nya)? kelahiran
        sejarah(?:nya)? awalnya dahulu (?:berubah|berganti|beralih)_(?:nama|status|bentuk) bergabung_dengan
        menjadi_(?:universitas|institut|sekolah|politeknik|fakultas|perguruan|ptn\\w*) meraih diraih juara peringkat
        terakreditasi akreditasi menjabat dilantik founded established
        sk surat_keputusan surat_edaran keputusan peraturan permen\\w* perpres undang-undang uu pp statuta tertanggal
        ditetapkan_di disahkan ditandatangani dies_natalis hari_jadi ulang_tahun diperingati
        contoh(?:nya)? misal(?:nya)? diperba(?:ha)?rui direvisi updated? (?:ber)?usia (?:ber)?umur
    """)
)
_CITATION = re.compile(r"\b(?:sesuai|berdasarkan|menurut|mengacu)\b[^,]*, (?!tanggal|tertanggal|tgl)(?=[a-z])")
_STILL_TIMED = re.compile(
    _words("""
        sampai hingga s\\.?/?d paling_lambat selambat\\w* batas tenggat ditutup berakhir sebelum deadline until
        pendaftaran dibuka berlangsung dilaksanakan diadakan diumumkan digelar jadwal\\w*
        (?:di)?(?:daftar|bayar|kirim|unggah|serah|kumpul|ambil)(?:kan)?
    """)
)
_OPEN_ENDED = re.compile(
    r"(?:^\W*mulai|"  # "Mulai 1 Mei, bayar lewat bank" still holds after that day, and "Kuliah mulai 1 Mei" does not
    + _words("sejak semenjak since per terhitung efektif berlaku(?:_mulai)? diberlakukan(?:_mulai)? setelah sesudah")
    + r")(?: (?:mulai|pada|tanggal|tgl\.?|bulan|tahun|akademik|ajaran|semester|t\.?a\.?))* $"
)
_RANGE = re.compile(rf"(?i)\w{_TO}\d+ ?{_MONTH}")
_NAME = re.compile(
    _words("jl jln jalan universitas institut gedung stadion angkatan lulusan lulus edisi versi terbitan")
    + r"\.?:? $|\b(?:no|nomor)\b\.? ?(?:\S+ )?$"
)
# Most bare years are part of a title, a number or a history. One counts only just after what each year has anew.
_OF_ONE_YEAR = re.compile(
    _words("""
        biaya tarif ukt spp kuota daya_tampung jadwal kalender pendaftaran penerimaan seleksi pmb spmb snbp snbt snpmb
        utbk gelombang jalur beasiswa kip wisuda yudisium kkn ospek pkkmb lomba semester periode
        tahun_(?:akademik|ajaran) dibuka_untuk hingga sampai(?:_dengan)? fees? tuition admissions? intake
    """)
    + r"(?: (?!mulai|sebelum|angkatan|lulus|masuk|kurikulum)[a-z]\S*){0,3} \(?$"
)
_COUNTED = re.compile(r"(?i) ?" + _words("orang mahasiswa kursi kata karakter poin rupiah ke_atas ke_bawah"))
_YEARLY = re.compile(
    rf"\b(?:se)?tiap (?:tahun|semester|bulan|tanggal|\d|{_MONTH})|" + _words("biasanya umumnya rutin kali_setahun")
)
_OUT_OF_ORDER = timedelta(days=90)  # a text gives its dates in order, give or take this
_LOOK_BACK = 120  # characters, so that a very long sentence costs no more than a short one


@dataclass(frozen=True)
class DateMention:
    """A date or a range as a text writes it, and the day on which it ends."""

    written: str
    month: int
    day: int | None = None  # None for the month's last
    year: int | None = None
    first_day: date | None = None  # of a whole year or an academic year, and None for any other date

    def last_day(self, earliest: date) -> date:
        """Gives its last day. With no year, that is the first such day from `earliest` on."""
        years = [self.year] if self.year else [earliest.year, earliest.year + 1]
        days = [date(year, self.month, min(self.day or 31, monthrange(year, self.month)[1])) for year in years]
        return next((day for day in days if day >= earliest), days[-1])


def mentioned_dates(text: str) -> list[DateMention]:
    """Lists a text's dates, in order. One with no year takes that of another date in the text, if there is any."""
    found: list[DateMention] = []
    for sentence in _SENTENCE_END.split(_ADDRESS.sub(" ", text)):
        if re.search(r"\d", sentence):
            found += _in_sentence(" ".join(sentence.split()))
    if _YEARLY.search(lower := text.lower()) or ("genap" in lower and re.search("ganjil|gasal", lower)):
        found = [one for one in found if one.year]
    dated = min((one for one in found if one.year), key=lambda one: one.first_day is not None, default=None)
    return [
        _in_year_of(one, dated, comes_first=place < found.index(dated)) if dated and not one.year else one
        for place, one in enumerate(found)
    ]


def _in_sentence(sentence: str) -> Iterator[DateMention]:
    matches = sorted((one for pattern in _PATTERNS for one in pattern.finditer(sentence)), key=_leftmost_longest)
    done = 0
    for match in matches:
        if match.start() >= done and (mention := _mention(match)):
            done = match.end()
            before = sentence[max(0, match.start() - _LOOK_BACK) : match.start()].lower()
            is_date = not mention.first_day or (_OF_ONE_YEAR.search(before) and not _COUNTED.match(sentence, done))
            if is_date and not _is_timeless(before, mention.written):
                yield mention


def _leftmost_longest(match: re.Match[str]) -> tuple[int, int]:
    return match.start(), -match.end()


def _is_timeless(before: str, written: str) -> bool:
    """Whether the words before a date make it history, part of a name, or the start of what still holds."""
    before = _CITATION.sub("", before)  # "sesuai SK Rektor, wisuda pada" leads to no date of that decree
    history = [found.end() for found in _HISTORY.finditer(before)]
    is_history = bool(history) and not _STILL_TIMED.search(before, history[-1])
    return is_history or bool(_NAME.search(before) or (_OPEN_ENDED.search(before) and not _RANGE.search(written)))


def _mention(match: re.Match[str]) -> DateMention | None:
    """Gives None for numbers that are no date, such as 31/13/2026."""
    parts, written = match.groupdict(), match[0].rstrip(".")
    year = (
        int(digits) + (2000 if len(digits) == 2 else 0)
        if (digits := (parts.get("year") or "").strip("'\u2019"))
        else None
    )
    if "month" in parts:
        name, day = parts["month"].lower().rstrip("."), int(parts["day"]) if "day" in parts else None
        with suppress(ValueError):
            return DateMention(written, date(2000, MONTHS.get(name) or int(name), day or 1).month, day, year)
        return None
    if year is None or not 0 <= year - int(parts.get("first") or year) < 10:
        return None
    if year - 1 == int(parts.get("first") or 0):  # an academic year, whose odd semester ends by February
        is_odd = (parts["term"] or "").lower() in ("ganjil", "gasal")
        return DateMention(written, 2 if is_odd else 8, None, year, first_day=date(year - 1, 7, 1))
    return DateMention(written, 12, None, year, first_day=date(year, 1, 1))


def _in_year_of(mention: DateMention, dated: DateMention, *, comes_first: bool) -> DateMention:
    """Puts a day within the year that the text names, or in the year before or after its other date."""
    reach = timedelta(days=365) - _OUT_OF_ORDER if comes_first else _OUT_OF_ORDER
    earliest = dated.first_day or dated.last_day(date.min) - reach
    return DateMention(mention.written, mention.month, mention.day, mention.last_day(earliest).year)
