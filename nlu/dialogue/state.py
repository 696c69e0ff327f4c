"""What a conversation has established so far, which the next message may lean on."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from nlu.dialogue.completion import Question, meant_and_ruled_out
from nlu.dialogue.subjects import known_subjects
from nlu.text.analyser import standardise
from nlu.text.phrases import Words
from nlu.text.qualifiers import DEGREE, PROGRAMME

# These describe the student, so they outlast the question that named them. A wave or an exam does not.
_OF_THE_STUDENT = frozenset({DEGREE, PROGRAMME, "class", "route"})
# With one of these the student speaks of themselves. "Berapa UKT S2?" says nothing about who asks.
_OF_ONESELF = frozenset({"saya", "aku", "kami", "anak", "i", "my"})
_EARLIER_KEPT = 3
_OPENING = 600  # characters of an answer


class Move(StrEnum):
    """How a message stands to the conversation before it."""

    NEW = "new"  # a question of its own, which inherits nothing
    SAME_SUBJECT = "same_subject"  # "syaratnya apa?", "kalau S2?"
    SAME_ASKED = "same_asked"  # "kalau asrama?"
    DETAIL = "detail"  # asks for something that the last answer holds
    PIECE = "piece"  # opens a question, and the rest is still to come
    REST = "rest"  # ends a question that was typed in pieces


LEANING = (Move.SAME_SUBJECT, Move.SAME_ASKED)  # these take words from the last question


@dataclass(frozen=True)
class Answer:
    """An answer that was sent: an entry's, or an article's excerpt."""

    id: str  # of the entry or the section
    titles: tuple[str, ...]  # the entry's phrasings, or the section's heading
    sentences: tuple[str, ...]
    is_entry: bool = True

    @cached_property
    def words(self) -> Words:
        return standardise(" ".join(self.sentences))

    @cached_property
    def opening_words(self) -> Words:
        return standardise(" ".join(self.sentences)[:_OPENING])


@dataclass(frozen=True)
class State:
    """The subject and what was asked, the last answer, and what the student has said of themselves."""

    question: Question = field(default_factory=Question)  # the last one, as the entry that answered it would put it
    as_asked: Question = field(default_factory=Question)  # the same, written out in the student's words
    answer: Answer | None = None  # the last one sent
    is_answered: bool = False  # whether that answer was to that question
    offered: tuple[str, ...] = ()  # the choices that the last question got
    turned_down: tuple[str, ...] = ()  # the answers and choices for it that the student has said are wrong
    pieces: tuple[str, ...] = ()  # the messages of a question that is still being typed
    student: Question = field(default_factory=Question)  # its qualifiers are the student's degree and the like
    earlier: tuple[Question, ...] = ()  # the questions before the last, the newest first
    sent: tuple[str, ...] = ()  # the ids of all answers so far
    detail: Question | None = None  # the last message written out, if it was taken to ask for a detail

    @property
    def is_empty(self) -> bool:
        return not (self.question.words or self.pieces)

    @property
    def piece(self) -> Question:
        """All that the pieces say so far."""
        return meant_and_ruled_out(" ".join(self.pieces))[0]

    @property
    def leaned_on(self) -> Question:
        """What gives a message its subject: the pieces if they name one, and otherwise the last question."""
        return self.piece if self.piece.has_subject or not self.question.words else self.question

    def read(self, text: str) -> Question:
        """Reads what a message asks, leaving out what it says that it does not mean."""
        return meant_and_ruled_out(text)[0].renumbered(self.question)

    def is_asked_again(self, message: Question) -> bool:
        """Whether a message only repeats the last question."""
        return message.has_subject and {*message.words} <= {*self.as_asked.words, *self.question.words}

    def is_left_by(self, message: Question) -> bool:
        """Whether a message names a subject that neither the last question nor its answer does."""
        said = (*self.leaned_on.words, *(self.answer.words if self.answer else ()))
        named = known_subjects(message.known_subject)
        return bool(named) and named.isdisjoint(known_subjects(said))

    def moves_for(self, message: Question) -> list[Move]:
        """Lists the ways of writing a message out that could differ from reading it alone."""
        moves = [Move.REST] if self.pieces else []
        if self.question.words:
            moves.append(Move.SAME_SUBJECT)
            if message.subject or message.qualifiers or message.action:
                moves.append(Move.SAME_ASKED)
        return moves

    def leaning(self, message: Question) -> Move:
        """Gives the likeliest move of a message that is known to lean on the conversation."""
        if self.piece.has_subject or not self.question.words:
            return Move.REST
        is_only_a_subject = message.has_subject and not message.asks_something and not message.action
        return Move.SAME_ASKED if is_only_a_subject else Move.SAME_SUBJECT

    def ways_to_put(self, message: Question, move: Move) -> dict[str, Move]:
        """Writes a message out for searching, by its likeliest move and then by the other that leans, if any."""
        others = [one for one in self.moves_for(message) if one is not Move.REST] if move in LEANING else []
        questions = {one: Question.of(self.written_out(message, one)) for one in (move, *others)}
        return {" ".join((*one.words, *self.student.qualifiers_beside(one))): own for own, one in questions.items()}

    def written_out(self, message: Question, move: Move) -> Words:
        """Gives the whole question that a message stands for, if it makes this move."""
        match move:
            case Move.REST | Move.PIECE:
                words = (*self.piece.words, *message.words)
            case Move.SAME_SUBJECT | Move.DETAIL:
                words = message.about_same_subject(self.question)
            case Move.SAME_ASKED:
                words = message.asking_the_same(self.question)
            case Move.NEW:
                words = message.words
        return words

    def asked(self, text: str, move: Move, offered: tuple[str, ...] = ()) -> "State":
        """Gives the state after a student's message."""
        message = self.read(text)
        told = message.qualifiers if move is Move.PIECE or not _OF_ONESELF.isdisjoint(message.words) else ()
        given = {facet: words for facet, words in (*self.student.qualifiers, *told) if facet in _OF_THE_STUDENT}
        student = Question(qualifiers=tuple(given.items()))
        if move is Move.PIECE:
            return replace(self, pieces=(*self.pieces, text), student=student)
        question = as_asked = Question.of(self.written_out(message, move))
        if move is Move.DETAIL:
            return replace(self, pieces=(), student=student, detail=as_asked)
        if move is Move.SAME_SUBJECT:  # stray words would pile up in the subject, turn after turn
            stray = {*message.subject} - {*message.known_subject, *self.question.words}
            question = Question.of(tuple(word for word in as_asked.words if word not in stray))
        earlier = (self.question, *self.earlier)[:_EARLIER_KEPT]
        return State(question, as_asked, self.answer, offered=offered, student=student, earlier=earlier, sent=self.sent)

    def rejected(self, offered: tuple[str, ...] = ()) -> "State":
        """Gives the state after the student has said that the last reply did not help, and been offered others."""
        turned_down = (*self.turned_down, *(self.sent[-1:] if self.is_answered else self.offered))
        asked = self.detail or self.as_asked
        state = replace(self, question=asked, as_asked=asked, detail=None)
        return replace(state, is_answered=False, offered=offered, turned_down=turned_down)

    def answered(self, answer: Answer) -> "State":
        """Gives the state after an answer. An entry's nearest phrasing says the question better than the student."""
        question = self.question
        if answer.is_entry:
            phrasings = (meant_and_ruled_out(text)[0] for text in answer.titles[:20])
            nearest = max(phrasings, key=lambda one: len({*one.words} & {*self.as_asked.words}) + bool(one.subject))
            subject = () if nearest.known_subject else question.known_subject
            question = Question.of((*nearest.words, *subject, *question.qualifiers_beside(nearest)))
        return replace(self, question=question, answer=answer, is_answered=True, sent=(*self.sent, answer.id))
