"""What each kind of reply says, given the base as it stands on one day."""

import re
from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from bot.answering.labels.choosing import Offer, labels_for
from bot.answering.quoting import cited_place, distinct_labels, quotation
from bot.answering.reply import Choice, Outcome, Reason, Reply
from bot.answering.sentences import only_sentences
from bot.office.hours import Office
from bot.office.texts import Texts, fill
from knowledge_base.markup import Span, parse, plain_text
from knowledge_base.records import Article, Entry
from nlu.care.classifier import Need
from nlu.dialogue.state import Move
from nlu.matching.match import Candidate, Doubt
from nlu.text.courtesy import Courtesy
from retrieval.search import Excerpt

_LABELLED_AHEAD = 100  # entries, at about a millisecond each; others are labelled when they are first offered
_TITLES_LISTED = 8  # in place of topics, for a base with no categories or no entries
_NOTICE_REASONS = {
    Need.DANGER: Reason.EMERGENCY,
    Need.VIOLENCE: Reason.REFERRAL,
    Need.STAFF: Reason.WANTS_STAFF,
    Need.RECORDS: Reason.PERSONAL_RECORDS,
}


@dataclass(frozen=True)
class Wording:
    """Makes each kind of reply from the office's texts and from what may be sent on one day."""

    texts: Texts
    day: date
    entries: dict[str, Entry]  # only those that may be sent on that day
    articles: dict[str, Article]

    def warm_up(self) -> None:
        """Works out the labels that the entries could have, so that the first choices do not wait."""
        for entry in islice(self.entries.values(), _LABELLED_AHEAD):
            labels_for([Offer(entry, entry.answer_on(self.day))], "", also="")

    def answer(self, id: str, reason: Reason) -> Reply:
        entry = self.entries[id]
        return Reply(
            outcome=Outcome.ANSWER,
            reason=reason,
            body=parse(entry.answer_on(self.day)),
            id=id,
            confidence=1.0,
            category=entry.category,
            follow_ups=tuple(Choice(id, self.entries[id].title) for id in entry.follow_ups if id in self.entries),
            attachment=entry.attachment,
        )

    def part_of_answer(self, id: str, sentences: Collection[int]) -> Reply:
        """Sends some sentences of an entry's answer, with a button for the whole."""
        whole = self.answer(id, Reason.DETAIL)
        if not (part := only_sentences(whole.body, sentences)):
            return whole
        return replace(whole, body=part, follow_ups=(Choice(id, self.texts.button_whole_answer),), attachment=None)

    def choices(self, offers: tuple[Candidate, ...], question: str) -> Reply:
        """Offers entries as buttons, each labelled for the question, which is in standard words."""
        which = offers[0].doubt in (Doubt.UNSPECIFIED, Doubt.SHARED)
        entries = ((self.entries[offer.id], offer.phrasing) for offer in offers)
        listed = [Offer(entry, entry.answer_on(self.day), nearest) for entry, nearest in entries]
        if all(offer.doubt in (Doubt.UNSPECIFIED, Doubt.CONFLICT) for offer in offers):
            listed.sort(key=lambda one: re.findall(r"\d+", one.entry.title))  # so that choice 1 is wave 1
        labels = labels_for(listed, question, also=self.texts.label_also)
        return Reply(
            outcome=Outcome.CHOICES,
            reason=Reason.DOUBTFUL,
            body=parse(self.texts.which if which else self.texts.choices),
            choices=tuple(Choice(one.entry.id, label) for one, label in zip(listed, labels, strict=True)),
        )

    def excerpt(self, excerpt: Excerpt, reason: Reason) -> Reply:
        article = self.articles[excerpt.id]
        return Reply(
            outcome=Outcome.ARTICLE,
            reason=reason,
            body=quotation(excerpt, article, self.texts),
            follow_ups=(Choice(excerpt.whole_id, self.texts.button_whole_section),) if excerpt.whole_id else (),
            # A chat app sends the file itself, so it comes with the whole section and not with every quote from one.
            attachment=None if excerpt.whole_id else article.shared_file or None,
            articles=(article.id,),
            section=excerpt.section_id,
            cited=cited_place(excerpt),
        )

    def part_of_excerpt(self, excerpt: Excerpt, sentences: Collection[int]) -> Reply:
        """Quotes some sentences of an excerpt, under the same citation."""
        if part := only_sentences([Span(excerpt.text)], sentences):
            whole_id = excerpt.whole_id or excerpt.section_id
            excerpt = replace(excerpt, text=plain_text(part), stressed=(), whole_id=whole_id)
        return self.excerpt(excerpt, Reason.DETAIL)

    def sections(self, excerpts: Sequence[Excerpt]) -> Reply:
        """Offers sections as buttons. If the rule differs by degree or the like, it says so."""
        labels = distinct_labels(excerpts)
        return Reply(
            outcome=Outcome.CHOICES,
            reason=Reason.DOUBTFUL_ARTICLE,
            body=parse(self.texts.which_scope if excerpts[0].has_twin else self.texts.sections),
            choices=tuple(Choice(one.section_id, label) for one, label in zip(excerpts, labels, strict=True)),
            sections=tuple(self.excerpt(one, Reason.CHOSEN).text for one in excerpts),
            has_twins=excerpts[0].has_twin,
        )

    def smalltalk(self, courtesy: Courtesy) -> Reply:
        return Reply(outcome=Outcome.SMALLTALK, reason=Reason.COURTESY, body=parse(getattr(self.texts, courtesy)))

    def go_on(self) -> Reply:
        return Reply(outcome=Outcome.SMALLTALK, reason=Reason.UNFINISHED, move=Move.PIECE, body=parse(self.texts.go_on))

    def topics(self) -> Reply:
        """Lists the topics as text. A conversation shows the menu in its place."""
        entries, articles, texts = self.entries.values(), self.articles.values(), self.texts
        lists = (
            (texts.menu, sorted({entry.category for entry in entries if entry.category}, key=str.casefold)),
            (texts.menu_entries, [entry.title for entry in entries][:_TITLES_LISTED]),
            (texts.menu_articles, [article.title for article in articles if article.title][:_TITLES_LISTED]),
        )
        opening, listed = next((one for one in lists if one[1]), (texts.menu_empty, []))
        body = (*parse(opening), *(Span(f"\n• {name}") for name in listed))
        return Reply(outcome=Outcome.SMALLTALK, reason=Reason.TOPICS, body=body)

    def unknown(self, reason: Reason, **blanks: object) -> Reply:
        text = {
            Reason.NO_MATCH: self.texts.unknown,
            Reason.OUT_OF_SCOPE: self.texts.unknown,
            Reason.OUT_OF_DATE: self.texts.out_of_date,
            Reason.NO_WORDS: self.texts.no_words,
            Reason.TOO_LONG: self.texts.too_long,
            Reason.REJECTED: self.texts.not_helped,
        }[reason]
        return Reply(outcome=Outcome.UNKNOWN, reason=reason, body=parse(fill(text, **blanks)))

    def with_notice(self, reply: Reply, needs: Set[Need], office: Office, told: Set[Need] = frozenset()) -> Reply:
        """Opens a reply with the notice for each need. A reply that says nothing becomes the notices alone.

        A student who has been `told` where to report violence is only reminded of it.
        """
        ordered = [need for need in Need if need in needs]
        pieces = [*(self._notice(need, office, told) for need in ordered), reply.body]
        return replace(
            reply,
            body=tuple(span for piece in pieces if piece for span in (Span("\n\n"), *piece))[1:],
            reason=reply.reason if reply.body else _NOTICE_REASONS[ordered[0]],
            urgent=Need.DANGER in needs,
            referral=Need.VIOLENCE in needs,
            records=Need.RECORDS in needs,
        )

    def _notice(self, need: Need, office: Office, told: Set[Need]) -> tuple[Span, ...]:
        texts = self.texts
        text = {
            Need.DANGER: texts.urgent,
            Need.VIOLENCE: texts.referral_again if need in told else texts.referral,
            Need.STAFF: texts.staff_offer,
            Need.RECORDS: texts.records,
        }[need]
        satgas, place = office.satgas or texts.satgas_unknown, office.records_place or texts.records_place_unknown
        return parse(fill(text, satgas=satgas, place=place))
