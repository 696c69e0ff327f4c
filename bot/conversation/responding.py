"""The reply to one typed message, in the light of its conversation. Nothing here touches the database."""

import time
from collections.abc import Sequence
from dataclasses import replace

from bot.answering.cascade import Cascade
from bot.answering.quoting import cited_place
from bot.answering.reply import Reason, Reply
from bot.conversation.care import with_care
from bot.conversation.context import read, state_after, state_of
from bot.conversation.exchanges import label_shown
from bot.conversation.history import last_reply, open_choices, reason_of
from bot.conversation.rejections import next_best
from knowledge_base.chats.chat_log import Exchange
from nlu.dialogue.questions import split_questions
from nlu.dialogue.remarks import Remark, picked_number, remark_in
from nlu.dialogue.state import Move, State
from nlu.dialogue.utterance import Utterance
from nlu.matching.match import Doubt

MAX_MESSAGE = 1000  # characters; a long story with its greetings is about half of this


def respond(cascade: Cascade, message: str | Utterance, history: Sequence[Exchange] | None = None) -> Reply:
    """Answers a message. `history` is its conversation so far, the newest first, or None for a question on its own."""
    start = time.perf_counter()
    message = read(message) if isinstance(message, str) else message
    previous, state = last_reply(history or ()), state_of(cascade, history or ())
    choices, remark = open_choices(history or ()), remark_in(message)
    is_about_a_reply = previous and remark is not Remark.TOPICS
    if remark and not is_about_a_reply and cascade.matcher.match(message.text, message.words).is_stored:
        remark = None  # the office has an entry of its own for these words
    if len(message.text) > MAX_MESSAGE:
        reply = cascade.wording.unknown(Reason.TOO_LONG, limit=MAX_MESSAGE)
    elif choices and (number := picked_number(message, len(choices))):
        reply = cascade.chosen(choices[number - 1], label_shown(history or (), choices[number - 1]))
    elif previous and (remark is Remark.SLIP or (remark is Remark.REJECTION and state.pieces)):
        reply = replace(cascade.wording.go_on(), reason=Reason.COURTESY, move=Move.NEW)  # it is no piece itself
    elif remark is Remark.REJECTION or (choices and remark is Remark.NONE):
        reply = next_best(cascade, state)
    elif previous and remark is Remark.MORE and not state.pieces:
        reply = _more(cascade, state, previous)
    elif remark is Remark.TOPICS:
        reply = cascade.wording.topics()
    else:
        # The log keeps no words of a confidential conversation, so a piece of a question would be lost there.
        may_wait = history is not None and not any(one.is_confidential for one in history)
        reply = _reply_to_each(cascade, message, state, may_wait=may_wait)

    reply = with_care(cascade, message, reply, history or ())
    ms = 1000 * (time.perf_counter() - start)
    return replace(reply, question=reply.question or message.text, revision=cascade.revision, ms=ms)


def _more(cascade: Cascade, state: State, previous: Exchange) -> Reply:
    """Sends the whole of an answer or a section that came in part. Otherwise only staff can say more."""
    if state.answer and state.is_answered:
        excerpt = cascade.articles.excerpt(state.answer.id)
        if whole := (excerpt and excerpt.whole_id) or (reason_of(previous) == Reason.DETAIL and state.answer.id):
            return cascade.chosen(whole)
    return replace(cascade.wording.unknown(Reason.NO_MATCH), move=Move.DETAIL)


def _reply_to_each(cascade: Cascade, message: Utterance, state: State, *, may_wait: bool) -> Reply:
    """Answers each of a message's questions, if that answers something that the message as a whole does not."""
    whole = cascade.reply(message, state, may_wait=may_wait)
    if whole.move is Move.REST:
        whole = replace(whole, question=" ".join([*state.pieces, message.text]))
    if whole.match.is_stored or len(questions := split_questions(message)) == 1:
        return whole
    parts: dict[object, Reply] = {}
    for question in questions:
        part = replace(cascade.reply(Utterance.read(question), state), question=question)
        state = state_after(cascade, state, part)
        parts.setdefault(part.section or part.id if part.is_answer else question, part)
    answers = [part.body for part in parts.values() if part.is_answer]
    # One question asked twice over, as in "bisa dicicil? gimana caranya?", has one subject.
    is_one_question = len(answers) == 1 and len({_subject(cascade, part) for part in parts.values()}) == 1
    is_one_question &= not any(part.match.best and part.match.best.doubt is Doubt.CONFLICT for part in parts.values())
    if not answers or (is_one_question and whole.is_answer):
        return whole
    first, *rest = [part for part in parts.values() if part.is_answer or not is_one_question]
    return replace(first, also=tuple(rest))


def _subject(cascade: Cascade, part: Reply) -> str | None:
    """Names the place in an article that a reply quotes or offers first, or else its best entry on offer."""
    if part.sections and (offered := cascade.articles.excerpt(part.choices[0].id)):
        return cited_place(offered)
    return part.cited or (part.id if part.match.offers else None)
