"""Draws the core's messages as the JSON that the page and the API's callers get."""

from collections.abc import Collection
from typing import Any

from bot.channels.immediate import button_id, is_answer_button, links_of, text_of
from bot.channels.web.links import with_links
from bot.conversation.speaker import Response
from bot.tickets.notices import ticket_named
from knowledge_base.delivery.messages import Message, Verb
from knowledge_base.markup import parse

Json = dict[str, Any]


def drawn(response: Response, pictures: Collection[str] = ()) -> Json:
    """Draws a whole turn. `pictures` are those of its attachments that can be shown in the page."""
    messages = response.messages or [Message(parse(response.toast or ""))]
    texts = (text_of(one) + ("" if response.reply.is_answer else _menu_of(one)) for one in messages)
    bubbles = [bubble(message, is_picture=message.attachment in pictures) for message in messages]
    return response.reply.as_json() | {"text": "\n\n".join(texts), "bubbles": bubbles}


def bubble(message: Message, *, is_picture: bool = False) -> Json:
    """Draws one message. `buttons` lead to answers. `actions` are the others, such as votes and the menu's pages."""
    tappable = [(button.tap, button.label) for button in message.all_buttons if button.tap]
    return {
        "spans": [vars(span) for span in with_links((*message.spans, *links_of(message)))],
        "buttons": [{"id": button_id(tap), "label": label} for tap, label in tappable if is_answer_button(tap)],
        "actions": [{"id": button_id(tap), "label": label} for tap, label in tappable if not is_answer_button(tap)],
        "attachment": message.attachment and f"/lampiran/{message.attachment}",
        "picture": is_picture,
        "urgent": message.urgent,
        "ticket": ticket_named(message.heading),
    }


def _menu_of(message: Message) -> str:
    """Lists a menu's topics or questions, which are all that it has to say."""
    listed = (one for one in message.all_buttons if one.tap and one.tap.verb in (Verb.MENU, Verb.SHOW))
    return "".join(f"\n- {button.label}" for button in listed)
