"""Serves the web, Rasa and the terminal, which answer within the request and have buttons that send back text."""

from bot.channels.telegram.status import staff_link
from bot.conversation.events import Conversation, Tapped
from knowledge_base.delivery.messages import Address, Message, Tap, Verb
from knowledge_base.markup import Span, plain_text
from knowledge_base.storage.database import Transaction

_LONGEST_ACTION = 46  # bytes, which is what Rasa's payload leaves of a Telegram button's


def conversation_on(transaction: Transaction, channel: str, user: str) -> Conversation:
    """Describes a conversation that nothing can be delivered to later, whose way to staff is a link to Telegram."""
    return Conversation(Address(channel, user), user, staff_link=staff_link(transaction), takes_votes=False)


def is_answer_button(tap: Tap) -> bool:
    """Whether a tap asks for an entry or a section, and is not a vote or a step in a menu."""
    return tap.verb in (Verb.CHOOSE, Verb.SHOW)


def button_id(tap: Tap) -> str:
    """Gives the text that a button sends back: the id of what it shows, or else the tap written out."""
    return tap.key if is_answer_button(tap) else tap.written(_LONGEST_ACTION)


def tapped(id: str) -> Tapped:
    """Reads what `button_id` gave."""
    return Tapped(Tap.read(id) or Tap(Verb.CHOOSE, key=id))


def links_of(message: Message) -> tuple[Span, ...]:
    """Writes a message's buttons for web addresses as links, to follow its text."""
    links = (Span(button.label, url=button.url) for button in message.all_buttons if button.url)
    return tuple(span for link in links for span in (Span("\n\n"), link))


def text_of(message: Message) -> str:
    """Writes a message as plain text, with its choices numbered."""
    return message.heading + plain_text((*message.spans_with_choices, *links_of(message)))
