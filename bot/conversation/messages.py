"""What the bot does with a message that is no command: it answers, or passes the message to staff."""

from dataclasses import replace

from bot.answering.reply import Reason, Reply
from bot.conversation.commands import on_staff_request
from bot.conversation.events import Written
from bot.conversation.speaker import UNANSWERED, Speaker
from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.student_side import Content, follow_up
from knowledge_base.delivery.inbox import first_sight
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Ticket
from nlu.dialogue.staff_requests import question_for_staff
from nlu.dialogue.utterance import Utterance


def on_message(speaker: Speaker, event: Written, message: Utterance, reply: Reply) -> None:
    """Acts on a message, given the cascade's reply to its text."""
    transaction, conversation, content = speaker.transaction, speaker.conversation, event.content
    ticket = threads.open_ticket_of(transaction, speaker.student.pseudonym) if conversation.takes_tickets else None
    # An album arrives as one message for each picture, and needs one reply.
    is_more_of_album = bool(event.album) and not first_sight(transaction, f"album:{event.album}", now())
    # A lone name or student number reads like a greeting, but may be just what staff asked for.
    is_courtesy = reply.reason is Reason.COURTESY and not (reply.urgent or speaker.original)
    request = question_for_staff(message)

    if event.ticket and not conversation.is_private:  # a reply to a ticket in a group that is no longer the staff's
        speaker.say(staff_texts.NOT_LINKED)
    elif request is not None and conversation.reaches_staff:
        on_staff_request(speaker, replace(content, text=request))
    elif ticket and content and _belongs_to(speaker, ticket, event):
        receipt = follow_up(transaction, ticket, content, waits=not is_courtesy)
        if not is_more_of_album:
            speaker.send(receipt)
    elif event.ticket and content and not is_courtesy:  # a reply to a closed ticket opens another
        speaker.hand_over(content)
    elif request is not None and not (reply.is_answer or reply.urgent):
        unknown = speaker.cascade.wording.unknown(Reason.NO_MATCH)  # the office's own text says whom to ask
        _answer(speaker, content, replace(unknown, question=reply.question, revision=reply.revision))
    elif ticket and content:
        _answer_beside_ticket(speaker, content, reply, ticket, is_courtesy=is_courtesy)
    elif content.text:
        _answer(speaker, content, reply)
    elif not is_more_of_album:
        _ask_for_text(speaker, content)


def _belongs_to(speaker: Speaker, ticket: Ticket, event: Written) -> bool:
    """Whether a message is meant for the open ticket: a reply to it, a file, or the question that it still lacks."""
    return bool(event.ticket or event.content.file_id or not threads.notes_of(speaker.transaction, ticket.id))


def _answer(speaker: Speaker, content: Content, reply: Reply, **options: bool) -> None:
    if reply.reason is Reason.CHOSEN and reply.id:  # typing a choice's number counts as tapping it
        speaker.record_choice(reply.id)
    if not speaker.held_by_pause(content.text, urgent=reply.urgent):
        speaker.answer(reply, preface=speaker.texts.caption_only if content.file_id else "", **options)


def _answer_beside_ticket(
    speaker: Speaker, content: Content, reply: Reply, ticket: Ticket, *, is_courtesy: bool
) -> None:
    """Answers what it can while a ticket is open, and passes the rest to the ticket."""
    is_settled = is_courtesy or reply.reason is Reason.NO_WORDS or all(part.is_answer for part in reply.parts)
    _answer(speaker, content, reply, offer_staff=is_settled and not is_courtesy, skip_unknown=not is_settled)
    if not is_settled:
        speaker.send(follow_up(speaker.transaction, ticket, content))
    elif is_courtesy and threads.notes_of(speaker.transaction, ticket.id)[-1].from_staff:
        follow_up(speaker.transaction, ticket, content, waits=False)  # it may be the "yes" that staff asked for


def _ask_for_text(speaker: Speaker, content: Content) -> None:
    speaker.response.reply = UNANSWERED
    if content.file_id:
        speaker.say(speaker.texts.voice if content.file_kind == "voice" else speaker.texts.file, speaker.staff_button())
    else:
        speaker.say(speaker.texts.no_words)
