"""The student's side of a ticket. A student has at most one open."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import takewhile

from bot.answering.reply import Outcome
from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.notices import Notices
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.chats.masking import mask
from knowledge_base.markup import Span, parse, shorten
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Note, Ticket
from nlu.text.analyser import standardise
from nlu.text.courtesy import split_courtesy

# A group takes twenty messages a minute, so one student's stream of follow-ups could keep other tickets out of it.
_SHOWN_AT_MOST, _SHOWN_WITHIN = 10, timedelta(minutes=10)

# The patterns read standard words.
_STAFF = r"(?:petugas|staf+|cs|operator|manusia|customer\ service|human)(?:nya)?"
_ASK = r"(?:tanya|bertanya|tanyakan|butuh|perlu|bantuan|dibantu|dijawab)"
_TALK = r"""(?:
    (?:ber)?bicara|(?:ng)?omong|(?:ng|meng)?obrol|chat|talk|speak|panggil(?:kan|in)?
  | (?:di|meng)?hubung(?:kan|i|in)?|(?:di)?sambung(?:kan|in)?
)"""
_WITH = r"(?:saya|aku|langsung|dengan|sama|ke|kepada|oleh|to|a|an|the)"
_ASKING_FOR_STAFF = re.compile(
    rf"""(?:(?:saya|aku|mau|ingin|pengen|bisa|bisakah|boleh|tolong|mohon|minta|coba|langsung|tidak|saja)\ )*
    (?: (?P<verb>{_ASK}\ )*(?:{_WITH}\ )*{_STAFF}
      | (?P<talk>{_TALK}|{_ASK}(?=\ langsung))\ (?:{_WITH}\ )*(?:{_STAFF}|(?:admin|orang)(?:nya)?|min)
    )
    (?:\ (?:langsung|asli|saja|aja|dong|ya|deh|kak|min|bisa|boleh|tidak|sekarang|please))*""",
    re.VERBOSE,
)
_AFTER_REQUEST = re.compile(r"(?i)[,.:;?!\n]+|\s(?=(?:soal|tentang|mengenai)\s)")


@dataclass(frozen=True)
class Words:
    """What someone puts in a ticket."""

    text: str = ""
    file_kind: str | None = None
    file_id: str | None = None

    def __bool__(self) -> bool:
        return bool(self.text or self.file_id)


@dataclass(frozen=True)
class Asker:
    pseudonym: str
    address: str
    name: str


def question_for_staff(message: str) -> str | None:
    """For a message that asks for a person, the question that follows the request, if any. Otherwise None."""
    for text in (message, split_courtesy(message)[0]):
        request, *rest = _AFTER_REQUEST.split(text, maxsplit=1)
        if len(request) < 100 and (found := _ASKING_FOR_STAFF.fullmatch(" ".join(standardise(request)))):
            question = "".join(rest).strip() if split_courtesy("".join(rest))[0] else ""
            if found["verb"] or found["talk"] or not question:  # in "Petugas, kapan libur?" it is a form of address
                return question
    return None


def ticket_link(bot: str) -> str:
    """Opens a private chat with the bot of that username, and a ticket in it."""
    return f"https://t.me/{bot}?start=petugas"


def ask_staff(transaction: Transaction, asker: Asker, words: Words, exchange: Exchange | None = None) -> None:
    """Opens a ticket, or adds to the open one, and tells the student where it stands."""
    ticket = threads.open_ticket_of(transaction, asker.pseudonym)
    if ticket is None:
        _open(transaction, asker, words, exchange)
    elif words and not _repeats(threads.notes_of(transaction, ticket.id), words):
        follow_up(transaction, ticket, words)
    else:
        notices = Notices.within(transaction)
        standing = f"{notices.texts.ticket_exists} {notices.expectation(ticket)}\n\n{notices.texts.ticket_how}"
        notices.tell_student(ticket, parse(standing))


def follow_up(
    transaction: Transaction, ticket: Ticket, words: Words, *, waits: bool = True, quiet: bool = False
) -> None:
    """`waits` is false for a mere "thanks", which staff should see and need not answer."""
    notices = Notices.within(transaction)
    if waits and ticket.due is None:
        due = notices.office.reply_due(now())
        ticket = threads.save_ticket(transaction, replace(ticket, due=due, remind=due))
    notes = threads.notes_of(transaction, ticket.id)
    unanswered = takewhile(lambda note: not note.from_staff and now() - note.at < _SHOWN_WITHIN, reversed(notes))
    streak, note = len(list(unanswered)), _note(transaction, ticket, words)
    if streak < _SHOWN_AT_MOST:
        notices.show_staff(ticket, staff_texts.FOLLOW_UP, [note], first=waits)
    elif streak == _SHOWN_AT_MOST:
        notices.tell_staff(staff_texts.MANY_FOLLOW_UPS.format(number=ticket.id), ticket)
    if not quiet:
        notices.tell_student(ticket, parse(f"{notices.texts.ticket_added} {notices.expectation(ticket)}"))


def _open(transaction: Transaction, asker: Asker, words: Words, exchange: Exchange | None) -> None:
    notices = Notices.within(transaction)
    texts, due = notices.texts, notices.office.reply_due(now())
    ticket = Ticket(
        student=asker.pseudonym,
        address=asker.address,
        name=asker.name,
        exchange=exchange.id if exchange else None,
        opened=now(),
        due=due,
        remind=due,
    )
    ticket = replace(ticket, id=threads.add_ticket(transaction, ticket))
    notes = [_note(transaction, ticket, words)] if words else []
    aside = ""
    if exchange and exchange.outcome in (Outcome.ANSWER, Outcome.ARTICLE):
        aside = staff_texts.BOT_SAID.format(reply=shorten(exchange.reply, 200))
    notices.show_staff(ticket, staff_texts.NEW, notes, aside=aside, first=True)
    if words:
        quoted = Span(f"\n“{shorten(words.text, 200) or staff_texts.FILE}”\n\n")
        spans = [*parse(texts.ticket_opened), quoted, *parse(f"{notices.expectation(ticket)}\n\n{texts.ticket_how}")]
    else:
        spans = [*parse(f"{texts.ticket_blank}\n\n{notices.expectation(ticket)}")]
    notices.tell_student(ticket, spans)


def _note(transaction: Transaction, ticket: Ticket, words: Words) -> Note:
    return threads.add_note(transaction, Note(ticket=ticket.id, at=now(), **vars(words)))


def _repeats(notes: list[Note], words: Words) -> bool:
    """A button tapped twice. Its question may come from the log, where it is masked."""
    return any(words.text in (note.text, mask(note.text)) and words.file_id in (None, note.file_id) for note in notes)
