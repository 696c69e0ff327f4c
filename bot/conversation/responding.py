"""A whole message in its conversation: its limits, emergencies, follow-ups and several questions at once."""

import math
import time
from dataclasses import replace

from bot.answering.cascade import Cascade
from bot.answering.reply import Outcome, Reason, Reply
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.chats.masking import without_personal
from nlu.emergency import is_emergency
from nlu.follow_ups import changes_subject_unsaid, complete, names_a_subject, picked_number
from nlu.match import Doubt
from nlu.questions import split_questions
from nlu.text.courtesy import split_courtesy

MAX_MESSAGE = 1000  # characters; a long story with its greetings is about half of this
_READ_FOR_DANGER = 4096


def respond(cascade: Cascade, message: str, previous: Exchange | None = None) -> Reply:
    """The one function behind every channel. `previous` is this student's last exchange, if it was recent."""
    start = time.perf_counter()
    # Neither the tokenizer nor the databases take a NUL or half of a surrogate pair.
    message = message[:_READ_FOR_DANGER].encode(errors="replace").decode().replace("\0", " ").strip()
    choices = previous.choices if previous else ()
    if len(message) > MAX_MESSAGE:
        reply = cascade.wording.unknown(Reason.TOO_LONG, limit=MAX_MESSAGE)
    elif choices and (number := picked_number(message, len(choices))):
        reply = cascade.chosen(choices[number - 1])
    else:
        context = _context(cascade, previous.outcome, previous.entry, previous.question) if previous else ""
        reply = _reply_to_each(cascade, message, context)
    is_still_urgent = previous is not None and previous.evidence.get("urgent") and reply.outcome is Outcome.UNKNOWN
    if is_still_urgent or is_emergency(message):
        reply = cascade.wording.urgent(reply)
    ms = 1000 * (time.perf_counter() - start)
    return replace(reply, question=reply.question or message, revision=cascade.revision, ms=ms)


def _reply_to_each(cascade: Cascade, message: str, context: str) -> Reply:
    """A message is taken apart only if that answers something that the whole of it does not."""
    whole = _reply_after(cascade, message, context)
    if whole.match.is_stored:
        return whole
    # A student's number or address says nothing of the question, and a rewritten part would carry it past the mask.
    typed = split_courtesy(message)[0]
    bare = without_personal(typed)
    if bare != typed and split_courtesy(bare)[0]:
        whole = _reply_after(cascade, bare, context)
    questions = split_questions(bare)
    if len(questions) == 1:
        return whole
    parts: dict[object, Reply] = {}
    for question in questions:
        part = replace(_reply_after(cascade, question, context), question=question)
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


def _reply_after(cascade: Cascade, message: str, context: str) -> Reply:
    question = split_courtesy(message)[0]
    completion = complete(question, context) if context else None
    if completion is None:
        reply = cascade.reply(message)
        if context and reply.id and reply.reason is Reason.CONFIDENT and not reply.match.is_stored:
            assumes = changes_subject_unsaid(question, cascade.wording.entries[reply.id].phrasings, context)
            return _only_offered(cascade, reply) if assumes else reply
        return reply
    completed = cascade.reply(completion)
    if completed.outcome is Outcome.ANSWER:
        return replace(completed, reason=Reason.FOLLOW_UP)
    if completed.is_answer or completed.reason in (Reason.OUT_OF_DATE, Reason.OUT_OF_SCOPE):
        return completed
    alone = cascade.reply(message)
    if alone.outcome is Outcome.ARTICLE or (alone.match.is_stored and names_a_subject(question)):
        return alone
    # "Biayanya berapa?" after a question on graduation may be offered the tuition fee, but is never sent it.
    return completed if completed.choices else _only_offered(cascade, alone)


def _only_offered(cascade: Cascade, reply: Reply) -> Reply:
    return cascade.decide("", replace(reply.match, sure_from=math.inf))


def _context(cascade: Cascade, outcome: str, entry: str | None, question: str) -> str:
    """What the student last asked. An answered entry says it whole, even where the student's words were "kalau S2?"."""
    if outcome == Outcome.ANSWER and entry in cascade.wording.entries:
        return cascade.wording.entries[entry].title
    return split_courtesy(question)[0]
