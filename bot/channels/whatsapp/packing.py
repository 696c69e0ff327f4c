"""Joins all that one turn says into one message, since each message costs money."""

from collections.abc import Iterator
from dataclasses import replace

from bot.channels.delivery.turns import Arrival
from bot.channels.whatsapp.reading import with_file
from bot.conversation.events import Event, Written
from bot.conversation.speaker import Response
from bot.office.texts import Texts
from knowledge_base.delivery.messages import Button, Message, Verb
from knowledge_base.markup import Span, parse, plain_text, shorten

VOTES = (Verb.HELPFUL, Verb.UNHELPFUL)


def pack(arrival: Arrival, response: Response, texts: Texts) -> Response:
    """Gives the response as one message, and one more for each attachment after the first.

    WhatsApp has no toasts. One that only thanks for a vote is left to the read receipt, and any other is written out.
    """
    messages = response.messages
    if not messages and response.toast and response.toast != texts.voted:
        messages = [Message(parse(response.toast))]
    if not messages:
        return response
    files = list(dict.fromkeys(one.attachment for one in messages if one.attachment))
    heading = next((one.heading for one in messages if one.heading), "")
    joined = Message(
        tuple(_spans(messages)),
        tuple((button,) for button in _buttons(messages, arrival.event)),
        heading,
        urgent=any(one.urgent for one in messages),
        invites_more=all(one.invites_more for one in messages),
        attachment=next(iter(files), None),
    )
    return replace(response, messages=[joined, *(Message(attachment=id) for id in files[1:])], toast=None)


def _spans(messages: list[Message]) -> Iterator[Span]:
    """Writes each message under the one before, with its heading and its choices. The same words stand once."""
    parts = dict.fromkeys((Span(one.heading), *one.spans_with_choices) for one in messages)
    for place, spans in enumerate(parts):
        yield from (Span("\n\n" if place else ""), *spans)


def _buttons(messages: list[Message], event: Event) -> list[Button]:
    """Lists the buttons, with one way to staff. Where several parts have the same button, each says whose it is."""
    labels = [button.label for one in messages for button in one.all_buttons]
    asked = event if isinstance(event, Written) else event.quoted
    found: dict[object, Button] = {}
    for message in messages:
        for button in message.all_buttons:
            if not (tap := button.tap):
                continue
            button = replace(button, tap=with_file(tap, asked.content) if asked else tap)
            if tap.verb in (*VOTES, Verb.NONE_FIT) and labels.count(button.label) > 1:
                subject = message.all_buttons[0].label if tap.verb is Verb.NONE_FIT else plain_text(message.spans)
                button = replace(button, label=f"{button.label}: {shorten(subject, 50)}")
            found.setdefault(tap.verb if tap.verb is Verb.ASK_STAFF else tap, button)
    return list(found.values())
