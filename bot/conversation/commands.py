"""What the bot does with a student's command."""

from itertools import takewhile

from bot.answering.reply import Reason
from bot.conversation import staff
from bot.conversation.context import read
from bot.conversation.events import CONFIRM_WITHIN, Written
from bot.conversation.exchanges import recall
from bot.conversation.history import reason_of
from bot.conversation.menu import menu_page
from bot.conversation.speaker import Speaker
from bot.office import staff_texts
from bot.office.clock import now
from bot.office.texts import Texts, fill
from bot.tickets import linking
from bot.tickets.group import StaffGroup, spend_link_code
from bot.tickets.notices import Notices
from bot.tickets.picking import UNIT_IN_LINK
from bot.tickets.student_side import Content
from knowledge_base.chats.retention import erase_student
from knowledge_base.delivery.messages import Button, Message, Tap, Verb
from knowledge_base.markup import parse
from knowledge_base.tickets import threads

COMMANDS = ("start", "bantuan", "help", "menu", "petugas", "hapus", "hubungkan")


def command_list(texts: Texts) -> dict[str, str]:
    """Describes the commands, for a channel that lists them beside its text box."""
    return {
        "menu": texts.command_menu,
        "petugas": texts.command_staff,
        "hapus": texts.command_erase,
        "bantuan": texts.command_help,
    }


def on_command(speaker: Speaker, event: Written) -> None:
    """Carries out a student's command."""
    texts, is_private = speaker.texts, speaker.conversation.is_private
    match event.command, event.content.text:
        case "start", link if link.partition(UNIT_IN_LINK)[0] == "petugas":
            on_staff_request(speaker, Content(), unit=link.partition(UNIT_IN_LINK)[2])
        case "start" | "bantuan" | "help", _:
            office = speaker.cascade.office
            text = f"{fill(texts.help, campus=office.campus)}\n\n{fill(texts.privacy, days=office.retention.days)}"
            menu = Button(texts.button_menu, Tap(Verb.OPEN_MENU))
            speaker.send(Message(speaker.announcer.welcome(parse(text)), ((menu,),)))
        case "menu", _:
            show_menu(speaker)
        case "petugas", _:
            on_staff_request(speaker, event.content)
        case "hapus", _:  # a command in any message is a link that one stray tap sends
            confirmation = Tap(Verb.ERASE, int(now().timestamp()), _signature(speaker))
            speaker.say(texts.confirm_erase, ((Button(texts.button_erase, confirmation),),))
        case "hubungkan", code:
            _link(speaker, code)
        case command, _:
            is_staffs = command in staff.COMMANDS and not is_private
            speaker.say(staff_texts.NOT_LINKED if is_staffs else texts.unknown_command)


def show_menu(speaker: Speaker) -> None:
    """Sends the first page of the menu, unless answers are paused."""
    if not speaker.held_by_pause():
        speaker.send(menu_page(speaker.cascade.wording, Tap(Verb.MENU)))


def on_staff_request(speaker: Speaker, content: Content, *, unit: str = "") -> None:
    """Hands a question to staff. With none given, it is the one just asked, here or in a group that led here.

    A confidential message is never picked up in this way, and neither is a question from before it.
    """
    recent = [] if content else recall(speaker.transaction, speaker.student, in_any_chat=True)
    open_to_staff = takewhile(lambda one: not one.is_confidential, recent)
    asked = (one for one in open_to_staff if reason_of(one) not in (Reason.WANTS_STAFF, Reason.REJECTED))
    speaker.hand_over(content, next((one for one in asked if read(one.question).question), None), unit=unit)


def erase(speaker: Speaker, confirmation: Tap) -> bool:
    """Erases the student's history, unless the button is old or was made for someone else."""
    is_fresh = now().timestamp() - confirmation.number < CONFIRM_WITHIN.total_seconds()
    if not is_fresh or confirmation.key != _signature(speaker):
        return False
    ticket = threads.open_ticket_of(speaker.transaction, speaker.student.pseudonym)
    erase_student(speaker.transaction, speaker.student.pseudonym)
    if ticket:
        Notices.within(speaker.transaction).tell_staff(staff_texts.WITHDRAWN, ticket)
    speaker.say(speaker.texts.erased)
    return True


def _signature(speaker: Speaker) -> str:
    return speaker.student.pseudonym[:6]


def _link(speaker: Speaker, code: str) -> None:
    address, title = speaker.conversation.address, speaker.conversation.group
    if title is None:
        speaker.say(staff_texts.LINK_IN_GROUP)
    elif link := spend_link_code(speaker.transaction, code):
        linking.link(speaker.transaction, StaffGroup(address, title), link.unit)
    else:
        speaker.say(staff_texts.BAD_CODE)
