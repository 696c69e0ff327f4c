"""What staff can do in their group. The router has made sure that it is the linked one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.answering.wording import Wording
from bot.channels.telegram.chat import Chat
from bot.channels.telegram.incoming import Incoming
from bot.channels.telegram.taps import Tap, Verb, digest
from bot.office import pause, staff_texts
from bot.tickets import answering
from bot.tickets.answering import Staff
from bot.tickets.notices import Notices, heading
from knowledge_base.markup import Span, shorten
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Ticket

COMMANDS = ("tiket", "ambil", "lepas", "tutup", "jeda", "lanjut", "start", "bantuan", "help")
LIKELY = 1 / 3  # an entry less probable than this is not offered as "the same" as a ticket's question
_LISTED = 30
_CLOCKS_DIFFER = timedelta(minutes=10)


@dataclass(frozen=True)
class StaffRoom:
    chat: Chat
    staff: Staff
    wording: Wording

    def on_message(self, message: Incoming, similar: Sequence[str]) -> None:
        """`similar` are the entries likely to answer the question of the ticket that it replies to."""
        if message.edited and (message.command or not message.ticket):
            return
        if message.command:
            complaint = self._command(message)
        else:
            complaint = self._reply(message, similar) if message.ticket else staff_texts.HELP
        self.chat.say([Span(complaint)], quoting=message.id)

    def on_tap(self, tap: Tap, shown: datetime) -> str:
        """Returns the toast."""
        if (ticket := self._ticket(tap.number, shown)) is None:
            return staff_texts.GONE
        transaction = self.chat.transaction
        if tap.verb is Verb.DRAFT:
            done = tap.key.isdecimal() and answering.propose_entry(transaction, ticket.id, int(tap.key), self.staff)
        elif tap.verb is Verb.PHRASING:
            entry = tap.among(self.wording.entries)
            done = entry is not None and answering.propose_phrasing(transaction, ticket.id, entry, self.staff)
        else:
            return self._act("ambil" if tap.verb is Verb.CLAIM else "tutup", ticket)
        return staff_texts.PROPOSED if done else staff_texts.NOTHING_TO_PROPOSE

    def _command(self, message: Incoming) -> str:
        number = message.words.text.lstrip("#")
        match message.command:
            case "jeda":
                pause.pause(self.chat.transaction, message.words.text, by=self.staff.name)
                return staff_texts.PAUSED.format(notice=message.words.text or self.wording.texts.paused)
            case "lanjut":
                pause.resume(self.chat.transaction)
                return staff_texts.RESUMED
            case "tiket" if not (number or message.ticket):
                return self._list()
            case "tiket" | "ambil" | "lepas" | "tutup" as command:
                if number.isdecimal():
                    return self._act(command, self._ticket(int(number), None))
                if message.ticket and not number:
                    return self._act(command, self._ticket(message.ticket, message.ticket_shown))
                return staff_texts.WHICH.format(command=command)
        return staff_texts.HELP

    def _act(self, command: str, ticket: Ticket | None) -> str:
        """What succeeds is announced to the group by itself, so only a refusal is returned."""
        transaction = self.chat.transaction
        if ticket is None or ticket.closed:
            return staff_texts.GONE
        if command == "ambil" and ticket.owner:
            return staff_texts.TAKEN.format(name=ticket.owner_name)
        if command == "ambil":
            answering.claim(transaction, ticket.id, self.staff)
        elif command == "lepas":
            answering.release(transaction, ticket.id)
        elif command == "tutup":
            answering.close(transaction, ticket.id, self.staff)
        else:
            Notices.within(transaction).show_staff(ticket, staff_texts.OPEN, threads.notes_of(transaction, ticket.id))
        return ""

    def _reply(self, message: Incoming, similar: Sequence[str]) -> str:
        transaction, words = self.chat.transaction, message.words
        ticket = self._ticket(message.ticket or 0, message.ticket_shown)
        if ticket is None or ticket.closed:
            return staff_texts.GONE
        if message.edited:
            words = replace(words, text=staff_texts.CORRECTION.format(text=words.text))
            sent = {note.text for note in threads.notes_of(transaction, ticket.id)}
            if sent & {message.words.text, words.text}:
                return ""
        if not words:
            return staff_texts.UNSUPPORTED
        (note,) = answering.answer(transaction, [ticket.id], self.staff, words, in_group=True)
        buttons = [Tap(Verb.DRAFT, ticket.id, str(note.id)).button(staff_texts.BUTTON_DRAFT)] if words.text else []
        for entry in filter(None, map(self.wording.entries.get, similar)):
            label = staff_texts.BUTTON_PHRASING.format(title=entry.title)
            buttons.append(Tap(Verb.PHRASING, ticket.id, digest(entry.id)).button(label))
        buttons.append(Tap(Verb.CLOSE, ticket.id).button(staff_texts.BUTTON_CLOSE))
        sending = Span(staff_texts.SENDING.format(name=self.staff.name))
        self.chat.say([sending], [[button] for button in buttons], quoting=message.id, heading=heading(ticket.id))
        return ""

    def _list(self) -> str:
        tickets = sorted(threads.open_tickets(self.chat.transaction), key=lambda ticket: ticket.due is None)
        if not tickets:
            return staff_texts.NONE_OPEN
        lines = [staff_texts.LIST.format(count=len(tickets), waiting=sum(bool(ticket.due) for ticket in tickets))]
        for ticket in tickets[:_LISTED]:
            state = staff_texts.WAITING if ticket.due else staff_texts.ANSWERED
            owner = f", {ticket.owner_name}" if ticket.owner_name else ""
            question = shorten(threads.question_of(self.chat.transaction, ticket.id), 60)
            lines.append(f"#{ticket.id} ({state}{owner}): {question}")
        return "\n".join(lines)

    def _ticket(self, id: int, shown: datetime | None) -> Ticket | None:
        """A message older than its ticket was about another student's, in a database since restored or replaced."""
        ticket = threads.find_ticket(self.chat.transaction, id)
        return ticket if ticket and (shown is None or shown > ticket.opened - _CLOCKS_DIFFER) else None
