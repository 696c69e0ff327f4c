"""What a student gets for "bukan itu", a thumb down or "Bukan semuanya": the next best, and a way to staff."""

from dataclasses import replace

from bot.answering.cascade import Cascade
from bot.answering.reply import Reason, Reply
from knowledge_base.markup import parse
from nlu.dialogue.state import State

_MOST_CHOICES = 3


def next_best(cascade: Cascade, state: State) -> Reply:
    """Offers what else may answer the last question: other sections after an excerpt, and otherwise other entries."""
    wording, state = cascade.wording, state.rejected()
    if state.turned_down and state.turned_down[-1] not in wording.entries:
        found = cascade.articles.likeliest(" ".join(state.as_asked.words))
        sections = [one for one in found if one.section_id not in state.turned_down]
        offer = wording.sections(sections) if sections else None
    else:
        entries = cascade.interpreter.next_best(state) if cascade.interpreter else []
        sendable = wording.entries.keys() - cascade.courtesies.values()
        current = tuple(one for one in entries if one.id in sendable)[:_MOST_CHOICES]
        offer = wording.choices(current, " ".join(state.as_asked.words)) if current else None
    if not offer:
        return replace(wording.unknown(Reason.REJECTED), revision=cascade.revision)
    return replace(offer, reason=Reason.REJECTED, body=parse(wording.texts.next_best), revision=cascade.revision)
