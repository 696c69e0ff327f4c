"""Hides what identifies a student in a message. Years, dates and fees stay, since questions turn on them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from knowledge_base.chats.personal import names, numbers
from knowledge_base.chats.personal.numbers import Detail, DetailKind, find_details
from knowledge_base.cleaning import one_line, without_invisible

EMAIL, PHONE, NUMBER, SECRET, NAME = MARKS = ("[email]", "[telepon]", "[nomor]", "[rahasia]", "[nama]")

_MARK_OF = {
    DetailKind.EMAIL: EMAIL,
    DetailKind.PHONE: PHONE,
    DetailKind.IDENTITY: NUMBER,
    DetailKind.NUMBER: NUMBER,
    DetailKind.SECRET: SECRET,
}
_LABELLED_MARK = re.compile(
    rf"""
        (?:{names.LABEL})?{re.escape(NAME)}
      | (?:\b(?:dengan|dgn|ke|di)\ )?(?:{numbers.LABEL}){{0,2}}(?:{"|".join(map(re.escape, MARKS))})
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STRAY_PUNCTUATION = re.compile(r" ?\( ?\)|(?:^|(?<=[,.;:?!] ))[,.;/ -]+(?= |$)| (?=[,.;?!](?: |$))")
_BANK = re.compile(rf"(?i)\b(?:{numbers.BANK}|transfer)\b")
_IN_A_LINK = re.compile(r"(?:https?://|\w\.\w\w+/)\S*\Z")
_YOURS = re.compile(r"(?i)\b(?:nomor|hp|wa|telepon|e-?mail|rekening)(?:mu| kamu| anda| kakak)(?: adalah)?\W*\Z")
_PHONE_ENDING = 9  # digits, which are the same with 0 or +62 before them


@lru_cache(maxsize=32)  # a message is masked when it is read, and again when it is logged
def mask(text: str, *, name: str = "") -> str:
    """Replaces a student's numbers, addresses, passwords and name with `MARKS`.

    `name` is what the channel shows for the student, such as "Siti Aminah (@sitia)".
    """
    text = without_invisible(text)
    text = _hide_details(text, find_details(text))
    return _hide_names(text, [*names.introduced_names(text, name), *names.known_names(text, name)])


def mask_reply(reply: str, *, student_wrote: str, name: str = "") -> str:
    """Masks the student's details in a staff reply. The office's own phones, addresses, accounts and names stay.

    `student_wrote` is all that the student sent in the ticket, unmasked, and `name` is as for `mask`.
    """
    reply, written = without_invisible(reply), without_invisible(student_wrote)
    details = list(find_details(written))
    theirs, names_a_bank = _squeezed(written), bool(_BANK.search(reply))
    hidden = [one for one in find_details(reply) if not _is_the_offices(reply, one, theirs, names_a_bank=names_a_bank)]
    reply = _hide_details(reply, hidden)
    # A short number or a password was recognised by its label, which the reply may leave out.
    for value, kind in {written[one.start : one.end]: one.kind for one in details}.items():
        reply = re.sub(rf"(?i)(?<![\w\[]){re.escape(value)}(?!\w)", _MARK_OF[kind], reply)
    written = _hide_details(written, details)
    given = [written[start:end] for start, end in names.introduced_names(written, name)]
    return _hide_names(reply, names.known_names(reply, " ".join([name, *given])))


def without_personal(text: str) -> str:
    """Cuts out what `mask` hides or has hidden, along with a label such as "NIM saya" before it."""
    cut, count = _LABELLED_MARK.subn(" ", mask(text, name=""))
    if not count:
        return text
    lines = (_STRAY_PUNCTUATION.sub("", one_line(line)) for line in cut.splitlines())
    return "\n".join(one_line(line) for line in lines if line.strip())


def _is_the_offices(reply: str, detail: Detail, student_wrote: str, *, names_a_bank: bool) -> bool:
    """Whether a detail is a contact, account or link that the student did not give and is not told is theirs."""
    value, before = _squeezed(reply[detail.start : detail.end]), reply[max(detail.start - 100, 0) : detail.start]
    if (value[-_PHONE_ENDING:] if detail.kind is DetailKind.PHONE else value) in student_wrote or _YOURS.search(before):
        return False
    if detail.kind is DetailKind.NUMBER:
        return names_a_bank or bool(_IN_A_LINK.search(before))
    return detail.kind in (DetailKind.PHONE, DetailKind.EMAIL)


def _hide_details(text: str, details: Iterable[Detail]) -> str:
    return _replace(text, ((one.start, one.end, _MARK_OF[one.kind]) for one in details))


def _hide_names(text: str, spans: Iterable[names.Span]) -> str:
    return _replace(text, ((start, end, NAME) for start, end in sorted(spans)))


def _replace(text: str, marks: Iterable[tuple[int, int, str]]) -> str:
    """Puts each mark in the place of its span. The spans are in order, and those that overlap share one mark."""
    pieces, done = [], 0
    for start, end, mark in marks:
        if start >= done:
            pieces += [text[done:start], mark]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def _squeezed(text: str) -> str:
    """Keeps only letters and digits, so that a number is recognised however it is spaced."""
    return "".join(filter(str.isalnum, text.casefold()))
