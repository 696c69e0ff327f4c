"""Finds a student's name: where they introduce themselves or sign, and wherever a name that is already known stands.

Other people's names, as in "Pak Budi ada di ruangan?", are left alone, because the question turns on them.
"""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass

from knowledge_base.chats.personal.numbers import ME
from knowledge_base.chats.personal.words import Likeness, is_listed_name, likeness

Span = tuple[int, int]

MOST_WORDS = 5  # in a name
WORD = re.compile(r"(?<![^\W_])(?<![@\[])[^\W\d_]{1,24}(?:['\u2019-][^\W\d_]{1,24})?(?![^\W_]|\])")
_GAP = re.compile(r" {1,2}|(?<=\b\w)\. ?|(?<=\b(?i:muh|moh))\. ?|(?<=\b(?i:br|dg))\. ?")  # as in "M. Rizky"
_PARTICLES = frozenset({"al", "bin", "binti", "br", "dg", "la", "ni"})  # like initials, they prove nothing

_PAUSE = r"(?:^|[\n,.;:!?()|/~\u2013\u2014]|\ -)[\ *_-]{0,4}"
_GREETED = r"\b(?:halo|hai|pagi|siang|sore|malam|permisi|\w{0,9}laikum|kak|min|pak|bu)\ "
_THANKED = (
    r"\b(?:terima\ ?kasih|makasih|mksh|trims|tks|thx|thanks|salam|wassalam|regards)(?:\ (?:banyak|ya|kak|min)){0,2}"
)
_WHOSE = rf"lengkap|panjang|mahasiswa|mhs|peserta|anak|ayah|ibu|{ME}"
_NAME_LABEL = rf"\bnama(?:ku|nya|\ (?:{_WHOSE})(?:ku|nya)?\b){{0,3}}"
_STUDENT_NUMBER = r"(?:(?:dengan\ )?(?:nim|npm|nrp|nik)\b|\[nomor\])"
_STUDENT = rf"""(?:
    {_STUDENT_NUMBER}|(?:mahasisw[ai]|mhs|maba|alumni|calon|selaku|orang\ ?tua|wali|prodi|jurusan|fakultas)\b
  | (?:dari|dr)\ (?:prodi|program|jurusan|fakultas|sm[ak]|[sd][1-4])
)"""
_BEFORE_DETAILS = r"[\ ,(/|_-]{1,4}"
_END_OF_CLAUSE = r"\ {0,3}(?:$|[\n,.;!(/|-]|[^\w\s?]|\d[.)])"
_END_OF_NAME = rf"""(?:
    {_END_OF_CLAUSE}|\ {_STUDENT}
  | \ (?:dari|dr|angkatan|semester|mau|ingin|i[zj]in|anak|di\ ?sini|kak|min|ya|and|from|{ME})\b
)"""
# Words that only introduce a masked name. In "nama saya [nama] salah ketik" they are the subject, and do not match.
LABEL = rf"""(?:
    {_NAME_LABEL}(?:\ adalah)?|\bmy\ name\ is|\bi(?:\ a|')m|\b(?:hormat\ )?(?:{ME})|\bbernama|\batas\ nama|\ba[./]n\.?
)[\s:=,]{{1,4}}(?=\[nama\]{_END_OF_NAME})"""


@dataclass(frozen=True)
class _Frame:
    """Words between which a name may stand. The less they say, the more the name must look like one."""

    before: re.Pattern[str]
    after: re.Pattern[str]
    least: Likeness
    needs_capital: bool  # unless the name is a listed one


def _frame(before: str, after: str, least: Likeness, *, needs_capital: bool = False) -> _Frame:
    flags = re.IGNORECASE | re.VERBOSE
    return _Frame(re.compile(before, flags), re.compile(after, flags), least, needs_capital)


_NAMED = rf"""(?:
    {_NAME_LABEL}(?:\ adalah|\ itu)?|\b(?:perkenalkan|kenalin)(?:,?\ (?:{ME}))?|\bmy\ name\ is|\bbernama|\batas\ nama
  | \ba[./]n\b\.?|\ban\.|\b(?:tua|ortu|wali|ayah|ibu)(?:\ dari|nya)
  | \bpanggil\ (?:saja|aja|{ME})|\bhormat\ (?:saya|kami)|\bttd\b\.?
)[\s:=,*-]{{1,4}}"""
_I_AM = rf"\b(?:{ME}|i\ am|i'm)(?:\ adalah|\ ini|,)?\ (?:(?:bapak|bpk|pak|ibu|bu|hj)\.?\ )?"
_THIS_IS = rf"(?:{_PAUSE}|{_GREETED})(?:ini\ dengan|ini|dengan|dgn|this\ is)\ "
_FRAMES = (
    # Nama: Cahaya Bulan
    _frame(rf"{_PAUSE}{_NAME_LABEL}[\ \t*]{{0,12}}[:=][\s*]{{0,4}}", _END_OF_NAME, Likeness.ORDINARY),
    _frame(r"\bbernama\ |\batas\ nama\ ", "", Likeness.POSSIBLE),
    # perkenalkan saya elang samudra dari ...
    _frame(rf"\bperkenalkan,?\ (?:nama\ )?(?:{ME})\ ", _END_OF_NAME, Likeness.ORDINARY),
    # nama saya zefanya, ... / a.n. Zefanya sudah bayar / nama saya Elang, ...
    _frame(_NAMED, _END_OF_NAME, Likeness.POSSIBLE),
    _frame(_NAMED, "", Likeness.POSSIBLE, needs_capital=True),
    _frame(rf"\bnama\ (?:{ME})\ ", _END_OF_NAME, Likeness.ORDINARY, needs_capital=True),
    # saya budi ... / saya zefanya mahasiswa ... / pagi, saya Zefanya, ...
    _frame(rf"{_NAMED}|{_I_AM}|{_THIS_IS}", "", Likeness.CERTAIN),
    _frame(_I_AM, rf"{_BEFORE_DETAILS}{_STUDENT}|,?\ (?:mau|ingin|i[zj]in)\ \w{{0,3}}[tn]anya", Likeness.POSSIBLE),
    _frame(rf"(?:{_PAUSE}|{_GREETED}){_I_AM}|{_THIS_IS}", _END_OF_NAME, Likeness.POSSIBLE, needs_capital=True),
    # Zefanya (NIM ...) / 10119001 - Zefanya
    _frame(_PAUSE, _BEFORE_DETAILS + _STUDENT_NUMBER, Likeness.POSSIBLE, needs_capital=True),
    _frame(rf"\[nomor\]{_BEFORE_DETAILS}", _END_OF_CLAUSE, Likeness.POSSIBLE, needs_capital=True),
    # A signature, or a name that is a clause of its own: ... makasih, budi santoso / ... terima kasih. Zefanya
    _frame(rf"{_PAUSE}(?:dari\ )?|{_THANKED}\ |\[nomor\]\ (?:an\ )?", _END_OF_NAME, Likeness.CERTAIN),
    _frame(
        rf"{_THANKED}[\s,.!~-]{{1,5}}|[?\n]\s{{0,3}}[~\u2013\u2014-]\ ?",
        rf"\W{{0,9}}$|{_BEFORE_DETAILS}{_STUDENT}",
        Likeness.POSSIBLE,
        needs_capital=True,
    ),
)
_ADDRESSED = re.compile(
    rf"(?:{_PAUSE}|{_GREETED}|{_THANKED}\ |\b(?:mbak|mas|dek|sdri?|saudar[ai]|baik|ya|{ME})\ )\Z",
    re.IGNORECASE | re.VERBOSE,
)
_NAME_ENDS = re.compile(_END_OF_NAME, re.IGNORECASE | re.VERBOSE)
_HANDLE = re.compile(r"@(\w+)")


def introduced_names(text: str, known: str = "") -> Iterator[Span]:
    """Yields where a student gives their name, in a text whose numbers are already masked. Spans may overlap."""
    parts = _parts_of(known)
    for frame in _FRAMES:
        for before in frame.before.finditer(text):
            words = _name_words(text, before.end(), parts, any_word=frame.least is Likeness.ORDINARY)
            while words and not frame.after.match(text, words[-1].end()):
                words.pop()
            if words and _is_convincing([word[0] for word in words], frame, parts):
                yield words[0].start(), words[-1].end()


def known_names(text: str, known: str) -> Iterator[Span]:
    """Yields where the words of a known name stand, such as "Siti Aminah (@sitia)".

    A word with an everyday meaning counts only beside another word of the name, or where someone is being addressed.
    """
    for handle in _HANDLE.findall(known):
        at = "@?" if likeness(handle) >= Likeness.POSSIBLE and not is_listed_name(handle) else "@"
        yield from (found.span() for found in re.finditer(rf"(?i)(?<!\w){at}{handle}\b", text))
    parts = _parts_of(known)
    runs: list[list[re.Match[str]]] = []
    for word in WORD.finditer(text) if parts else ():
        if word[0].lower() in parts:
            if runs and _GAP.fullmatch(text, runs[-1][-1].end(), word.start()):
                runs[-1].append(word)
            else:
                runs.append([word])
    for run in runs:
        start, end = run[0].start(), run[-1].end()
        is_set_apart = _ADDRESSED.search(text, max(start - 30, 0), start) and _NAME_ENDS.match(text, end)
        if any(_is_only_a_name(word[0]) or (is_listed_name(word[0]) and (run[1:] or is_set_apart)) for word in run):
            yield start, end


def _parts_of(name: str) -> Set[str]:
    return {word.lower() for word in WORD.findall(name) if likeness(word) is not Likeness.NEVER}


def _is_only_a_name(word: str) -> bool:
    return likeness(word) is (Likeness.CERTAIN if is_listed_name(word) else Likeness.POSSIBLE)


def _name_words(text: str, start: int, known: Set[str], *, any_word: bool) -> list[re.Match[str]]:
    """Reads the words from `start` on that could form one name. An everyday word needs a capital, unless `any_word`."""
    words: list[re.Match[str]] = []
    while len(words) < MOST_WORDS and (word := WORD.match(text, start)):
        is_initial = len(word[0]) == 1 or word[0].lower() in _PARTICLES
        least = Likeness.ORDINARY if any_word or word[0][0].isupper() or word[0].lower() in known else Likeness.POSSIBLE
        if not is_initial and likeness(word[0]) < least:
            break
        words.append(word)
        if not (gap := _GAP.match(text, word.end())):
            break
        start = gap.end()
    return words


def _is_convincing(words: list[str], frame: _Frame, known: Set[str]) -> bool:
    """Whether the words look enough like a name for their frame. Two that are both on the list of names always do."""
    words = [word for word in words if len(word) > 1 and word.lower() not in _PARTICLES]
    if not words:
        return False
    is_capitalised = words[0].istitle() or (words[0].isupper() and len(words) > 1)  # one word may be an acronym
    if frame.needs_capital and not (is_capitalised or is_listed_name(words[0])):
        return False
    if sum(map(is_listed_name, words)) > 1:
        return True
    # In "Gedung Santoso" the later words prove nothing, unless the frame itself announces a name.
    telling = words if likeness(words[0]) >= Likeness.POSSIBLE or frame.least < Likeness.CERTAIN else words[:1]
    return any(max(likeness(word), Likeness.POSSIBLE * (word.lower() in known)) >= frame.least for word in telling)
