"""The way of one question: the stored answer, choices, an article's excerpt, or "I don't know"."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.answering.follow_ups import excerpts_for
from bot.answering.quoting import section_label
from bot.answering.reply import Reason, Reply
from bot.answering.wording import Wording
from bot.office.hours import Office
from nlu.dialogue.interpreter import Interpretation, Interpreter
from nlu.dialogue.state import Answer, Move, State
from nlu.dialogue.utterance import Utterance
from nlu.matching.match import Candidate, Match, Matcher
from nlu.models.protocols import Encoder
from nlu.text.courtesy import Courtesy
from retrieval.search import RELEVANT, ArticleIndex, Excerpt, to_offer

# From here on, the entries on offer beat any article, and the articles are not searched.
STRONG_CHOICES = 0.8
# Opens the id under which the matcher knows questions that staff have marked out of scope.
OUT_OF_SCOPE = "out of scope: "


@dataclass(frozen=True)
class Cascade:
    """Holds one revision of the base on one day, and never changes. `bot.answering.building` makes it."""

    revision: int
    office: Office
    wording: Wording
    matcher: Matcher
    interpreter: Interpreter | None  # the published pipeline has none, and takes each question on its own
    articles: ArticleIndex
    courtesies: dict[Courtesy, str]  # the base's own entries for greetings, thanks and the like
    on_violence: tuple[str, ...]  # the base's own entries for someone who reports violence, the fittest first
    care_encoder: Encoder | None  # the one that the classifier of needs was fitted with, if that is in use

    @property
    def is_empty(self) -> bool:
        return not (self.wording.entries or self.wording.articles)

    def reply(self, message: Utterance, state: State, *, may_wait: bool = False) -> Reply:
        """Answers one question in its conversation, or returns a greeting.

        With `may_wait`, a message that only opens a question is told to go on.
        """
        match, courtesy = self.matcher.match(message.text, message.words), message.courtesy
        if message.question and self.interpreter:
            return self._reply_to(self.interpreter.interpret(message, match, state, may_wait=may_wait), state)
        if message.question or match.is_stored:
            reply = self.decide(match, lambda: self.articles.likeliest(message.question))
            return replace(reply, reason=Reason.COURTESY) if courtesy and reply.is_answer else reply
        if courtesy in self.courtesies:
            return self.wording.answer(self.courtesies[courtesy], Reason.COURTESY)
        return self.wording.smalltalk(courtesy) if courtesy else self.wording.unknown(Reason.NO_WORDS)

    def _reply_to(self, meaning: Interpretation, state: State) -> Reply:
        if meaning.move is Move.PIECE:
            return self.wording.go_on()
        if state.answer and meaning.move is Move.DETAIL:
            return self._detail(state.answer, meaning)
        reply = self.decide(meaning.match, lambda: excerpts_for(meaning, self.articles))
        if state.answer and meaning.leans and reply.section == state.answer.id:
            return self._detail(state.answer, meaning)
        is_follow_up = meaning.leans and reply.reason is Reason.CONFIDENT
        return replace(reply, move=meaning.move, reason=Reason.FOLLOW_UP if is_follow_up else reply.reason)

    def _detail(self, answer: Answer, meaning: Interpretation) -> Reply:
        held = meaning.held_by(answer)
        if not answer.is_entry and (excerpt := self.articles.excerpt(answer.id)):
            reply = replace(self.wording.part_of_excerpt(excerpt, held.sentences), article_confidence=held.chance)
        else:
            reply = replace(self.wording.part_of_answer(answer.id, held.sentences), confidence=meaning.match.confidence)
        return replace(reply, move=Move.DETAIL, match=meaning.match)

    def decide(self, match: Match, search: Callable[[], list[Excerpt]] = list) -> Reply:
        """Makes the reply for a match. `search` finds the articles' excerpts, should no entry be likely enough."""
        offers = tuple(offer for offer in match.offers if offer.id in self.wording.entries)
        excerpts: list[Excerpt] = []
        if match.offers and match.offers[0].id not in self.wording.entries:
            is_lapsed = not match.offers[0].id.startswith(OUT_OF_SCOPE)
            reply = self.wording.unknown(Reason.OUT_OF_DATE if is_lapsed else Reason.OUT_OF_SCOPE)
        elif match.is_sure:
            reply = self.wording.answer(offers[0].id, Reason.CONFIDENT)
        elif sum(offer.probability for offer in offers) >= STRONG_CHOICES:
            reply = self.wording.choices(offers, match.normalised)
        else:
            excerpts = search()
            reply = self._entries_or_articles(match, offers, excerpts)
        return self._with_evidence(reply, match, next(iter(excerpts), None))

    def _entries_or_articles(self, match: Match, offers: tuple[Candidate, ...], excerpts: list[Excerpt]) -> Reply:
        """Takes whichever is likelier, so that a health question is not offered tuition fees.

        An excerpt's confidence was fitted with no entries to compete with, where the nearest section is often right
        though it lacks some of the question's words. Against entries, it counts only for the share that it holds.
        """
        offered = sum(offer.probability for offer in offers)
        if excerpts and (_weight(excerpts[0]) if offers else excerpts[0].confidence) >= max(RELEVANT, offered):
            return self.wording.excerpt(excerpts[0], Reason.RELEVANT_ARTICLE)
        sections = to_offer(excerpts)
        if offered > sum(map(_weight, sections)):
            return self.wording.choices(offers, match.normalised)
        return self.wording.sections(sections) if sections else self.wording.unknown(Reason.NO_MATCH)

    def chosen(self, id: str, label: str = "") -> Reply:
        """The reply to a button, which may be older than an edit that retired its entry or changed its section.

        Its question is the button's `label`, where that is known.
        """
        if id in self.wording.entries:
            reply = replace(self.wording.answer(id, Reason.CHOSEN), question=self.wording.entries[id].title)
        elif excerpt := self.articles.excerpt(id):
            reply = replace(self.wording.excerpt(excerpt, Reason.CHOSEN), question=section_label(excerpt))
        else:
            reply = self.wording.unknown(Reason.OUT_OF_DATE)
        return replace(reply, question=label if label and reply.is_answer else reply.question, revision=self.revision)

    def _with_evidence(self, reply: Reply, match: Match, excerpt: Excerpt | None) -> Reply:
        entry = self.wording.entries.get(match.best.id) if match.best else None
        return replace(
            reply,
            id=entry.id if entry else None,
            category=entry.category if entry else None,
            confidence=match.confidence if entry else 0.0,
            match=match,
            article_confidence=excerpt.confidence if excerpt else None,
        )


def _weight(excerpt: Excerpt) -> float:
    return excerpt.confidence * excerpt.coverage
