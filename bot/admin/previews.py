"""Shows a reply as Telegram would, through the code that sends it."""

from dataclasses import dataclass, replace

from markupsafe import Markup

from bot.admin.request import StaffRequest
from bot.answering.reply import Reason, Reply
from bot.channels.telegram.drawing import labels_of
from bot.channels.telegram.formatting import as_messages
from bot.conversation.speaker import reply_message
from knowledge_base.content.attachments import load_attachment
from knowledge_base.delivery.messages import Button
from knowledge_base.records import Attachment, Entry


@dataclass(frozen=True)
class ReplyPreview:
    """A reply's messages as HTML that is safe in a page, its buttons' labels, and its attachment."""

    messages: list[Markup]
    buttons: list[list[str]]
    attachment: Attachment | None


def show_reply(request: StaffRequest, reply: Reply) -> ReplyPreview:
    """Draws a reply's messages, buttons and attachment."""
    texts = request.live_base.cascade.wording.texts
    message = reply_message(reply, texts, 0, staff=((Button(texts.button_staff),),) if reply.is_for_staff else ())
    labels = labels_of(message)
    buttons = [[labels[button] for button in row] for row in message.buttons]
    with request.database.read() as transaction:
        attachment = load_attachment(transaction, reply.attachment) if reply.attachment else None
    return ReplyPreview([Markup(html) for html in as_messages(message.spans_with_choices)], buttons, attachment)


def show_answer(request: StaffRequest, entry: Entry) -> ReplyPreview | None:
    """Draws the reply that an unsaved entry would give, or None if it has no answer yet."""
    wording = request.live_base.cascade.wording
    wording = replace(wording, entries=wording.entries | {entry.id: entry})
    return show_reply(request, wording.answer(entry.id, Reason.CONFIDENT)) if entry.answer else None
