"""Shows staff which entries and recent questions an announcement would cover, before they post it."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from bot.announcing.rushes import RushShown, open_rushes, quotable, wording_of
from bot.answering.covering import Coverage
from bot.answering.harms import harms_told
from bot.answering.live_base import LiveBase
from bot.answering.reply import Outcome
from bot.office import announcements
from bot.office.clock import now
from bot.office.relative_dates import last_day_named
from knowledge_base.chats.grades import wording_key
from knowledge_base.chats.rushes import Asked, questions_between, settle_rush
from knowledge_base.content.announcements import Announcement, Reach
from knowledge_base.records import Entry
from knowledge_base.storage.database import Transaction

RECENT = timedelta(days=7)
MOST_READ = 300  # of the latest questions, at about two milliseconds each
_OTHER_ENTRIES, _OTHER_QUESTIONS = 6, 8  # that are not covered, and that staff may want to add
_SAMPLES = 8  # wordings of a rush, which an announcement for it starts with
_WORTH_SHOWING = 0.1  # the chance from which a question that is not covered is one of those


@dataclass(frozen=True)
class EntryReached:
    """An entry that an announcement covers or comes near."""

    entry: Entry
    is_covered: bool
    sent: int  # how many of the recent questions got it


@dataclass(frozen=True)
class QuestionReached:
    """A recent wording, as masked, that an announcement's words cover or come near."""

    text: str
    is_covered: bool
    times: int


@dataclass(frozen=True)
class Preview:
    """An announcement that is ready to post, with what it would cover."""

    announcement: Announcement  # with the entries that are proposed for it
    entries: list[EntryReached]
    questions: list[QuestionReached]  # without those that go by their entry
    read: int  # recent questions
    outlived_by: date | None  # a day that its text names and that it would not see
    rushes: list[int]  # the open ones whose questions it mostly covers

    @property
    def covered(self) -> int:
        """How many of the recent questions would have got it."""
        by_entry = sum(one.sent for one in self.entries if one.is_covered)
        return by_entry + sum(one.times for one in self.questions if one.is_covered)


def draft_for(rush: RushShown | None, author: str) -> Announcement:
    """Starts an announcement, with the commonest wordings of any rush that it is for as its sample questions."""
    samples = tuple(rush.wordings[:_SAMPLES]) if rush else ()
    return Announcement(text="", author=author, written=now(), ends=now(), reach=Reach(questions=samples))


def publish(transaction: Transaction, tried: Preview, *, rush: int | None = None) -> Announcement:
    """Posts an announcement. That settles the rush that it was written for, and any other that it covers."""
    posted = announcements.post(transaction, tried.announcement)
    for id in filter(None, {rush, *tried.rushes}):
        settle_rush(transaction, id)
    return posted


def preview(live_base: LiveBase, draft: Announcement) -> Preview:
    """Adds to a draft the entries that it seems to bear on, but for those that staff spared, and tries it."""
    coverage, reach = live_base.coverage, draft.reach
    entries, near = coverage.cascade.wording.entries, coverage.entries_near(draft)
    proposed = (id for id in coverage.proposed(near) if id not in reach.spared_entries)
    ticked = tuple(dict.fromkeys([*reach.entries, *proposed]))
    announcement = replace(draft, reach=replace(reach, entries=ticked))
    decided = [*ticked, *reach.spared_entries]
    listed = [*decided, *[id for id in near if id not in decided][:_OTHER_ENTRIES]]

    with live_base.database.read() as transaction:
        recent = quotable(transaction, questions_between(transaction, now() - RECENT, now(), limit=MOST_READ))
        rushes = open_rushes(transaction, now())
    sent = Counter(map(_entry_sent, recent))
    return Preview(
        announcement,
        [EntryReached(entries[id], id in ticked, sent[id]) for id in listed if id in entries],
        _questions_reached(coverage, announcement, [one for one in recent if _entry_sent(one) not in decided]),
        len(recent),
        _outlived_by(live_base, announcement),
        [one.id for one in rushes if _mostly_covers(coverage, announcement, one.wordings[:MOST_READ])],
    )


def _entry_sent(asked: Asked) -> str | None:
    return asked.entry if asked.outcome == Outcome.ANSWER else None


def _questions_reached(coverage: Coverage, announcement: Announcement, asked: list[Asked]) -> list[QuestionReached]:
    """Lists the wordings that are covered, and then a few that come near, the likeliest first."""
    wordings: dict[str, str] = {}
    times = Counter(wordings.setdefault(wording_key(text), text) for text in filter(None, map(wording_of, asked)))
    chances = {text: coverage.chance(announcement, text) for text in times}
    likely = [text for text in sorted(times, key=lambda text: -chances[text]) if chances[text] >= _WORTH_SHOWING]
    least = coverage.relater.weights.question_from
    reached = [QuestionReached(text, chances[text] >= least, times[text]) for text in likely if not harms_told(text)]
    return reached[: sum(one.is_covered for one in reached) + _OTHER_QUESTIONS]


def _mostly_covers(coverage: Coverage, announcement: Announcement, wordings: list[str]) -> bool:
    return 2 * sum(coverage.covers(announcement, text) for text in wordings) >= max(len(wordings), 1)


def _outlived_by(live_base: LiveBase, announcement: Announcement) -> date | None:
    zone = live_base.cascade.office.zone
    day = last_day_named(announcement.text, announcement.written.astimezone(zone).date())
    return day if day and announcement.ends <= datetime.combine(day, time(), zone) else None
