"""Works out the state of a conversation from its logged exchanges, so that any server can take its next turn."""

from collections.abc import Sequence
from functools import lru_cache

from bot.answering.cascade import Cascade
from bot.answering.follow_ups import as_answer
from bot.answering.reply import Outcome, Reason, Reply
from bot.answering.sentences import sentences_of
from bot.conversation.history import move_of, reason_of, sent_by, thread_of
from knowledge_base.chats.chat_log import Exchange
from knowledge_base.chats.masking import without_personal
from knowledge_base.cleaning import storable
from knowledge_base.markup import unmarked
from nlu.dialogue.state import Answer, Move, State
from nlu.dialogue.utterance import Utterance

READ_AT_MOST = 4096  # characters of a message that is too long to answer, and may yet tell of harm
_SAYS_NOTHING = (Reason.COURTESY, Reason.NO_WORDS, Reason.TOO_LONG, Reason.TOPICS, Reason.WANTS_STAFF)


def read(message: str) -> Utterance:
    """Finds the question in a message. A student's name or number says nothing about it, so they are left out."""
    text = storable(message[:READ_AT_MOST]).strip()
    return Utterance.read(text, without_personal(text))


def state_of(cascade: Cascade, history: Sequence[Exchange]) -> State:
    """Replays a conversation's exchanges, which come newest first. What the base no longer holds is forgotten."""
    state = State()
    for one in reversed(thread_of(history)):
        question = _logged_question(one.question)
        state = _after(cascade, state, question, reason_of(one), move_of(one), one.choices, sent_by(one))
    return state


def state_after(cascade: Cascade, state: State, reply: Reply) -> State:
    """Gives the state in which the next question of the same message is read."""
    sent = reply.id if reply.outcome is Outcome.ANSWER else reply.section
    return _after(
        cascade, state, reply.question, reply.reason, reply.move, tuple(one.id for one in reply.choices), sent
    )


def _after(
    cascade: Cascade,
    state: State,
    question: str,
    reason: str | None,
    move: Move,
    offered: tuple[str, ...],
    sent: str | None,
) -> State:
    if reason == Reason.REJECTED:
        return state.rejected(offered)
    if reason == Reason.CHOSEN:  # a choice settles the question that it was offered for, and a menu's entry is new
        state = state if sent in state.offered else state.asked(question, Move.NEW)
    elif reason not in _SAYS_NOTHING:  # the rest of a question is logged together with its pieces
        state = state.asked(question, Move.NEW if move is Move.REST else move, offered)
    else:
        return state
    answer = _answer(cascade, sent) if sent else None
    return state.answered(answer) if answer and answer.sentences else state


def _answer(cascade: Cascade, id: str) -> Answer | None:
    if entry := cascade.wording.entries.get(id):
        return _entry_as_answer(id, entry.phrasings, entry.answer_on(cascade.wording.day))
    excerpt = cascade.articles.excerpt(id)
    return as_answer(excerpt) if excerpt else None


@lru_cache(maxsize=512)  # so that its words are read once
def _entry_as_answer(id: str, phrasings: tuple[str, ...], markup: str) -> Answer:
    return Answer(id, phrasings, tuple(sentence.text for sentence in sentences_of(unmarked(markup))))


@lru_cache(maxsize=4096)  # each is read again at every later turn of its conversation
def _logged_question(masked: str) -> str:
    return read(masked).question
