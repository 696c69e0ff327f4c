"""A reply as Telegram would show it, made by the code that sends it."""

from dataclasses import dataclass, replace

from markupsafe import Markup

from bot.admin.visit import Visit
from bot.answering.reply import Reason, Reply
from bot.channels.telegram.replies import preview
from knowledge_base.content.attachments import load_attachment
from knowledge_base.records import Attachment, Entry


@dataclass(frozen=True)
class Shown:
    messages: list[Markup]
    buttons: list[list[str]]
    attachment: Attachment | None


def show_reply(visit: Visit, reply: Reply) -> Shown:
    messages, buttons = preview(reply, visit.desk.cascade.wording.texts)
    with visit.database.read() as transaction:
        attachment = load_attachment(transaction, reply.attachment) if reply.attachment else None
    return Shown([Markup(message) for message in messages], buttons, attachment)


def show_answer(visit: Visit, entry: Entry) -> Shown | None:
    wording = visit.desk.cascade.wording
    wording = replace(wording, entries=wording.entries | {entry.id: entry})
    return show_reply(visit, wording.answer(entry.id, Reason.CONFIDENT)) if entry.answer else None
