"""Finds personal numbers, e-mail addresses and passwords by their shape, or by the label before them.

Each shape is one small pattern in `_SHAPES`. They are tried together, from left to right, so the earliest match wins,
and at the same place the first in the list. Every repeat is bounded or can start only once in a word, which keeps the
search linear.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from knowledge_base.chats.personal.words import Likeness, likeness


class DetailKind(Enum):
    """The kind of personal detail that a pattern finds."""

    EMAIL = auto()
    PHONE = auto()
    IDENTITY = auto()  # a NIM, NIK or the like, known by its label
    NUMBER = auto()  # a bank account, or any other long number
    SECRET = auto()  # a password, PIN or one-time code
    HARMLESS = auto()  # a date, time or fee, matched only so that no other shape takes a bite out of it


@dataclass(frozen=True)
class Detail:
    """One personal detail, and its place in the text."""

    start: int
    end: int
    kind: DetailKind


@dataclass(frozen=True)
class _Shape:
    kind: DetailKind
    value: str
    label: str = ""  # must stand before the value, and is not hidden


ME = r"saya|sy|sya|aku|aq|ak|ku|gw|gue|gua|ane|ana|kulo|abdi"
BANK = r"rekening|rek|norek|bank|bca|bni|bri|bsi|btn|bjb|mandiri|cimb|permata|muamalat"
_OWN_NUMBER = r"""
    nim|npm|nrp|nirm|nisn?|nik|nip|nidn|ktp|kk|stambuk|bp|student\ (?:id|number)
  | (?:nomor|nomer|nmr|no|id)\.?\ ?(?:(?:induk|pokok)(?:\ mahasiswa|\ mhs|\ siswa|\ kependudukan)?|mahasiswa|mhs)
"""
_OTHER_NUMBER = r"""
    npwp|bpjs|paspor|va|virtual\ account
  | (?:nomor|nomer|nmr|no|id)\.?\ ?(?:pendaftar(?:an)?|daftar|peserta|registrasi|ujian|tes|kip|bpjs|ktm|ijazah)
"""
_CONTACT = r"wa|whatsapp|hp|nohp|nope|telp|tlp|telepon|telpon|kontak|hubungi|nomor|nomer|nmr|no"
_NETWORK = r"ig|instagram|tele(?:gram)?|line|twitter|tiktok|akun"
_SECRET = r"""
    pass?w(?:or)?d|pass|pw|pwd|(?:kata\ )?sandi|pin|(?:kode\ )?otp|token|kode\ (?:verifikasi|akses|aktivasi)|username
"""
_FILLER = rf"""{ME}|nya|kamu|anda|anak|adalah|yaitu|is|itu|ini|tuh|kak|min|yang|yg|no|nomor|lama|baru|sementara|jadi
  | akun|atm|e-?mail|portal|siakad|sso|{BANK}"""
_END_OF_LABEL = rf"(?:nya|ku|mu)?(?:[\s:=.,#(\"'*-]|\b(?:{_FILLER})\b){{0,12}}"
# These labels only say who is writing. "Password" or "nomor pendaftaran" may also be what the question is about.
LABEL = rf"\b(?:{_OWN_NUMBER}|{_CONTACT}|e-?mail){_END_OF_LABEL}"

_START = r"(?<![\w.])"
_END = r"(?![.]?\d)"
_NOT_A_YEAR = r"(?!(?:19|20)\d\d(?:[/-]20\d\d)?(?![./\ -]?\w{0,9}\d))"
_DAY, _MONTH = r"(?:[012]?\d|3[01])", r"(?:0?[1-9]|1[012])"
_CLOCK = r"[012]?\d[.:][0-5]\d"
_BARE_CLOCK = r"[012]\d(?:00|15|30|45)"
_NEXT_DIGIT = r"(?:[\ ./_()-]{0,3}\d)"
_INDONESIA = r"(?<!\d)(?:\(?(?:\+\ ?)?62\)?[\ .-]{0,3}\(?0?|\(?0\ ?|\bo)"
_MAILBOX = r"(?<![\w.+-])[\w.+-]++"
_AT = r"(?:\ ?@\ ?|\ ?[\[(]at[\])]\ ?|\ at\ )"
_DOT = r"(?:\ ?\.\ ?|\ ?[\[(]?(?:dot|titik)[\])]?\ ?)"

_SHAPES = (
    # sari@example.org, sari@gmail, sari @ example.org, sari at gmail dot com
    _Shape(DetailKind.EMAIL, rf"{_MAILBOX}(?:@|\ ?[\[(]at[\])]\ ?)[\w-]++(?:\.[\w-]+)+"),
    _Shape(DetailKind.EMAIL, rf"{_MAILBOX}{_AT}(?:[\w-]{{1,30}}{_DOT}){{1,4}}(?:com|id|org|net|edu)\b"),
    _Shape(DetailKind.EMAIL, rf"{_MAILBOX}{_AT}(?:gmail|yahoo|outlook)\b(?:[\ ,]com\b)?"),
    _Shape(DetailKind.EMAIL, rf"{_MAILBOX}(?<=\d)\ (?:gmail|yahoo|outlook)\.com\b"),
    # ig saya @sari.w
    _Shape(DetailKind.EMAIL, r"@\w(?:\.?\w){1,30}", label=rf"\b(?:{_NETWORK})(?:ku|\ (?:{ME}))[:\ ]{{1,3}}"),
    # password saya Contoh1234!, OTP 123 456, sandi: kucingku. "Password saya salah" has no digit or symbol.
    _Shape(
        DetailKind.SECRET,
        r"(?!202\d\b|[a-z]{1,9}365\b|\d\d?-?[a-z]+\b)(?:\d{3}[\ -]\d{3}\b|(?=\S{0,40}[\d@#$%&_])\S{3,64}[^\s,.?])",
        label=rf"\b(?:{_SECRET}){_END_OF_LABEL}(?<![a-z])",
    ),
    _Shape(
        DetailKind.SECRET,
        r"[^\s,?]{3,64}[^\s,.?](?=[,.]?\ {0,3}(?:\n|$)|,)",
        label=rf"\b(?:{_SECRET})(?:nya|ku|mu|\ (?:{ME}))?(?:\ ?[:=]\ ?|\ adalah\ |\ yaitu\ )",
    ),
    _Shape(
        DetailKind.SECRET, r"[^\s\"']{4,64}(?=[\"'])", label=rf"\b(?:{_SECRET})(?:nya|ku|\ (?:{ME}))[:\ ]{{1,3}}[\"']"
    ),
    # nim gw 2110511, NIM D 121 19 1045, nim 2 1 1 0 5 1 1
    _Shape(
        DetailKind.IDENTITY,
        _NOT_A_YEAR
        + r"(?:[a-z]\ |[a-z]{0,3}-?)\d(?:(?:\ \d\b){5,20}|(?:[a-z./-]{0,4}\d|[a-z]?\ \d(?=\d)){4,30}[a-z]?)",
        label=rf"\b(?:{_OWN_NUMBER}|{_OTHER_NUMBER}){_END_OF_LABEL}",
    ),
    # Rp12.500.000, 12.500.000, 12345678 rupiah, and round sums such as 12500000
    _Shape(DetailKind.HARMLESS, rf"{_START}(?:rp|idr)\.?\ ?(?:\d{{1,3}}(?:[.,\ ]\d{{3}}){{1,4}}|[1-9]\d{{0,9}})(?!\d)"),
    _Shape(DetailKind.HARMLESS, rf"{_START}[1-9]\d{{0,2}}(?:[.,]\d{{3}}){{0,3}}[.,]000{_END}"),
    _Shape(DetailKind.HARMLESS, rf"{_START}[1-9]\d{{0,9}}(?=\ ?rupiah|,-|,00\b)"),
    _Shape(DetailKind.HARMLESS, rf"{_START}[1-9](?:\d{{3}}0000|\d{{2,3}}00000)\b"),
    # 02-08-27, 02 08 2027, 2027-08-02, tgl 02082027, 2026/2027
    _Shape(DetailKind.HARMLESS, rf"{_START}{_DAY}(?:[-/.]{_MONTH}[-/.](?:19|20)?|\ {_MONTH}\ (?:19|20))\d\d{_END}"),
    _Shape(DetailKind.HARMLESS, rf"{_START}20\d\d[-/.]{_MONTH}[-/.][0-3]\d{_END}"),
    _Shape(DetailKind.HARMLESS, rf"[0-3]\d[01]\d20\d\d{_END}", label=r"\b(?:tgl|tanggal)[.:\ ]{0,3}"),
    _Shape(DetailKind.HARMLESS, rf"{_START}20\d\d(?:[-/\ ]20\d\d){{1,20}}{_END}"),
    # 08.00-16.00, 0800-1600
    _Shape(DetailKind.HARMLESS, rf"{_START}{_CLOCK}(?:\ ?-\ ?{_CLOCK})?(?![.-]?\d)"),
    _Shape(DetailKind.HARMLESS, rf"{_START}(?:{_BARE_CLOCK}[\ -]{{1,3}}{_BARE_CLOCK}\ ?){{1,2}}(?![\ .-]?\d\d|\d)"),
    # kode matkul 21105110, ISBN 978-602-1234-56-7
    _Shape(
        DetailKind.HARMLESS, r"\w[\w.-]{0,20}", label=r"\b(?:kode\ (?:mk|matkul|mata\ kuliah|prodi)|is[bs]n)[:\ ]{1,3}"
    ),
    # rekening BNI 0123 456 789
    _Shape(DetailKind.NUMBER, r"\d(?:[\ .-]?\d){8,17}(?!\d)", label=rf"\b(?:{BANK}){_END_OF_LABEL}"),
    # 081234567890, +62 (812) 3456 7890, (021) 5550123, +60 12-345 6789, wa 812 3456 7890
    _Shape(DetailKind.PHONE, rf"{_INDONESIA}(?:[2-9]\d{{8,11}}|[2-9]{_NEXT_DIGIT}{{7,11}})(?!\d)"),
    _Shape(DetailKind.PHONE, rf"(?<!\d)\+[1-9]{_NEXT_DIGIT}{{7,13}}(?!\d)"),
    _Shape(DetailKind.PHONE, rf"8{_NEXT_DIGIT}{{8,11}}(?!\d)", label=rf"\b(?:{_CONTACT}){_END_OF_LABEL}"),
    _Shape(DetailKind.PHONE, rf"{_START}8\d\d[\ -]\d{{4}}[\ -]\d{{3,5}}(?!\d)"),
    # 10.250.500 is a fee, unless a label above has said otherwise
    _Shape(DetailKind.HARMLESS, rf"(?<![\w.,])[1-9]\d{{0,2}}(?:[.,]\d{{3}}){{1,2}}{_END}"),
    # The sixteen digits of a NIK or a bank card, however they are spaced: 3273 01 230499 0001
    _Shape(DetailKind.NUMBER, r"(?<!\d)(?!20)[1-9]\d(?:[\ ./-]?\d){14}(?<=\d{4})(?!\d)"),
    _Shape(DetailKind.NUMBER, rf"{_START}(?!19|20)\d{{4}}\ \d{{4}}\ \d{{2,4}}(?!\d)"),  # an account: 9012 3344 5566
    # Student numbers with no label: 19/439812/TK/48542, 10119001, D1A020123, A11.2020.12345
    _Shape(DetailKind.NUMBER, r"(?<![a-z\d])[a-z]{0,2}\d\d/\d{5,}(?:/\w+)*"),
    _Shape(DetailKind.NUMBER, r"(?:\b[a-z](?:\d\d?[a-z])?)?(?<!\d)\d{8,}|\b[a-z]\d[a-z]?\d{6,}"),
    _Shape(DetailKind.NUMBER, r"(?<![a-z\d.,])\d{7}(?<!00)(?!\d)"),  # a sum of seven digits ends in 00
    _Shape(DetailKind.NUMBER, rf"{_START}[a-z]?(?=(?:[.-]?\d){{8}})\d++(?:[.-]\d+){{2,}}"),
)
_ANY_SHAPE = re.compile(
    "|".join(f"{shape.label}(?P<shape{number}>{shape.value})" for number, shape in enumerate(_SHAPES)),
    re.IGNORECASE | re.VERBOSE,
)
_KIND_OF_GROUP = {f"shape{number}": shape.kind for number, shape in enumerate(_SHAPES)}
_WORTH_SEARCHING = re.compile(rf"[\d@]|\bat\b|\b(?:{_SECRET})", re.IGNORECASE | re.VERBOSE)
_DASH = re.compile("[\u2010-\u2015\u2212\u00b7\u2022]")
_WORD_BEFORE_A_DOMAIN = re.compile(r"([a-z-]+) (?:@(?! )|at )", re.IGNORECASE)


def find_details(text: str) -> Iterator[Detail]:
    """Yields the personal numbers, addresses and passwords in a text, from left to right."""
    if not _WORTH_SEARCHING.search(text):
        return
    for found in _ANY_SHAPE.finditer(_DASH.sub("-", text)):
        group = str(found.lastgroup)
        kind = _KIND_OF_GROUP[group]
        if kind is not DetailKind.HARMLESS and not (kind is DetailKind.EMAIL and _is_only_a_domain(found[group])):
            yield Detail(*found.span(group), kind)


def _is_only_a_domain(address: str) -> bool:
    """Tells "pakai @gmail.com", which is about a domain, from the address "budi @gmail.com"."""
    found = _WORD_BEFORE_A_DOMAIN.match(address)
    return found is not None and likeness(found[1]) < Likeness.POSSIBLE
