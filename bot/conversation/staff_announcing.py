"""A turn in the staff group that posts, lists or ends announcements."""

import re
from dataclasses import dataclass, replace
from typing import Self

from bot.announcing.previews import Preview, draft_for, preview, publish
from bot.announcing.rushes import RushShown, open_rush
from bot.answering.live_base import LiveBase
from bot.conversation.events import Conversation, Event, Tapped, Written
from bot.conversation.speaker import Response
from bot.office import announcements, staff_texts
from bot.office.clock import now
from bot.office.end_times import end_named_in, read_end
from bot.office.hours import Office
from bot.office.texts import written_date
from bot.tickets import linking
from bot.tickets.group import is_staff_group
from knowledge_base.content.announcements import Announcement, announcements_in_force
from knowledge_base.delivery.messages import Address, Button, Message, Tap, Verb
from knowledge_base.errors import ChangeRefused
from knowledge_base.markup import Span, parse, shorten
from knowledge_base.storage.database import Transaction

COMMAND = "umumkan"
VERBS = (Verb.ANNOUNCE, Verb.END_ANNOUNCEMENT)
_USUAL_END = "3 jam"
_END_AND_TEXT = re.compile(r"(?:sampai|selama|hingga) ([^\n]{1,60}?)(?::\s|\n)\s*(.*)", re.IGNORECASE | re.DOTALL)
_PROMPT = re.compile(re.escape(staff_texts.RUSH_HEADING).replace(r"\{number\}", "([0-9]{1,9})"))


def rush_named(text: str) -> int | None:
    """Reads the number that the bot's request for an announcement starts with."""
    found = _PROMPT.match(text)
    return int(found[1]) if found else None


def is_about_announcements(event: Event) -> bool:
    """Whether an event is `/umumkan`, one of its buttons, or a reply to the bot's request for an announcement."""
    if isinstance(event, Tapped):
        return bool(event.tap and event.tap.verb in VERBS)
    return event.command == COMMAND or bool(event.rush and not event.command)


@dataclass(frozen=True)
class AnnouncingTurn:
    """Such an event, with any announcement that it holds read and tried, and not yet posted."""

    address: Address
    event: Event
    office: Office
    tried: Preview | None = None
    refusal: str = ""

    @classmethod
    def prepare(cls, live_base: LiveBase, conversation: Conversation, event: Event) -> Self:
        turn = cls(conversation.address, event, live_base.cascade.office)
        if isinstance(event, Tapped) or not event.content.text:
            return turn
        if event.first_written:
            return replace(turn, refusal=staff_texts.ANNOUNCEMENT_NOT_EDITED)
        with live_base.database.read() as transaction:
            rush = open_rush(transaction, event.rush or 0, now())
        try:
            return replace(turn, tried=preview(live_base, turn._draft(event.content.text, conversation.name, rush)))
        except ChangeRefused as refusal:
            return replace(turn, refusal=refusal.indonesian)

    def commit(self, transaction: Transaction) -> Response:
        linking.resume(transaction, self.address)
        if not is_staff_group(transaction, self.address):  # another was linked meanwhile
            return Response()
        event = self.event
        try:
            if isinstance(event, Tapped):
                return self._on_tap(transaction, event.tap) if event.tap else Response()
            said = self._on_message(transaction, event)
        except ChangeRefused as refusal:
            if isinstance(event, Tapped):
                return Response(toast=refusal.indonesian)
            said = [Message((Span(refusal.indonesian),))]
        return Response([replace(message, quoting=event.id) for message in said])

    def _draft(self, typed: str, author: str, rush: RushShown | None) -> Announcement:
        """Reads "sampai 17.00: Portal sedang gangguan", or a text alone, which may name its own end."""
        found = _END_AND_TEXT.fullmatch(typed)
        draft = announcements.with_text(draft_for(rush, author), found[2] if found else typed, self.office)
        named = read_end(found[1], self.office) if found else end_named_in(draft.text, self.office)
        return replace(draft, ends=named or read_end(_USUAL_END, self.office))

    def _on_tap(self, transaction: Transaction, tap: Tap) -> Response:
        if tap.verb is Verb.END_ANNOUNCEMENT:
            ended = announcements.end(transaction, tap.number)
            return Response(
                [Message((Span(staff_texts.ANNOUNCEMENT_ENDED.format(text=shorten(ended.text, 80))),))], toast=""
            )
        if not open_rush(transaction, tap.number, now()):
            return Response(toast=staff_texts.RUSH_OVER)
        prompt = Span(staff_texts.RUSH_PROMPT.format(usual=_USUAL_END))
        return Response([Message((prompt,), heading=staff_texts.RUSH_HEADING.format(number=tap.number))], toast="")

    def _on_message(self, transaction: Transaction, event: Written) -> list[Message]:
        if self.refusal:
            return [Message((Span(self.refusal),))]
        if not event.command and not open_rush(transaction, event.rush or 0, now()):  # a colleague may have been first
            return [Message((Span(staff_texts.RUSH_OVER),))]
        if self.tried is None:
            listed = [self._shown(one) for one in announcements_in_force(transaction, now())]
            return [*listed, Message((Span(staff_texts.ANNOUNCE_HOW.format(usual=_USUAL_END)),))]
        posted = self._shown(publish(transaction, self.tried, rush=event.rush))
        return [replace(posted, spans=(*posted.spans, Span(f"\n\n{_remarks(self.tried)}")))]

    def _shown(self, announcement: Announcement) -> Message:
        title = Span(staff_texts.ANNOUNCED.format(ends=self.office.written(announcement.ends)), bold=True)
        button = Button(staff_texts.BUTTON_END_ANNOUNCEMENT, Tap(Verb.END_ANNOUNCEMENT, announcement.id))
        return Message(
            (title, Span("\n\n"), *parse(announcements.text_to_edit(announcement, self.office))), ((button,),)
        )


def _remarks(tried: Preview) -> str:
    """Says what the admin site's preview would have shown."""
    titles = "; ".join(shorten(one.entry.title, 60) for one in tried.entries if one.is_covered)
    remarks = [
        staff_texts.ANNOUNCEMENT_OUTLIVED.format(day=written_date(tried.outlived_by)) if tried.outlived_by else "",
        staff_texts.ANNOUNCEMENT_ENTRIES.format(titles=titles) if titles else "",
        staff_texts.ANNOUNCEMENT_CORRECT,
    ]
    return "\n".join(filter(None, remarks))
