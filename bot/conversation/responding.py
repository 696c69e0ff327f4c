"""The reply to one typed message, in the light of the exchange before it. Nothing here touches the database."""

import math
import time
from dataclasses import replace

from bot.answering.cascade import Cascade
from bot.answering.reply import Outcome, Reason, Reply
from bot.conversation.care import with_care
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.chats.masking import without_personal
from knowledge_base.cleaning import storable
from nlu.dialogue.follow_ups import changes_subject_unsaid, complete, names_a_subject, picked_number
from nlu.dialogue.questions import split_questions
from nlu.dialogue.utterance import Utterance
from nlu.matching.match import Doubt

MAX_MESSAGE = 1000  # characters; a long story with its greetings is about half of this
_READ_FOR_DANGER = 4096  # characters of a message that is too long to answer


def read(message: str) -> Utterance:
    """Finds the question in a message. A student's name or number says nothing about it, so they are left out."""
    text = storable(message[:_READ_FOR_DANGER]).strip()
    return Utterance.read(text, without_personal(text))


def respond(cascade: Cascade, message: str | Utterance, previous: Exchange | None = None) -> Reply:
    """Answers a message. `previous` is the last exchange of its conversation, if that was recent."""
    start = time.perf_counter()
    message = read(message) if isinstance(message, str) else message
    choices = previous.choices if previous else ()
    if len(message.text) > MAX_MESSAGE:
        reply = cascade.wording.unknown(Reason.TOO_LONG, limit=MAX_MESSAGE)
    elif choices and (number := picked_number(message, len(choices))):
        reply = cascade.chosen(choices[number - 1])
    else:
        context = _context(cascade, previous.outcome, previous.entry, previous.question) if previous else ""
        reply = _reply_to_each(cascade, message, context)

    reply = with_care(cascade, message, reply, previous)
    ms = 1000 * (time.perf_counter() - start)
    return replace(reply, question=reply.question or message.text, revision=cascade.revision, ms=ms)


def _reply_to_each(cascade: Cascade, message: Utterance, context: str) -> Reply:
    """Answers each of a message's questions, if that answers something that the message as a whole does not."""
    whole = _reply_after(cascade, message, context)
    if whole.match.is_stored or len(questions := split_questions(message)) == 1:
        return whole
    parts: dict[object, Reply] = {}
    for question in questions:
        part = replace(_reply_after(cascade, Utterance.read(question), context), question=question)
        context = _context(cascade, part.outcome, part.id, question)
        parts.setdefault(part.body if part.is_answer else question, part)
    answers = [part.body for part in parts.values() if part.is_answer]
    # One question asked twice over, as in "bisa dicicil? gimana caranya?", has one best entry.
    is_one_question = len(answers) == 1 and len({part.id for part in parts.values()}) == 1
    is_one_question &= not any(part.match.best and part.match.best.doubt is Doubt.CONFLICT for part in parts.values())
    if not answers or (is_one_question and whole.is_answer):
        return whole
    first, *rest = [part for part in parts.values() if part.is_answer or not is_one_question]
    return replace(first, also=tuple(rest))


def _reply_after(cascade: Cascade, message: Utterance, context: str) -> Reply:
    """Answers one question, which may lean on `context`, the question before it."""
    completion = complete(message, context) if context else None
    if completion is None:
        reply = cascade.reply(message)
        if context and reply.id and reply.reason is Reason.CONFIDENT and not reply.match.is_stored:
            assumes = changes_subject_unsaid(message, cascade.wording.entries[reply.id].phrasings, context)
            return _only_offered(cascade, reply) if assumes else reply
        return reply

    completed = cascade.reply(Utterance.read(completion))
    if completed.outcome is Outcome.ANSWER:
        return replace(completed, reason=Reason.FOLLOW_UP)
    if completed.is_answer or completed.reason in (Reason.OUT_OF_DATE, Reason.OUT_OF_SCOPE):
        return completed
    alone = cascade.reply(message)
    if alone.outcome is Outcome.ARTICLE or (alone.match.is_stored and names_a_subject(message.question)):
        return alone
    # "Biayanya berapa?" after a question on graduation may be offered the tuition fee, but is never sent it.
    return completed if completed.choices else _only_offered(cascade, alone)


def _only_offered(cascade: Cascade, reply: Reply) -> Reply:
    return cascade.decide("", replace(reply.match, sure_from=math.inf))


def _context(cascade: Cascade, outcome: str, entry: str | None, question: str) -> str:
    """What the student last asked. An answered entry says it whole, even where the student's words were "kalau S2?"."""
    if outcome == Outcome.ANSWER and entry in cascade.wording.entries:
        return cascade.wording.entries[entry].title
    return read(question).question
