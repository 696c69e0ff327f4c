"""Notices when many students suddenly ask about one thing that the bot misses, and tells staff once.

Questions are alike if they name the same subject, in any of its names. "Siakad down?" and "portalnya kapan normal?"
ask different things, so the review queue keeps them apart, but one announcement answers both.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import fmean

from bot.answering.covering import Coverage
from bot.office import staff_texts
from bot.tickets.notices import Notices
from bot.tickets.wordings import MAX_WORDING, bare_wording
from knowledge_base.chats import rushes
from knowledge_base.chats.grades import wording_key
from knowledge_base.chats.rushes import Asked, Rush
from knowledge_base.content.units import read_units
from knowledge_base.delivery.messages import Button, Message, Tap, Verb
from knowledge_base.markup import Span
from knowledge_base.storage.database import Database, Transaction
from knowledge_base.storage.leases import take_turns
from knowledge_base.tickets.visibility import Visibility, hidden_exchanges
from nlu.announcing.surprise import chance_of_run
from nlu.announcing.terms import telling
from nlu.text.analyser import standardise
from nlu.text.concepts import terms_in

WINDOW = timedelta(hours=1)
LEAST_STUDENTS = 5
# A rush is a count that the week before makes less likely than this. `python -m benchmarks.rushes` measures it.
UNLIKELY = 1e-4
REMEMBERED = timedelta(hours=12)  # a rush stays on the home page, and is not raised again, until it is this long quiet
MOST_AT_ONCE = 3  # rushes that are going on, since a script can pose as any number of visitors to the web chat
_USUAL = timedelta(days=7)
_MOST_READ = 5000  # questions of the window, and as many from before it
_EXCHANGES_KEPT = 1000
_WORDS_NAMED, _NAMED_FROM = 5, 3  # the staff group is told only words that this many students used, and no sentence


@dataclass(frozen=True)
class RushShown:
    """A rush as staff see it."""

    id: int
    students: int
    first: datetime
    latest: datetime
    wordings: list[str]  # masked, the most typical first


def look_for_rushes(database: Database, coverage: Coverage, moment: datetime) -> None:
    """Stores each new rush and tells the staff groups. Any number of processes may do this at once."""
    with database.read() as transaction:
        recent = rushes.questions_between(transaction, moment - WINDOW, moment, limit=_MOST_READ)
        known = {id for rush in rushes.rushes_since(transaction, moment - WINDOW) for id in rush.exchanges}
    crowds = [
        (subject, asked)
        for subject, asked in _by_subject(coverage, recent).items()
        if _students(asked) >= LEAST_STUDENTS and any(one.exchange not in known for one in asked)
    ]
    if not crowds:
        return
    with database.read() as transaction:
        earlier = rushes.questions_between(transaction, moment - _USUAL, moment - WINDOW, limit=_MOST_READ)
    usual, places = _by_subject(coverage, earlier), {one.exchange: place for place, one in enumerate(recent)}
    for subject, asked in sorted(crowds, key=lambda item: -_students(item[1])):
        each_once = sorted({one.student: places[one.exchange] for one in asked}.values())
        chance = chance_of_run(each_once, len(usual[subject]), len(recent) + len(earlier), shortest=LEAST_STUDENTS)
        if chance < UNLIKELY:
            with database.write() as transaction:
                _record(transaction, coverage, subject, asked, moment)


def open_rushes(transaction: Transaction, moment: datetime) -> list[RushShown]:
    """Lists the rushes that wait for staff, the newest first."""
    waiting = (one for one in rushes.rushes_since(transaction, moment - REMEMBERED) if not one.is_settled)
    found = ((one.id, rushes.questions_of(transaction, one.exchanges)) for one in waiting)
    return [_shown(id, questions, quotable(transaction, questions)) for id, questions in found if questions]


def open_rush(transaction: Transaction, id: int, moment: datetime) -> RushShown | None:
    """Finds a rush, if it still waits for staff."""
    return next((one for one in open_rushes(transaction, moment) if one.id == id), None)


def quotable(transaction: Transaction, questions: list[Asked]) -> list[Asked]:
    """Leaves out the questions that are part of a unit's ticket, since every editor reads an announcement's samples."""
    if not read_units(transaction).are_several:
        return questions
    hidden = hidden_exchanges(transaction, Visibility(units=frozenset()), [one.exchange for one in questions])
    return [one for one in questions if one.exchange not in hidden]


def wording_of(asked: Asked) -> str:
    """Gives a logged question without its greeting, and with no trace of what was masked."""
    return bare_wording(asked.question)[:MAX_WORDING]


def _by_subject(coverage: Coverage, questions: Iterable[Asked]) -> dict[str, list[Asked]]:
    """Files each missed question under every subject that it names."""
    filed: dict[str, list[Asked]] = defaultdict(list)
    for one in questions:
        for subject in coverage.subjects(wording_of(one)) if one.is_missed else ():
            filed[subject].append(one)
    return filed


def _record(transaction: Transaction, coverage: Coverage, subject: str, asked: list[Asked], moment: datetime) -> None:
    """Adds questions to the rush that they go on with, or else raises a new one."""
    take_turns(transaction, "rushes", moment)
    ids, latest = {one.exchange for one in asked}, max(one.at for one in asked)
    known = rushes.rushes_since(transaction, moment - REMEMBERED)
    for rush in known:
        theirs = _by_subject(coverage, rushes.questions_of(transaction, rush.exchanges))[subject]
        if 3 * len(theirs) >= min(len(ids), len(rush.exchanges)):
            exchanges = sorted(ids.union(rush.exchanges))[-_EXCHANGES_KEPT:]
            rushes.extend_rush(transaction, rush.id, exchanges, max(latest, rush.latest))
            return
    # They are read again, since one may have been erased or become confidential meanwhile.
    asked = rushes.questions_of(transaction, sorted(ids)[-_EXCHANGES_KEPT:])
    if _students(asked) >= LEAST_STUDENTS and sum(one.latest > moment - WINDOW for one in known) < MOST_AT_ONCE:
        id = rushes.add_rush(transaction, Rush(latest=latest, exchanges=sorted(one.exchange for one in asked)))
        notices = Notices.within(transaction)
        notices.post(_alert(id, subject, asked), notices.groups.links)


def _alert(id: int, subject: str, asked: Sequence[Asked]) -> Message:
    """Words the message for the staff group, where neither erasure nor expiry can reach it."""
    used = {(one.student, term.word) for one in asked for term in telling(terms_in(standardise(wording_of(one))))}
    counts = Counter(word for _, word in sorted(used) if word.isalpha())
    words = [word for word, students in counts.most_common(_WORDS_NAMED) if students >= _NAMED_FROM] or [subject]
    said = staff_texts.RUSH.format(students=_students(asked), words=", ".join(f"“{word}”" for word in words))
    button = Button(staff_texts.BUTTON_ANNOUNCE, Tap(Verb.ANNOUNCE, id))
    return Message((Span(staff_texts.RUSH_TITLE, bold=True), Span(f"\n\n{said}")), ((button,),))


def _shown(id: int, questions: Sequence[Asked], quoted: Sequence[Asked]) -> RushShown:
    same: dict[str, list[Asked]] = defaultdict(list)
    for one in quoted:
        same[wording_key(wording_of(one))].append(one)
    uses = Counter(word for one in questions for word in set(standardise(wording_of(one))))

    def how_typical(times: list[Asked]) -> tuple[int, float]:
        return _students(times), fmean([uses[word] for word in standardise(wording_of(times[0]))] or [0])

    wordings = [wording_of(times[0]) for times in sorted(same.values(), key=how_typical, reverse=True)]
    times = [one.at for one in questions]
    return RushShown(id, _students(questions), min(times), max(times), wordings)


def _students(questions: Iterable[Asked]) -> int:
    return len({one.student for one in questions})
