"""Adds to a reply what the base cannot give: where to get help, a person, or where one's own records are.

Nothing here touches the database. `confidential.py` keeps such messages from staff.
"""

from collections.abc import Sequence, Set
from dataclasses import replace

from bot.answering.cascade import Cascade
from bot.answering.harms import harms_of
from bot.answering.reply import Choice, Outcome, Reason, Reply
from bot.conversation.confidential import lead_up
from bot.conversation.history import last_reply
from knowledge_base.chats.chat_log import Exchange
from nlu.care.continuations import asks_something, goes_on_about, question_beside_a_report, tells_where
from nlu.care.fitting_entries import speaks_of_violence, tells_where_to_look
from nlu.care.needs import HARMS, Need, harms_in, needs_of
from nlu.care.patterns import says_danger
from nlu.dialogue.state import State
from nlu.dialogue.utterance import Utterance
from nlu.matching.match import Candidate
from nlu.text.courtesy import Courtesy

# Choices stay beside a notice if together they are this likely, since the notice may be a false one.
_LIKELY_CHOICES = 0.5
# Beside the notice on personal records, an entry is offered from these probabilities on.
_OFFER_LOOK_UP, _OFFER_OTHER = 0.1, 0.5
_MOST_CHOICES = 3
_PIECES_JOINED = 3


def with_care(cascade: Cascade, message: Utterance, reply: Reply, history: Sequence[Exchange]) -> Reply:
    """Opens the reply with any notice that the message calls for. `history` is its conversation, the newest first."""
    # An entry that answers the message as it stands is good reason to think it an ordinary question.
    is_answered = all(part.reason is Reason.CONFIDENT for part in reply.parts)
    needs = needs_of(message, cascade.care_encoder, only_plain=is_answered)
    if harms := (needs & HARMS or _harms_in_context(cascade, message, reply, history)):
        told = frozenset().union(*(harms_of(one.evidence) for one in history))
        parts = _beside_help(cascade, message, reply, harms)
        if Need.VIOLENCE in harms - told:
            parts = _with_entry_on_violence(cascade, reply, parts)
        reply = _noticed(cascade, harms, parts or [_emptied(reply)], told)
    elif Need.STAFF in needs and not any(_is_worth_keeping(part) and not _is_guessed(part) for part in reply.parts):
        reply = _noticed(cascade, {Need.STAFF}, [_emptied(reply)])
    elif Need.RECORDS in needs and not reply.match.is_stored:
        parts = list(reply.parts) if reply.also else [_beside_records(cascade, message, reply)]
        reply = _noticed(cascade, {Need.RECORDS}, parts)
    return replace(reply, wants_staff=True) if Need.STAFF in needs else reply


def _harms_in_context(cascade: Cascade, message: Utterance, reply: Reply, history: Sequence[Exchange]) -> Set[Need]:
    """Finds the harms that a message goes on about, or that it tells of together with the pieces typed before it."""
    if (previous := last_reply(history)) and (earlier := harms_of(previous.evidence)):
        if message.courtesy is Courtesy.FAREWELL:  # it must not be wished well
            return earlier & {Need.DANGER}
        if tells_where(message):  # whatever entry there is on that place
            return earlier
        return {harm for harm in earlier if _is_unsettled(reply) and goes_on_about(harm, message)}
    whole = message.text
    for piece in lead_up(history)[:_PIECES_JOINED]:
        whole = f"{piece.question} {whole}"
        if harms := harms_in(Utterance(whole, whole), cascade.care_encoder, only_plain=True):
            return harms
    return set()


def _is_unsettled(reply: Reply) -> bool:
    return reply.outcome in (Outcome.UNKNOWN, Outcome.CHOICES) or reply.reason in (Reason.UNFINISHED, Reason.TOPICS)


def _is_worth_keeping(part: Reply) -> bool:
    offered = sum(offer.probability for offer in part.match.offers)
    return part.is_answer or (bool(part.choices) and max(offered, part.article_confidence or 0) >= _LIKELY_CHOICES)


def _is_guessed(part: Reply) -> bool:
    """Whether a reply rests on taking the message for more about the last subject."""
    return part.reason in (Reason.DETAIL, Reason.FOLLOW_UP)


def _emptied(reply: Reply) -> Reply:
    """Keeps a reply's evidence, and nothing that it said."""
    return Reply(outcome=Outcome.UNKNOWN, reason=Reason.NO_MATCH, body=(), match=reply.match)


def _noticed(cascade: Cascade, needs: Set[Need], parts: list[Reply], told: Set[Need] = frozenset()) -> Reply:
    first, *rest = (replace(part, also=()) for part in parts)
    return replace(cascade.wording.with_notice(first, needs, cascade.office, told), also=tuple(rest))


def _beside_help(cascade: Cascade, message: Utterance, reply: Reply, harms: Set[Need]) -> list[Reply]:
    """Picks what stays after a notice of help: the answer to any ordinary question, and never "I don't know"."""
    if not reply.also and (question := question_beside_a_report(message)):
        alone = cascade.reply(question, State())  # the report beside it blurs the match
        if alone.is_answer:
            return [alone]
    if not (reply.also or reply.match.is_stored) and _is_beside_the_point(cascade, message, reply, harms):
        return [_only_suggested(cascade, reply)]
    has_room_for_choices = asks_something(message) and not says_danger(message.all_words)
    return [part for part in reply.parts if part.is_answer or (has_room_for_choices and _is_worth_keeping(part))]


def _is_beside_the_point(cascade: Cascade, message: Utterance, reply: Reply, harms: Set[Need]) -> bool:
    """Whether a report was matched by its setting, such as a dormitory, or taken for more about the last subject.

    So is "lapor ke mana?" when it finds where to report something else, such as a wrong grade.
    """
    if not asks_something(message) or _is_guessed(reply):
        return True
    is_on_violence = (reply.outcome is Outcome.ANSWER and reply.id in cascade.on_violence) or speaks_of_violence(
        reply.text
    )
    return Need.VIOLENCE in harms and reply.is_answer and not is_on_violence


def _only_suggested(cascade: Cascade, reply: Reply) -> Reply:
    """Turns a sure answer into a button, in case the notice is a false one."""
    entry = cascade.wording.entries[reply.id] if reply.reason is Reason.CONFIDENT and reply.id else None
    return replace(_emptied(reply), follow_ups=(Choice(entry.id, entry.title),) if entry else ())


def _with_entry_on_violence(cascade: Cascade, reply: Reply, parts: list[Reply]) -> list[Reply]:
    """Puts first the base's own entry on violence: the one that was answered, or else the fittest."""
    if not cascade.on_violence or any(part.is_answer and part.id in cascade.on_violence for part in parts):
        return parts
    entry = replace(cascade.wording.answer(cascade.on_violence[0], Reason.REFERRAL), match=reply.match)
    return [entry, *(part for part in parts if part.is_answer)]


def _beside_records(cascade: Cascade, message: Utterance, reply: Reply) -> Reply:
    """Sends or offers the entry on how to look a record up. One that merely shares its subject is only offered."""
    entries = cascade.wording.entries
    if reply.outcome is Outcome.ARTICLE or (reply.is_answer and tells_where_to_look(entries[reply.id or ""].phrasings)):
        return reply
    reworded = cascade.matcher.match(f"cara melihat {message.question}")
    look_ups = [
        found
        for found in (*reworded.candidates, *reply.match.candidates)
        if found.id in entries
        and found.probability >= _OFFER_LOOK_UP
        and tells_where_to_look(entries[found.id].phrasings)
    ]
    if reworded.is_sure and reworded.best in look_ups:
        return cascade.decide(reworded)
    others = [found for found in reply.match.offers if found.id in entries and found.probability >= _OFFER_OTHER]
    offers: dict[str, Candidate] = {found.id: found for found in (*look_ups, *others)}
    if not offers:
        return _emptied(reply)
    offered = cascade.wording.choices(tuple(offers.values())[:_MOST_CHOICES], reworded.normalised)
    return replace(offered, id=reply.id, confidence=reply.confidence, category=reply.category, match=reply.match)
