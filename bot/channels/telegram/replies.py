"""A reply as Telegram shows it: its text and its buttons."""

from bot.answering.reply import Reason, Reply
from bot.channels.telegram.chat import Button
from bot.channels.telegram.formatting import as_messages
from bot.channels.telegram.taps import Tap, Verb, digest
from bot.office.texts import Texts
from knowledge_base.markup import Span


def spans_of(reply: Reply) -> list[Span]:
    """Choices are written out, since a phone shows only the start of a long button."""
    listed = "".join(f"\n{number}. {choice.label}" for number, choice in enumerate(reply.choices, start=1))
    return [*reply.body, Span(listed)]


def keyboard_of(
    reply: Reply, texts: Texts, exchange: int, staff: Button, *, offer_staff: bool = False
) -> list[list[Button]]:
    rows = [
        [Tap(Verb.CHOOSE, exchange, digest(choice.id)).button(f"{number}. {choice.label}")]
        for number, choice in enumerate(reply.choices, start=1)
    ]
    rows += [[Tap(Verb.SHOW, key=digest(choice.id)).button(choice.label)] for choice in reply.follow_ups]
    if reply.choices:
        rows.append([Tap(Verb.NONE_FIT, exchange).button(texts.button_none)])
    if reply.is_answer and reply.reason is not Reason.COURTESY:
        votes = {Verb.HELPFUL: texts.button_helpful, Verb.UNHELPFUL: texts.button_unhelpful}
        rows.append([Tap(verb, exchange).button(label) for verb, label in votes.items()])
    if offer_staff or reply.is_for_staff:
        rows.append([staff])
    return rows


def preview(reply: Reply, texts: Texts) -> tuple[list[str], list[list[str]]]:
    """The messages, as HTML that is safe in a page whose white space is kept, and the labels of the buttons."""
    rows = keyboard_of(reply, texts, 0, Button(texts.button_staff))
    return as_messages(spans_of(reply)), [[button.label for button in row] for row in rows]
