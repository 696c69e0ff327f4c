"""Finds the qualifiers that set near twins apart: which degree, wave or programme; when, how much, how or where."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from nlu.text import word_lists
from nlu.text.analyser import standardise
from nlu.text.phrases import Phrases, Words, without_nya
from nlu.text.stemming import stem
from nlu.text.step_cache import shared_by_steps
from nlu.text.stop_words import STOP_WORDS
from nlu.text.tokens import COUNTED_NOUNS

Qualifiers = dict[str, frozenset[str]]  # for each facet, the values that a text names

DEGREE, PROGRAMME, WAVE, YEAR, MONTH = "degree", "programme", "gelombang", "year", "month"
EXCEPT = "except"  # what a question sets aside: "selain KIP"
WHEN, HOW_MUCH, PRICE, HOW, NEEDS, WHERE = "when", "how much", "price", "how", "needs", "where"

MONTHS = "januari februari maret april mei juni juli agustus september oktober november desember".split()

# Within a facet, a comma parts values that exclude each other, and a slash parts the names of one value.
_ALTERNATIVES = {
    DEGREE: "s1/sarjana/bachelor/undergraduate, s2/magister/master/masters, s3/doktor/doktoral/phd, d1, d2, d3, "
    "d4/sarjana terapan",
    "card": "krs/kartu rencana studi, khs/kartu hasil studi, ktm/kartu tanda mahasiswa/kartu mahasiswa",
    "exam": "uts/ujian tengah semester, uas/ujian akhir semester",
    "fee or club": "ukt/uang kuliah tunggal, ukm/unit kegiatan mahasiswa",
    "route": "snbp/snmptn, snbt/sbmptn/utbk, jalur mandiri",
    "term": "ganjil/gasal, genap",
    "class": "reguler, kelas karyawan/kelas malam/ekstensi, kelas internasional",
    "language test": "toefl, ielts, toeic",
    "grade": ", ".join(f"nilai {letter}, {letter}plus, {letter}minus" for letter in "abcde"),
    "thesis": "skripsi, tesis, disertasi",
    "vehicle": "motor, mobil",
    "sex": "putra/pria/laki/cowok, putri/wanita/perempuan/cewek",
    "bound": "maksimal/paling banyak/tertinggi, minimal/minimum/paling sedikit/terendah",
    "bank": "bca, bni, bri, bsi, btn, bank mandiri",
    "day": "senin, selasa, rabu, kamis, jumat, sabtu, hari minggu",
    MONTH: ", ".join(MONTHS),
    "transfer": "dari kampus lain/dari universitas lain, ke kampus lain/ke universitas lain",
    "country": "dalam negeri, luar negeri",
}
# These name what a question is about. The others only narrow it down.
SUBJECT_FACETS = frozenset({"card", "exam", "fee or club", "language test", "thesis"})
_STATES = {"sudah": "done", "belum": "done", "sebelum": "order", "setelah": "order"}
_NAMES_A_PROGRAMME = frozenset({
    "akreditasi", "biaya", "fakultas", "jurusan", "lulusan", "magister", "mahasiswa", "prospek", "spp", "studi", "ukt",
    "s1", "s2", "s3", "d3", "d4", "kalau",
})  # fmt: skip

_NUMBERS = {
    name: str(number)
    for names in (
        "i ii iii iv v vi vii viii",
        "satu dua tiga empat lima enam tujuh delapan",
        "pertama kedua ketiga keempat kelima keenam ketujuh kedelapan",
    )
    for number, name in enumerate(names.split(), start=1)
}
_NUMBERED = COUNTED_NOUNS | {"kampus", "gedung", "cicilan", "angsuran"}
_TIME_UNITS = "(?:tanggal|jam|pukul|hari|minggu|bulan|tahun|semester)"
_ASKS_WHEN = re.compile(rf"\b(?:kapan|when|what time|{_TIME_UNITS} (?:ke )?(?:berapa|apa))\b")
_ASKS_HOW_MUCH = re.compile(rf"\b(?:how much|berapa(?! (?:lama|kali|{_TIME_UNITS})\b))\b")
_PRICE_PER = re.compile(rf"\b(?:per|tiap|setiap|satu|1) {_TIME_UNITS}\b")  # "per semester berapa" wants no date
_TITLES = {
    WHEN: re.compile(r"\b(?:jadwal|deadline|batas akhir|batas waktu)"),
    HOW_MUCH: re.compile(r"\b(?:biaya|harga|nominal|tarif)"),
    HOW: re.compile(r"\b(?:cara|prosedur|langkah|alur)"),
    NEEDS: re.compile(r"\b(?:per)?syarat|\b(?:mem)?bawa apa|\bapa (?:saja )?yang (?:\w+ ){0,2}(?:di)?bawa\b"),
    WHERE: re.compile(r"\b(?:di mana|lokasi)"),
}
_MONEY = re.compile(r"\b(?:biaya|harga|tarif|ongkos|rupiah)")
_TELLS = {
    WHEN: re.compile(
        rf"(?i)\b(?:{'|'.join(MONTHS)}"
        r"|senin|jumat|sabtu|pukul|tanggal|jadwal|kalender|hari|minggu|pekan|paling lambat)\b"
    ),
    HOW_MUCH: re.compile(r"(?i)\brp|\d ?%|\b(?:gratis|biaya|juta|ribu|rupiah|maksimal|minimal|sebesar)\b"),
    PRICE: re.compile(r"(?i)\brp|\d ?%|biaya|bayar|\b(?:gratis|bebas|juta|ribu|rupiah|tarif|harga|ukt|spp)\b"),
    HOW: re.compile(r"(?im)^\s*\d[.)]\s|\b(?:cara|langkah|melalui|lewat|via|dengan|silakan|lalu|kemudian|ajukan)\b"),
    NEEDS: re.compile(r"(?i)syarat|\b(?:harus|wajib|minimal|lulus|jika|bawa|lampirkan|serahkan|unggah|berkas)\b"),
    WHERE: re.compile(
        r"\b(?:[Dd]i|[Kk]e) [A-Z]|\w\.(?:id|com|org)\b|(?i:\b(?:gedung|ruang|lantai|jalan|jl|loket|kantor|kampus|aula"
        r"|lapangan|meja|bagian|pusat|fakultas|prodi|bank|laman|halaman|situs|website|portal|akun|menu|aplikasi|daring"
        r"|online|buka|klik|melalui|lewat)\b)"
    ),
}


class NamedValue(NamedTuple):
    """One value of a facet, such as the degree "s2", and the places of the words that name it."""

    start: int
    end: int
    facet: str
    value: str


def as_digits(word: str) -> str:
    """Writes "II", "dua" or "kedua" as "2". Any other word stays as it is."""
    return _NUMBERS.get(word.removesuffix("nya"), word)


def write_numbers(words: Words) -> Words:
    """Writes "gelombang kedua", "gelombang ke 2" and "gelombang II" all as "gelombang 2"."""
    if _NUMBERED.isdisjoint(words):
        return words
    written: list[str] = []
    for word in words:
        number = as_digits(word)
        noun = -2 if written[-1:] == ["ke"] and len(written) > 1 else -1
        if number.isdigit() and written and written[noun] in _NUMBERED:
            written[len(written) + noun + 1 :] = [number]
        elif number.isdigit() and len(written) > 2 and written[-1] in ("dan", "sama") and written[-3] in _NUMBERED:
            written += [written[-3], number]  # "gelombang 1 dan 2"
        else:
            written.append(word)
    return tuple(written)


def qualifiers(words: Words, *, everyday_words: bool = False) -> Qualifiers:
    """Finds the values that a text names in each facet.

    With `everyday_words`, "hukum" or "manajemen" counts as a programme even where nothing says that it is one.
    """
    found: dict[str, set[str]] = defaultdict(set)
    for _, _, facet, value in named_values(words, everyday_words=everyday_words):
        found[facet].add(value)
    content = [word for word in words if word not in STOP_WORDS]
    for word, following in pairwise(content):
        if word in ("selain", "kecuali"):
            found[EXCEPT].add(stem(following))
        if word in _STATES:
            found[f"{_STATES[word]} {stem(following)}"].add(word)
    return {facet: frozenset(values) for facet, values in found.items()}


@shared_by_steps
def named_values(words: Words, *, everyday_words: bool = False) -> Sequence[NamedValue]:
    """Finds each degree, programme, numbered thing and the like."""
    bare = without_nya(words)
    found = []
    for start, end, (facet, value, is_everyday_word) in _names().find(bare):
        beside = {*bare[max(start - 2, 0) : start], *bare[end : end + 1]}
        if everyday_words or not is_everyday_word or not beside or beside & _NAMES_A_PROGRAMME:
            found.append(NamedValue(start, end, facet, value))
    for index, word in enumerate(words):
        if word.isdigit() and index and bare[index - 1] in _NUMBERED:
            found.append(NamedValue(index - 1, index + 1, bare[index - 1], word))
        elif len(word) == 4 and word.isdigit() and word.startswith("20"):
            found.append(NamedValue(index, index + 1, YEAR, word))
    return found


def is_only_qualifiers(words: Words) -> bool:
    """Whether a message only says which one is meant, and not what is asked, as "S2" or "kalau gelombang 2" does."""
    rest = {place for place, word in enumerate(words) if not (word.isdigit() or word in STOP_WORDS)}
    named = named_values(words, everyday_words=False)
    return not rest.difference(*(range(one.start, one.end) for one in named if one.facet not in SUBJECT_FACETS))


@shared_by_steps
def asked_for(words: Words) -> frozenset[str]:
    """Finds if a question wants a time or an amount, or else steps, requirements or a place."""
    text = _PRICE_PER.sub("", " ".join(words))
    rest, times = _ASKS_WHEN.subn("", text)
    asked = {kind for kind, found in ((WHEN, times), (HOW_MUCH, _ASKS_HOW_MUCH.search(rest))) if found}
    asked = asked or {kind for kind, title in _TITLES.items() if title.search(text)}
    return frozenset(asked | {PRICE} if HOW_MUCH in asked and _MONEY.search(text) else asked)


def told_by(answer: str) -> frozenset[str]:
    """Finds which of the things that `asked_for` knows an answer seems to give."""
    return frozenset(kind for kind, tells in _TELLS.items() if tells.search(answer))


@cache
def _names() -> Phrases[tuple[str, str, bool]]:
    groups = [(PROGRAMME, line.split(",")) for line in word_lists.lines("programmes")]
    groups += [(facet, value.split("/")) for facet, values in _ALTERNATIVES.items() for value in values.split(",")]
    return Phrases({
        without_nya(standardise(name)): (facet, names[0].strip(" ?"), "?" in name)
        for facet, names in groups
        for name in names
        if standardise(name)
    })  # fmt: skip
