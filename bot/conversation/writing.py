"""What the bot does when a student writes a message that is no command: answer it, or pass it to staff."""

from dataclasses import replace

from bot.answering.harms import harms_of
from bot.answering.reply import Reason, Reply
from bot.conversation import commands, taps
from bot.conversation.confidential import is_held_back
from bot.conversation.context import READ_AT_MOST
from bot.conversation.events import Written
from bot.conversation.exchanges import recall
from bot.conversation.history import last_reply
from bot.conversation.speaker import UNANSWERED, Speaker
from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.harm_reports import harms_reported
from bot.tickets.picking import typed_pick
from bot.tickets.student_side import Content, follow_up
from knowledge_base.chats.chat_log import find_exchange
from knowledge_base.delivery import inbox
from knowledge_base.delivery.messages import Message
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Ticket
from nlu.care.needs import Need
from nlu.care.staff_requests import question_for_staff
from nlu.dialogue.state import Move
from nlu.dialogue.utterance import Utterance


def on_message(speaker: Speaker, event: Written, message: Utterance, reply: Reply) -> None:
    """Sends the cascade's reply to a message, or passes the message to staff."""
    transaction, conversation, content = speaker.transaction, speaker.conversation, event.content
    ticket = threads.open_ticket_of(transaction, speaker.student.pseudonym) if conversation.takes_tickets else None
    # An album arrives as one message for each picture, and needs one reply.
    is_more_of_album = bool(event.album) and not inbox.first_sight(transaction, f"album:{event.album}", now())
    # A lone name or student number reads like a greeting, but may be just what staff asked for.
    is_courtesy = reply.reason is Reason.COURTESY and not speaker.original and not reply.tells_of_help
    request = question_for_staff(message)
    reported = harms_reported(transaction, ticket) if ticket else frozenset()
    if reported:  # however long staff take to ask for the details
        speaker = replace(speaker, is_confidential=True, original=content.text)
    is_addressed = bool(event.ticket) or request is not None

    if event.ticket and not conversation.is_private:  # a reply to a ticket in a group that is no longer the staff's
        speaker.say(staff_texts.NOT_LINKED)
    elif ticket and not content.file_id and (picked := typed_pick(transaction, ticket, content.text)):
        speaker.send(picked)
    elif speaker.is_confidential and is_held_back(reply, reported, is_addressed_to_staff=is_addressed):
        # Only the button passes it on, so it is answered as if no ticket were open.
        _answer_without_ticket(speaker, content, reply, is_more_of_album=is_more_of_album)
    elif reply.tells_of_help:
        forward_report(speaker, content, harms_of(reply.evidence()), told=reported)
    elif request is not None and conversation.reaches_staff:
        commands.on_staff_request(speaker, replace(content, text=request))
    elif ticket and content and _belongs_to(speaker, ticket, event):
        receipt = follow_up(transaction, ticket, content, waits=not is_courtesy, categorise=speaker.categorise)
        if not is_more_of_album:
            speaker.send(receipt)
    elif event.ticket and content and not is_courtesy:  # a reply to a closed ticket opens another
        speaker.hand_over(content)
    elif reply.wants_staff and not (conversation.reaches_staff or reply.is_answer or reply.tells_of_help):
        unknown = speaker.cascade.wording.unknown(Reason.NO_MATCH)  # the office's own text says whom to ask
        _answer(speaker, content, replace(unknown, question=reply.question, revision=reply.revision))
    elif ticket and content:
        _answer_beside_ticket(speaker, content, reply, ticket, is_courtesy=is_courtesy)
    else:
        _answer_without_ticket(speaker, content, reply, is_more_of_album=is_more_of_album)


def log_harms(speaker: Speaker, harms: frozenset[Need]) -> int:
    """Logs that a message told of harm, with none of its words. That also makes what follows confidential."""
    return speaker.log(speaker.cascade.wording.with_notice(UNANSWERED, harms, speaker.cascade.office))[0]


def forward_report(speaker: Speaker, content: Content, harms: frozenset[Need], *, told: frozenset[Need]) -> None:
    """Tells a student where to get help, and gives staff the report that the student has chosen to give them."""
    notice = speaker.cascade.wording.with_notice(UNANSWERED, harms, speaker.cascade.office, told)
    speaker.send(Message(notice.body, urgent=True))
    speaker.hand_over(content, find_exchange(speaker.transaction, log_harms(speaker, harms)))
    speaker.response.reply = notice


def _answer_without_ticket(speaker: Speaker, content: Content, reply: Reply, *, is_more_of_album: bool) -> None:
    """Answers a message's text, or asks for some if it has none."""
    if content.text:
        _answer(speaker, content, reply)
    elif not is_more_of_album:
        _ask_for_text(speaker, content)


def _belongs_to(speaker: Speaker, ticket: Ticket, event: Written) -> bool:
    """Whether a message is meant for the open ticket: a reply to it, a file, or the question that it still lacks."""
    return bool(event.ticket or event.content.file_id or not threads.notes_of(speaker.transaction, ticket.id))


def _takes_a_choice(speaker: Speaker, reply: Reply, id: str) -> bool:
    """Whether a message counts as a tap: a typed number, or words such as "s1" that say which choice was meant."""
    if reply.is_answer and reply.move is not Move.NEW:
        last = last_reply(recall(speaker.transaction, speaker.student))
        return last is not None and id in last.choices
    return reply.reason is Reason.CHOSEN


def _answer(speaker: Speaker, content: Content, reply: Reply, **options: bool) -> None:
    """Sends a reply, or does what a button would for a message that stands for one."""
    if (chosen := reply.id or reply.section) and _takes_a_choice(speaker, reply, chosen):
        speaker.record_choice(chosen)
    if reply.reason is Reason.REJECTED:
        taps.on_typed_rejection(speaker, reply)
    elif reply.reason is Reason.TOPICS:
        commands.show_menu(speaker)
    elif not speaker.held_by_pause(content.text, instead_of=reply):
        speaker.answer(reply, preface=speaker.texts.caption_only if content.file_id else "", **options)


def _answer_beside_ticket(
    speaker: Speaker, content: Content, reply: Reply, ticket: Ticket, *, is_courtesy: bool
) -> None:
    """Answers what it can while a ticket is open, and passes the rest to the ticket."""
    is_settled = is_courtesy or reply.reason in (Reason.NO_WORDS, Reason.TOPICS)
    is_settled |= all(part.is_answer and not part.is_for_staff for part in reply.parts)
    is_settled |= len(content.text) > READ_AT_MOST  # its end may tell of harm
    _answer(speaker, content, reply, offer_staff=is_settled and not is_courtesy, skip_unknown=not is_settled)
    if not is_settled:
        speaker.send(follow_up(speaker.transaction, ticket, content, categorise=speaker.categorise))
    elif is_courtesy and threads.notes_of(speaker.transaction, ticket.id)[-1].from_staff:
        follow_up(speaker.transaction, ticket, content, waits=False)  # it may be the "yes" that staff asked for


def _ask_for_text(speaker: Speaker, content: Content) -> None:
    speaker.response.reply = UNANSWERED
    if content.file_id:
        speaker.say(speaker.texts.voice if content.file_kind == "voice" else speaker.texts.file, speaker.staff_button())
    else:
        speaker.say(speaker.texts.no_words)
