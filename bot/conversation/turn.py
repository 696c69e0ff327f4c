"""One turn of a conversation, for every channel: an event comes in, and messages go out.

A turn has two steps. `prepare_turn` does the slow thinking and writes nothing. `commit` is quick, and writes the log
rows and ticket changes in one transaction. A channel with an inbox takes the steps itself, so that its own rows join
that transaction.
"""

from dataclasses import dataclass, field, replace
from datetime import timedelta

from bot.answering.cascade import Cascade
from bot.answering.harms import harms_of
from bot.answering.live_base import LiveBase
from bot.answering.reply import Reply
from bot.conversation import commands, staff, taps
from bot.conversation.announcing import Announcer
from bot.conversation.confidential import withhold_lead_up
from bot.conversation.context import read, state_of
from bot.conversation.edits import note_text
from bot.conversation.events import Conversation, Event, Tapped, Written
from bot.conversation.exchanges import Student, recall
from bot.conversation.rejections import next_best
from bot.conversation.responding import respond
from bot.conversation.speaker import Response, Speaker
from bot.conversation.staff import StaffTurn
from bot.conversation.staff_announcing import AnnouncingTurn, is_about_announcements
from bot.conversation.writing import forward_report, log_harms, on_message
from bot.office.clock import now
from bot.tickets.student_side import Content
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.chats.masking import mask
from knowledge_base.chats.originals import key_of
from knowledge_base.delivery import floods
from knowledge_base.delivery.floods import Flow
from knowledge_base.delivery.messages import Verb
from knowledge_base.storage.database import Transaction
from nlu.care.needs import Need, harms_in
from nlu.dialogue.utterance import Utterance

_EDITABLE_FOR = timedelta(days=2)  # shorter than the time for which the inbox remembers what it has seen


def take_turn(live_base: LiveBase, conversation: Conversation, event: Event) -> Response:
    """Gives what to send for an event, having committed its log rows and ticket changes."""
    turn = prepare_turn(live_base, conversation, event)
    with live_base.database.write() as transaction:
        return turn.commit(transaction) if turn else Response()


def prepare_turn(live_base: LiveBase, conversation: Conversation, event: Event) -> "Turn | None":
    """Reads an event and finds its answer. Gives None for one that calls for nothing."""
    if isinstance(event, Written) and event.first_written and event.command not in (None, "petugas"):
        return None  # an edit runs no command again, though it may correct a question for staff
    if staff.is_from_staff(live_base.database, conversation, event):
        return (AnnouncingTurn if is_about_announcements(event) else StaffTurn).prepare(live_base, conversation, event)
    if isinstance(event, Written) and not (conversation.is_private or _is_for_the_bot(event)):
        return None
    cascade, student = live_base.cascade, Student.of(conversation, live_base.secret)
    with live_base.database.read() as transaction:
        limit = conversation.flood_limit
        # Counted by when it was written, so that a backlog after an outage is no flood.
        flow = floods.with_one_more(transaction, student.pseudonym, event.at, limit=limit) if limit else None
        recent, announcer = recall(transaction, student), Announcer.read(live_base, transaction)
    if isinstance(event, Written) and event.command == "petugas" and not conversation.reaches_staff:
        # With no way to staff, it is put to the base, which may have an entry on whom to contact.
        event = replace(event, command=None, content=Content(f"tanya petugas: {event.content.text}"))
    message = read(event.content.text if isinstance(event, Written) else "")
    turn = StudentTurn(cascade, announcer, live_base.secret, conversation, student, event, message, flow)
    is_question = isinstance(event, Written) and not (event.command or turn.is_past_limit)
    history = recent if conversation.continues else None
    reply = respond(cascade, message, history) if is_question else _after_a_vote(cascade, event, recent)
    reply = announcer.added_to(reply, history or ()) if reply else None
    harms = harms_of(reply.evidence()) if reply else harms_in(message, cascade.care_encoder)
    is_confidential = bool(harms) or any(one.is_confidential for one in recent)
    return replace(turn, reply=reply, harms=harms, is_confidential=is_confidential)


def _after_a_vote(cascade: Cascade, event: Event, recent: list[Exchange]) -> Reply | None:
    """Finds the next best for a tap that turns a reply down. One from before this conversation has none."""
    if isinstance(event, Tapped) and event.tap and event.tap.verb in (Verb.UNHELPFUL, Verb.NONE_FIT):
        return next_best(cascade, state_of(cascade, [one for one in recent if one.id <= event.tap.number]))
    return None


def _is_for_the_bot(event: Written) -> bool:
    """Whether a message in a group names the bot, replies to it or gives one of its own commands."""
    if event.command:
        return event.names_bot or event.command in commands.COMMANDS
    return bool(event.names_bot or event.ticket or (event.replies_to_bot and event.content.text))


@dataclass(frozen=True)
class StudentTurn:
    """A student's event that has been read and answered, and not yet acted on."""

    cascade: Cascade
    announcer: Announcer
    secret: bytes = field(repr=False)
    conversation: Conversation
    student: Student
    event: Event
    message: Utterance  # empty for a tap
    flow: Flow | None  # None where the channel has no limit
    reply: Reply | None = None  # to a question, or to a tap that turns a reply down
    harms: frozenset[Need] = frozenset()  # that the message tells of
    is_confidential: bool = False

    @property
    def is_past_limit(self) -> bool:
        return bool(self.flow and self.flow.messages > (self.conversation.flood_limit or 0))

    def commit(self, transaction: Transaction) -> Response:
        """Acts on the event. Whatever else happens, someone in danger is first told where to get help."""
        if isinstance(self.event, Written) and not self._is_new(transaction, self.event):
            return Response()
        speaker = self._speaker(transaction)
        tells_of_help = bool(self.harms)
        if self.harms:
            withhold_lead_up(transaction, self.student, speaker.key)
        if self.flow and self.is_past_limit:
            tells_of_help = self._past_limit(speaker, self.flow)
        else:
            self._act(speaker)
            if self.flow:
                floods.keep(transaction, self.flow)
        if tells_of_help:
            speaker.response.open_with_help(self.cascade, self.harms)
        if self.reply and self.reply.wants_staff:
            speaker.response.reply = replace(speaker.response.reply, wants_staff=True)
        return speaker.response

    def _act(self, speaker: Speaker) -> None:
        if isinstance(self.event, Tapped):
            speaker.response.toast = taps.on_tap(speaker, self.event, self.reply)
        elif self.harms and self.event.command == "petugas" and self.conversation.takes_tickets:
            forward_report(speaker, self.event.content, self.harms, told=frozenset())
        elif self.reply:
            on_message(speaker, self.event, self.message, self.reply)
        else:
            commands.on_command(speaker, self.event)
            if self.harms:
                log_harms(speaker, self.harms)

    def _past_limit(self, speaker: Speaker, flow: Flow) -> bool:
        """Skips the event with one notice, but for each harm and each step of erasing, which pass once in a window.

        Returns whether to tell of help.
        """
        kinds: set[str] = set(self.harms)
        match self.event:
            case Written(command="hapus"):
                kinds.add("asking to erase")
            case Tapped(tap=tap) if tap and tap.verb is Verb.ERASE:
                kinds.add("erasing")
        kinds -= set(flow.let_through)
        if acts := bool(kinds - self.harms):
            self._act(speaker)
        elif not flow.warned:
            speaker.say(speaker.texts.flood)
        if not acts and kinds:
            log_harms(speaker, self.harms)
        flow = replace(flow, warned=flow.warned or not acts, let_through=[*flow.let_through, *kinds])
        floods.keep(speaker.transaction, flow)
        return bool(kinds & self.harms)

    def _is_new(self, transaction: Transaction, event: Written) -> bool:
        """Whether a message has something to answer. An edit of one that is too old to be edited has not."""
        is_changed = note_text(transaction, self.secret, self.conversation.address, event)
        if not event.first_written:
            return True
        is_recent = not event.command and now() - event.first_written < _EDITABLE_FOR
        return bool(event.content) and (is_recent if is_changed is None else is_changed)

    def _speaker(self, transaction: Transaction) -> Speaker:
        """Makes the speaker for this turn.

        Its replies quote a message that the log cannot hold whole, so that a later tap brings it back for staff.
        """
        conversation, event = self.conversation, self.event
        key = key_of(self.secret, self.student.channel, conversation.user)
        speaker = Speaker(
            transaction,
            self.cascade,
            self.announcer,
            conversation,
            self.student,
            key,
            is_confidential=self.is_confidential,
        )
        speaker.response.student = self.student.pseudonym
        if isinstance(event, Tapped):
            return replace(speaker, quoting=event.quoted.id if event.quoted else None)
        text = event.content.text
        is_masked = conversation.has_outbox and mask(text, name=conversation.name) != text
        is_masked |= self.is_confidential and conversation.takes_tickets
        quotes = is_masked or event.content.file_id or event.first_written or not conversation.is_private
        return replace(speaker, original=text if is_masked else "", quoting=event.id if quotes else None)


Turn = StudentTurn | StaffTurn | AnnouncingTurn
