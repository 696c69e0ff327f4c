"""The things that the bot can say to a student, each with the log rows and ticket changes that go with it."""

from collections.abc import Set
from dataclasses import dataclass, field, replace
from itertools import dropwhile

from bot.answering.cascade import Cascade
from bot.answering.reply import Outcome, Reason, Reply
from bot.conversation.announcing import Announcer
from bot.conversation.events import Conversation
from bot.conversation.exchanges import Student, log_reply, recall
from bot.conversation.history import TURNS_DOWN, needed_before, questions_in, sent_by
from bot.office.pause import PAUSED, current_pause
from bot.office.texts import Texts
from bot.tickets.picking import with_unit_links
from bot.tickets.routing import category_chances, route
from bot.tickets.student_side import Asker, Content, ask_staff
from knowledge_base.chats import feedback, originals
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.content.units import read_units
from knowledge_base.delivery.messages import Button, Buttons, Message, Tap, Verb
from knowledge_base.markup import parse
from knowledge_base.storage.database import Transaction
from nlu.care.needs import Need

UNANSWERED = Reply(outcome=Outcome.UNKNOWN, reason=Reason.NO_MATCH, body=())
_NOTICES = (Reason.EMERGENCY, Reason.REFERRAL, Reason.WANTS_STAFF, Reason.PERSONAL_RECORDS)
_NO_QUESTION = Reply(outcome=Outcome.SMALLTALK, reason=Reason.COURTESY, body=())


@dataclass
class Response:
    """All that one turn says: `Message`s to draw, most of them made from the cascade's `Reply`."""

    messages: list[Message] = field(default_factory=list)
    reply: Reply = _NO_QUESTION  # the outcome and evidence behind the messages, for channels that report them
    toast: str | None = None  # a brief word on a tap; None leaves the tap unacknowledged
    student: str | None = None  # the pseudonym of whoever the messages are for

    def open_with_help(self, cascade: Cascade, harms: Set[Need]) -> None:
        """Puts where to get help for these harms first, unless one of the messages says it already."""
        if harms and not any(message.urgent for message in self.messages):
            self.reply = cascade.wording.with_notice(UNANSWERED, harms, cascade.office)
            self.messages.insert(0, Message(self.reply.body, urgent=True))


def reply_message(part: Reply, texts: Texts, exchange: int, *, staff: Buttons, votes: bool = True) -> Message:
    """Makes the message for one part of a reply, with its buttons. `staff` is the row that offers a person, if any."""
    rows: list[tuple[Button, ...]] = [
        (Button(choice.label, Tap(Verb.CHOOSE, exchange, choice.id), number=number),)
        for number, choice in enumerate(part.choices, start=1)
    ]
    for choice in part.follow_ups:
        leads_elsewhere = part.outcome is Outcome.ANSWER and choice.id != part.id  # and not to the rest of this reply
        rows.append((Button(choice.label, Tap(Verb.SHOW, key=choice.id), is_suggestion=leads_elsewhere),))
    if votes and part.choices:
        rows.append((Button(texts.button_none, Tap(Verb.NONE_FIT, exchange)),))
    if votes and part.is_answer and not part.tells_of_help and part.reason is not Reason.COURTESY:
        labels = {Verb.HELPFUL: texts.button_helpful, Verb.UNHELPFUL: texts.button_unhelpful}
        rows.append(tuple(Button(label, Tap(verb, exchange)) for verb, label in labels.items()))
    message = Message(part.body, (*rows, *staff), urgent=part.tells_of_help, attachment=part.attachment)
    return replace(message, invites_more=part.reason is Reason.UNFINISHED)


@dataclass(frozen=True)
class Speaker:
    """Builds the response to one student's event, inside one transaction."""

    transaction: Transaction
    cascade: Cascade
    announcer: Announcer
    conversation: Conversation
    student: Student
    key: bytes  # opens the unmasked originals of this student's questions
    original: str = ""  # this message as typed, if the log will mask some of it and staff may need it
    quoting: str | None = None  # the student's message, where replies should quote it
    is_confidential: bool = False  # see `confidential.py`
    response: Response = field(default_factory=Response)

    @property
    def texts(self) -> Texts:
        return self.cascade.wording.texts

    def send(self, message: Message) -> None:
        self.response.messages.append(message if message.heading else replace(message, quoting=self.quoting))

    def say(self, markup: str, buttons: Buttons = ()) -> None:
        self.send(Message(parse(markup), buttons))

    def answer(self, reply: Reply, *, preface: str = "", offer_staff: bool = False, skip_unknown: bool = False) -> None:
        """Logs each part of a reply, and sends it with its own buttons."""
        self.response.reply, opening = reply, parse(f"{preface}\n\n") if preface else ()
        for part, exchange in zip(reply.parts, self.log(reply), strict=True):
            is_empty = part.outcome is Outcome.UNKNOWN or part.reason is Reason.UNFINISHED
            if skip_unknown and is_empty and part.reason not in _NOTICES:
                continue
            is_offered = offer_staff or part.is_for_staff or part.tells_of_help or part.wants_staff
            staff = self.staff_button(exchange) if is_offered else ()
            message = reply_message(part, self.texts, exchange, staff=staff, votes=self.conversation.takes_votes)
            is_forwardable = part.tells_of_help and self.conversation.takes_tickets
            ending = parse(f"\n\n{self.texts.not_forwarded}") if is_forwardable else ()
            self.send(replace(message, spans=(*opening, *message.spans, *ending)))
            opening = ()

    def offer_instead(self, next_best: Reply, rejected: Exchange | None) -> None:
        """Sends the next best for a reply that was turned down. Nothing new was asked, so it counts as small talk."""
        if self.held_by_pause():
            return
        self.response.reply = next_best
        asked = self._question_behind(rejected) if rejected else None
        turns_down = rejected.id if rejected else 0
        exchange = self.log(next_best, outcome=Outcome.SMALLTALK, turns_down=turns_down)[0] if next_best.choices else 0
        staff = self.staff_button(asked.id if asked else 0)
        self.send(reply_message(next_best, self.texts, exchange, staff=staff, votes=self.conversation.takes_votes))

    def record_choice(self, id: str, offer: Exchange | None = None) -> None:
        """Records which of an exchange's choices the student took. With no exchange, it is the last that offered it."""
        offers = [offer] if offer else recall(self.transaction, self.student)
        if found := next((exchange for exchange in offers if id in exchange.choices), None):
            feedback.record_tap(self.transaction, self._question_behind(found).id, id)

    def withdraw_choice(self, rejected: Exchange) -> None:
        """Forgets that the student chose an answer which they then turned down, so that editors are not led to it."""
        asked = self._question_behind(rejected).id
        given = feedback.feedback_on(self.transaction, [asked]).get(asked)
        if given and given.chosen and given.chosen == sent_by(rejected):
            feedback.record_tap(self.transaction, asked, None)

    def _question_behind(self, exchange: Exchange) -> Exchange:
        """Goes back from a chosen answer, or from the next best, to the exchange that holds the student's question."""
        return next(iter(questions_in(self._up_to(exchange))), exchange)

    def _up_to(self, exchange: Exchange) -> list[Exchange]:
        """Lists this conversation as far as an exchange, the newest first. It is empty if that is no part of it."""
        return list(dropwhile(lambda one: one.id != exchange.id, recall(self.transaction, self.student)))

    def held_by_pause(self, question: str = "", *, instead_of: Reply = UNANSWERED) -> bool:
        """Sends staff's notice in place of an answer, and says so, while answers are paused."""
        if not (pause := current_pause(self.transaction)):
            return False
        held = replace(UNANSWERED, body=pause.spans(self.texts), question=question, revision=self.cascade.revision)
        logged = replace(held, urgent=instead_of.urgent, referral=instead_of.referral)
        exchange = self.log(logged, outcome=PAUSED)[0] if question else 0
        self.response.reply = held
        self.send(Message(held.body, self.staff_button(exchange)))
        return True

    def hand_over(self, content: Content, about: Exchange | None = None, *, unit: str = "") -> None:
        """Opens a ticket, or says where one can be opened. With no text, it gets that exchange's question in full."""
        conversation = self.conversation
        self.response.reply = UNANSWERED
        if not conversation.takes_tickets:
            return self._link_to_staff(content.text or (about.question if about else ""))
        if about:
            typed = content.text or originals.original_of(self.transaction, about.id, self.key)
            before = needed_before(self._up_to(about), is_as_typed=bool(typed))
            content = replace(content, text="\n".join([*before, typed or about.question]))
        who = self.student.pseudonym, conversation.address, conversation.name
        asker = Asker(*who, conversation.allowance, self.is_confidential, unit)
        return self.send(ask_staff(self.transaction, asker, content, about, categorise=self.categorise))

    def _link_to_staff(self, question: str) -> None:
        """Says where a ticket can be opened. If its unit is in doubt, each unit has a link of its own."""
        texts, link, units = self.texts, self.conversation.staff_link, read_units(self.transaction)
        if not (link and self.conversation.is_private):
            return self.say(texts.ticket_in_private if link else texts.unknown, self.staff_button())
        found = route(units, self.categorise(question)) if units.are_several and not self.is_confidential else None
        if found and not found.is_sure:
            return self.send(with_unit_links(texts, texts.chat_staff, link, found.units))
        return self.say(texts.chat_staff, self.staff_button())

    def categorise(self, question: str) -> dict[str, float]:
        """Gives the chance of each category, by which a ticket finds its unit. Nothing confidential goes by that."""
        return category_chances(self.cascade, question) if question and not self.is_confidential else {}

    def staff_button(self, exchange: int = 0) -> Buttons:
        """Makes the row that offers a person, or no row if none can be reached from here."""
        if self.conversation.takes_tickets:
            label = self.texts.button_forward if self.is_confidential and exchange else self.texts.button_staff
            return ((Button(label, Tap(Verb.ASK_STAFF, exchange)),),)
        label = self.texts.chat_staff_link if self.conversation.is_private else self.texts.button_staff
        return ((Button(label, url=self.conversation.staff_link),),) if self.conversation.staff_link else ()

    def log(self, reply: Reply, *, outcome: str = "", turns_down: int = 0) -> list[int]:
        marks = {"confidential": self.is_confidential, TURNS_DOWN: turns_down}
        exchanges = log_reply(self.transaction, self.student, reply, outcome=outcome, **marks)
        for exchange in exchanges if self.original else ():
            originals.keep_original(self.transaction, exchange, self.original, self.key)
        return exchanges
