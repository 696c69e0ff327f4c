"""What the bot does with a student's message or command."""

from dataclasses import replace

from bot.answering.live_base import EXCHANGES_RECALLED, conversation_of
from bot.answering.reply import Outcome, Reason, Reply
from bot.channels.telegram.incoming import Incoming
from bot.channels.telegram.menu import menu_page
from bot.channels.telegram.taps import Tap, Verb
from bot.channels.telegram.visit import Visit
from bot.office import staff_texts
from bot.office.clock import now
from bot.office.texts import Texts, fill
from bot.tickets.asking import Words, follow_up, question_for_staff
from bot.tickets.notices import Notices
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.chats.feedback import record_tap
from knowledge_base.chats.masking import mask
from knowledge_base.chats.retention import erase_student
from knowledge_base.delivery.floods import Flow
from knowledge_base.delivery.inbox import first_sight
from knowledge_base.tickets import threads
from knowledge_base.tickets.threads import Ticket
from nlu.dialogue.utterance import Utterance
from nlu.emergency import is_emergency
from nlu.text.courtesy import split_courtesy

COMMANDS = ("start", "bantuan", "help", "menu", "petugas", "hapus")


def command_list(texts: Texts) -> dict[str, str]:
    """For the menu beside Telegram's text box."""
    return {
        "menu": texts.command_menu,
        "petugas": texts.command_staff,
        "hapus": texts.command_erase,
        "bantuan": texts.command_help,
    }


def on_command(visit: Visit, message: Incoming) -> None:
    if is_emergency(Utterance.read(message.words.text)):
        visit.tell_of_help()
    match message.command, message.words.text:
        case "start", "petugas":
            _ask_staff(visit, Words())
        case "start" | "bantuan" | "help", _:
            _help(visit)
        case "menu", _:
            if not visit.held_by_pause():
                visit.chat.say(*menu_page(visit.cascade.wording, Tap(Verb.MENU)))
        case "petugas", _:
            _ask_staff(visit, message.words)
        case "hapus", _:
            _erase(visit)
        case "hubungkan", _:
            visit.say(staff_texts.LINK_IN_GROUP)
        case _:
            visit.say(visit.texts.unknown_command)


def on_message(visit: Visit, message: Incoming, reply: Reply | None) -> None:
    """`reply` is the cascade's, and None for a message with no text."""
    words = message.words
    ticket = threads.open_ticket_of(visit.transaction, visit.student.pseudonym) if visit.private else None
    if message.edited and _is_unchanged(visit, ticket, words.text):
        return
    # An album arrives as one message for each picture, and needs one reply.
    again = bool(message.album) and not first_sight(visit.transaction, f"album:{message.album}", now())
    if (request := question_for_staff(words.text)) is not None:
        _warn_of_danger(visit, reply)
        _ask_staff(visit, Words(request, words.file_kind, words.file_id))
    elif ticket and words and (message.ticket or words.file_id or not threads.notes_of(visit.transaction, ticket.id)):
        _warn_of_danger(visit, reply)
        follow_up(visit.transaction, ticket, words, waits=not _is_courtesy(reply), quiet=again)
    elif visit.private and message.ticket and words and not _is_courtesy(reply):  # a reply to a closed ticket
        _warn_of_danger(visit, reply)
        visit.ask_staff(words)
    elif reply:
        _keep_typed_choice(visit, reply)
        _answer(visit, words, reply, ticket)
    elif not again:
        _ask_for_words(visit, words)


def on_flood(visit: Visit, flow: Flow, message: Incoming | None) -> Flow:
    """Past the limit all is skipped, with one notice, except danger and /hapus. Returns the flow with what was done.

    Once a window is enough for erasing, since nothing more is logged until the next.
    """
    if message and not flow.told_of_help and is_emergency(Utterance.read(message.words.text)):
        visit.tell_of_help()
        flow = replace(flow, told_of_help=True)
    if message and not flow.erased and message.command == "hapus":
        _erase(visit)
        return replace(flow, erased=True)
    if not flow.warned:
        visit.say(visit.texts.flood)
    return replace(flow, warned=True)


def _answer(visit: Visit, words: Words, reply: Reply, ticket: Ticket | None) -> None:
    """While a ticket is open, whatever the bot cannot settle goes to it."""
    unsettled = reply.reason is not Reason.NO_WORDS and any(
        part.outcome in (Outcome.UNKNOWN, Outcome.CHOICES) for part in reply.parts
    )
    if visit.held_by_pause(words.text):
        _warn_of_danger(visit, reply)
    elif ticket and _is_courtesy(reply) and threads.notes_of(visit.transaction, ticket.id)[-1].from_staff:
        visit.answer(reply)
        follow_up(visit.transaction, ticket, words, waits=False, quiet=True)  # it may be the "yes" that staff asked for
        return
    else:
        preface = visit.texts.caption_only if words.file_id else ""
        offer_staff = bool(ticket) and not unsettled and not _is_courtesy(reply)
        visit.answer(reply, preface=preface, offer_staff=offer_staff, skip_unknown=bool(ticket) and unsettled)
    if ticket and unsettled:
        follow_up(visit.transaction, ticket, words)


def _keep_typed_choice(visit: Visit, reply: Reply) -> None:
    """Typing a choice's number counts as tapping it."""
    if reply.reason is Reason.CHOSEN:
        recent = recent_exchanges(visit.transaction, student=visit.student.pseudonym, limit=EXCHANGES_RECALLED)
        if offer := next((exchange for exchange in recent if reply.id in exchange.choices), None):
            record_tap(visit.transaction, offer.id, reply.id)


def _ask_for_words(visit: Visit, words: Words) -> None:
    if words.file_id:
        visit.say(visit.texts.voice if words.file_kind == "voice" else visit.texts.file, [[visit.staff_button()]])
    else:
        visit.say(visit.texts.no_words)


def _ask_staff(visit: Visit, words: Words) -> None:
    """With no question given, it is about the one just asked."""
    if words:
        visit.ask_staff(words)
        return
    recent = conversation_of(visit.transaction, visit.student)
    last = next((one for one in recent if split_courtesy(one.question)[0]), None)
    visit.ask_staff(Words(last.question if last else ""), last)


def _help(visit: Visit) -> None:
    texts, office = visit.texts, visit.cascade.office
    text = f"{fill(texts.help, campus=office.campus)}\n\n{fill(texts.privacy, days=office.retention.days)}"
    visit.say(text, [[Tap(Verb.OPEN_MENU).button(texts.button_menu)]])


def _erase(visit: Visit) -> None:
    ticket = threads.open_ticket_of(visit.transaction, visit.student.pseudonym)
    erase_student(visit.transaction, visit.student.pseudonym)
    if ticket:
        Notices.within(visit.transaction).tell_staff(staff_texts.WITHDRAWN, ticket)
    visit.say(visit.texts.erased)


def _warn_of_danger(visit: Visit, reply: Reply | None) -> None:
    if reply and reply.urgent:
        visit.tell_of_help()


def _is_courtesy(reply: Reply | None) -> bool:
    return reply is not None and reply.reason is Reason.COURTESY and not reply.urgent


def _is_unchanged(visit: Visit, ticket: Ticket | None, text: str) -> bool:
    """Telegram also reports an edit when something other than the text has changed."""
    asked = [one.question for one in recent_exchanges(visit.transaction, student=visit.student.pseudonym, limit=20)]
    noted = [note.text for note in threads.notes_of(visit.transaction, ticket.id)] if ticket else []
    return not text or text in noted or (mask(text) in asked and not ticket)
