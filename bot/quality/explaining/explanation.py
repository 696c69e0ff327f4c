"""Gathers what can be said of one reply: why it was given, how the question was read, and what staff can do next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.answering.cascade import OUT_OF_SCOPE, Cascade
from bot.answering.reply import Outcome, Reason, Reply
from bot.conversation.context import read
from bot.quality.explaining import rewrites
from bot.quality.explaining.comparing import EntryRead, related_words, shared_words, why_doubted
from bot.quality.explaining.sentences import Says, Sentence, percent, quoted
from knowledge_base.markup import shorten
from knowledge_base.records import Entry
from nlu.matching.index import EntryIndex
from nlu.matching.match import WORKING_MARK, WORTH_A_BUTTON, Candidate, Doubt
from nlu.matching.matcher import HybridMatcher
from nlu.matching.reading import Reading
from nlu.text.analyser import standardise
from nlu.text.concepts import Role
from nlu.text.stemming import stem
from retrieval.search import RELEVANT

_MOST_ENTRIES = 3
_MOST_UNKNOWN = 5
_LIKELY_CATEGORY = 0.2
_WORTH_A_PHRASING = 0.1
_FROM_ARTICLES = (Reason.RELEVANT_ARTICLE, Reason.DOUBTFUL_ARTICLE)
_GREETINGS = (Reason.COURTESY, Reason.UNFINISHED)
_UNSETTLED = (Reason.NO_MATCH, Reason.DOUBTFUL, Reason.DOUBTFUL_ARTICLE)


@dataclass(frozen=True)
class Considered:
    """An entry that was in the running, and how it stands to the question."""

    candidate: Candidate
    remarks: list[Sentence]


@dataclass(frozen=True)
class Explanation:
    """What can be said of one part of a reply."""

    reasons: list[Sentence]
    reading: list[Sentence]
    categories: list[tuple[str, float]]  # the office's own, and none that the matcher made up
    considered: list[Considered]
    next_steps: list[Sentence]


def explain(cascade: Cascade, reply: Reply, unsent: Sequence[Entry] = ()) -> Explanation:
    """Explains one part of a reply. `unsent` are the drafts and the retired entries, of which the bot knows nothing."""
    if reply.reason in (Reason.EMERGENCY, Reason.REFERRAL):  # no entry or article had a part in such a reply
        return Explanation(list(_reasons(cascade, reply)), [], [], [], [])
    question = read(reply.question).question
    is_matched = bool(reply.match.candidates) or reply.reason in (*_FROM_ARTICLES, Reason.NO_MATCH)
    unknown = _unknown_words(cascade, question) if reply.reason in _UNSETTLED else []
    reading = list({str(one): one for one in _reading(cascade, reply, question)}.values()) if is_matched else []
    likeliest = reply.match.likeliest_categories(_MOST_ENTRIES) if len(reply.match.categories) > 1 else []
    return Explanation(
        list(_reasons(cascade, reply)),
        reading + ([Sentence(Says.UNKNOWN_WORDS, {"words": quoted(unknown)})] if unknown else []),
        [(name, share) for name, share in likeliest if share >= _LIKELY_CATEGORY and not name.startswith(WORKING_MARK)],
        [Considered(one, list(_remarks(cascade, reply, question, one))) for one in _in_the_running(reply)],
        list(_next_steps(cascade, reply, unknown, unsent)),
    )


def _reasons(cascade: Cascade, reply: Reply) -> Iterator[Sentence]:
    """Gives the reason for each notice that opens the reply, and then for the rest of it."""
    noticed = {Reason.EMERGENCY: reply.urgent, Reason.REFERRAL: reply.referral, Reason.PERSONAL_RECORDS: reply.records}
    yield from (Sentence(reason) for reason, is_given in noticed.items() if is_given and reason is not reply.reason)
    if reply.reason is Reason.NO_MATCH and cascade.is_empty:
        yield Sentence(Says.EMPTY_BASE)
    elif reply.reason is Reason.DOUBTFUL and reply.records:
        yield Sentence(Says.RELATED_OFFERED)
    elif reply.has_twins:
        yield Sentence(Says.RULE_DIFFERS)
    elif reply.reason is Reason.CONFIDENT and not reply.match.sure_from:
        yield Sentence(Says.NEAREST_IS_SENT)
    elif reply.reason is Reason.CONFIDENT and reply.match.is_stored:
        yield Sentence(Says.STORED)
    else:
        yield Sentence(reply.reason, {"sure_from": percent(reply.match.sure_from)})
    if reply.reason is Reason.DOUBTFUL and (reply.article_confidence or 0) >= RELEVANT:
        yield Sentence(Says.SECTION_PASSED_OVER)
    if reply.announcements and reply.reason is not Reason.ANNOUNCED:
        yield Sentence(Says.GREETED_WITH_ANNOUNCEMENT if reply.reason in _GREETINGS else Says.WITH_ANNOUNCEMENT)


def _index(cascade: Cascade) -> EntryIndex | None:
    return cascade.matcher.index if isinstance(cascade.matcher, HybridMatcher) else None


def _reading(cascade: Cascade, reply: Reply, question: str) -> Iterator[Sentence]:
    """Entries and articles each read a question in their own words. This follows the ones that gave the reply."""
    index, stages = _index(cascade), cascade.articles.stages
    if stages and (reply.reason in _FROM_ARTICLES or not reply.match.candidates):
        sent = reply.own_text if reply.outcome is Outcome.ARTICLE else ""
        yield from rewrites.read_for_articles(question, stages, " ".join([sent, *reply.sections]))
    elif index:
        entry = cascade.wording.entries.get(reply.id or "")
        nearest = f"{reply.match.candidates[0].phrasing}. {entry.answer_on(cascade.wording.day)}" if entry else ""
        yield from rewrites.read_for_entries(question, index.reader, nearest)


def _unknown_words(cascade: Cascade, question: str) -> list[str]:
    """Lists the question's telling words that neither the entries nor the articles have, in any form or sense."""
    index, stages = _index(cascade), cascade.articles.stages
    unknown = []
    if index:
        reading, known = index.reader.question(question), index.vocabulary
        terms = (term for term in reading.terms if term.role > Role.SETTING and term.stem not in known.by_stem)
        unknown.append({term.word for term in terms if known.by_concept.keys().isdisjoint(term.concepts)})
    elif cascade.wording.entries:  # another method has read them
        return []
    if stages:
        query, stems = stages.reader.read(question), {*stages.corpus.stems.values(), *stages.corpus.usual_names}
        absent = {one.term for one in query.keywords if one.role > Role.SETTING and not one.held_by(stems)}
        unknown.append({word for word in query.words if stem(word) in absent})
    words = filter(str.isalpha, dict.fromkeys(standardise(question)))
    return [word for word in words if unknown and all(word in one for one in unknown)][:_MOST_UNKNOWN]


def _in_the_running(reply: Reply) -> list[Candidate]:
    """Picks the entries that had a chance or got a button, or else the nearest where nothing was found."""
    offered, candidates = {choice.id for choice in reply.choices}, reply.match.candidates
    likely = [one for one in candidates[:_MOST_ENTRIES] if one.probability >= WORTH_A_BUTTON]
    likely += [one for one in candidates if one.id in offered and one not in likely]
    return likely or list(candidates[:1] if reply.reason is Reason.NO_MATCH else ())


def _remarks(cascade: Cascade, reply: Reply, question: str, found: Candidate) -> Iterator[Sentence]:
    """Says nothing of a question that was marked out of scope, since that is in a student's words."""
    matcher = cascade.matcher
    if not (isinstance(matcher, HybridMatcher) and (index := matcher.index)) or found.id.startswith(OUT_OF_SCOPE):
        return
    place = next(place for place, topic in enumerate(matcher.topics) if topic.id == found.id)
    topic, reading = matcher.topics[place], _matched(index, reply, question)
    answer = index.reader.read(standardise(topic.answer))
    entry = EntryRead(topic, index.phrasings[place], answer, index.specifics[place])
    if not reply.match.is_stored:
        yield from shared_words(reading, question, entry, index.reader)
        yield from related_words(reading, entry)
    if found.doubt and not (reply.outcome is Outcome.ANSWER and reply.id == found.id):
        yield why_doubted(found.doubt, reading, entry)


def _matched(index: EntryIndex, reply: Reply, question: str) -> Reading:
    """Reads the question as it was matched, which for a follow-up includes words from the one before."""
    reading, matched = index.reader.question(question), tuple(reply.match.normalised.split())
    return reading if reading.words == matched else index.reader.read(matched)


def _next_steps(cascade: Cascade, reply: Reply, unknown: list[str], unsent: Sequence[Entry]) -> Iterator[Sentence]:
    def about(says: Says, id: str, title: str) -> Sentence:
        return Sentence(says, {"entry": quoted([shorten(title, 80)])}, id)

    best, entries = reply.match.best, cascade.wording.entries
    words = standardise(reply.question)
    drafts = (one for one in unsent if not reply.match.is_stored and words in map(standardise, one.phrasings))
    if reply.announcements and reply.reason not in _GREETINGS:
        yield Sentence(Says.CHECK_ANNOUNCEMENT)
    if words and (draft := next(drafts, None)):
        yield about(Says.PUBLISH, draft.id, draft.title)
    elif best and reply.reason is Reason.OUT_OF_DATE:
        yield about(Says.CHECK_DATES, best.id, best.phrasing)
    elif reply.reason is Reason.NO_MATCH and cascade.is_empty:
        yield Sentence(Says.FILL_BASE)
    elif best and best.doubt is Doubt.SHARED:
        yield about(Says.KEEP_IN_ONE, best.id, entries[best.id].title if best.id in entries else best.id)
    elif reply.tells_of_help or reply.records or reply.match.is_stored:
        return
    elif reply.reason in _UNSETTLED:
        # A question that names less than an entry, or something else, would make a harmful phrasing for it.
        if best and best.id in entries and best.probability >= _WORTH_A_PHRASING and best.doubt in (None, Doubt.THIN):
            yield about(Says.ADD_PHRASING, best.id, entries[best.id].title)
        # With more unknown words, or one that an entry rules out, the question is most likely about something new.
        if len(unknown) == 1 and not (best and best.doubt is Doubt.CONFLICT):
            yield Sentence(Says.ADD_SYNONYM, {"words": quoted(unknown)})
        yield Sentence(Says.NEW_ENTRY)
    elif reply.reason in (Reason.CONFIDENT, Reason.RELEVANT_ARTICLE, Reason.OUT_OF_SCOPE, Reason.UNFINISHED):
        yield Sentence(Says.OWN_ENTRY)
