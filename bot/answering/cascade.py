"""The way of one question: the stored answer, choices, an article's excerpt, or "I don't know"."""

from dataclasses import dataclass, replace

from bot.answering.quoting import section_label
from bot.answering.reply import Reason, Reply
from bot.answering.wording import Wording
from bot.office.hours import Office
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
    articles: ArticleIndex
    courtesies: dict[Courtesy, str]  # the base's own entries for greetings, thanks and the like
    on_violence: tuple[str, ...]  # the base's own entries for someone who reports violence, the fittest first
    care_encoder: Encoder | None  # the one that the classifier of needs was fitted with, if that is in use

    def reply(self, message: Utterance) -> Reply:
        """Answers one question on its own, or returns a greeting."""
        match, courtesy = self.matcher.match(message.text, message.words), message.courtesy
        if message.question or match.is_stored:
            return self.decide(message.question, match)
        if courtesy in self.courtesies:
            return self.wording.answer(self.courtesies[courtesy], Reason.COURTESY)
        return self.wording.smalltalk(courtesy) if courtesy else self.wording.unknown(Reason.NO_WORDS)

    def decide(self, question: str, match: Match) -> Reply:
        offers = tuple(offer for offer in match.offers if offer.id in self.wording.entries)
        excerpts: list[Excerpt] = []
        if match.offers and match.offers[0].id not in self.wording.entries:
            is_lapsed = not match.offers[0].id.startswith(OUT_OF_SCOPE)
            reply = self.wording.unknown(Reason.OUT_OF_DATE if is_lapsed else Reason.OUT_OF_SCOPE)
        elif match.is_sure:
            reply = self.wording.answer(offers[0].id, Reason.CONFIDENT)
        elif sum(offer.probability for offer in offers) >= STRONG_CHOICES:
            reply = self.wording.choices(offers)
        else:
            excerpts = self.articles.likeliest(question)
            reply = self._entries_or_articles(offers, excerpts)
        return self._with_evidence(reply, match, next(iter(excerpts), None))

    def _entries_or_articles(self, offers: tuple[Candidate, ...], excerpts: list[Excerpt]) -> Reply:
        """Whichever is likelier, so that a health question is not offered tuition fees."""
        offered = sum(offer.probability for offer in offers)
        if excerpts and excerpts[0].confidence >= max(RELEVANT, offered):
            return self.wording.excerpt(excerpts[0], Reason.RELEVANT_ARTICLE)
        sections = to_offer(excerpts)
        if offered > sum(section.confidence for section in sections):
            return self.wording.choices(offers)
        return self.wording.sections(sections) if sections else self.wording.unknown(Reason.NO_MATCH)

    def chosen(self, id: str) -> Reply:
        """The reply to a button, which may be older than an edit that retired its entry or changed its section."""
        if id in self.wording.entries:
            reply = replace(self.wording.answer(id, Reason.CHOSEN), question=self.wording.entries[id].title)
        elif excerpt := self.articles.excerpt(id):
            reply = replace(self.wording.excerpt(excerpt, Reason.CHOSEN), question=section_label(excerpt))
        else:
            reply = self.wording.unknown(Reason.OUT_OF_DATE)
        return replace(reply, revision=self.revision)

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
