"""Warns staff before they save something that comes from chats: a cluster of questions, or a ticket's proposal."""

from collections.abc import Collection, Sequence

from fastapi import Response

from bot.admin.request import StaffRequest
from bot.quality.checks.duplicates import namesakes, near_duplicates
from bot.quality.checks.names import likely_names
from bot.quality.checks.regressions import regressions
from bot.quality.checks.subjects import subjectless
from knowledge_base.chats.grades import graded_as_answerable, wording_key
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.records import Entry, OutOfScope


def warning(request: StaffRequest, entry: Entry, *, unlike: Sequence[Entry], student_name: str = "") -> Response | None:
    """Makes a page that asks before an entry is saved, or gives None if there is nothing to warn of.

    It warns of a likely name, a phrasing with no subject, reviewed questions that would go wrong, and a likeness to
    one of `unlike`. Giving an answer to a question that had none is no fault.
    """
    if request.text("tetap"):
        return None
    with request.database.read() as transaction:
        old = ENTRIES.get(transaction, entry.id)
    taught = set(map(wording_key, entry.phrasings))
    spoilt = [
        one for one in regressions(request.live_base, [entry]) if one.right or wording_key(one.question) not in taught
    ]
    return _ask_first(
        request,
        entry,
        names=_names(_texts(entry), student_name, known=_texts(old) if old else []),
        namesakes=namesakes(unlike, entry, was=old),
        unclear=subjectless(entry.phrasings, known=old.phrasings if old else ()),
        alike=near_duplicates(request.live_base.cascade.matcher, unlike, entry) if unlike else [],
        spoilt=spoilt,
    )


def out_of_scope_warning(request: StaffRequest, mark: OutOfScope, exchanges: Collection[int]) -> Response | None:
    """Makes the same page for an out-of-scope mark, which takes similar questions away from the entries.

    The marked exchanges' own grades are read too, since a grade that is no test is not replayed.
    """
    if request.text("tetap"):
        return None
    with request.database.read() as transaction:
        answerable = graded_as_answerable(transaction, exchanges)
        entries = ENTRIES.find(transaction, {grade.entry for grade in answerable if grade.entry})
    return _ask_first(
        request,
        None,
        names=_names(mark.questions),
        unclear=subjectless(mark.questions),
        spoilt=regressions(request.live_base, out_of_scope=[mark]),
        answerable=answerable,
        entries=entries,
    )


def _texts(entry: Entry) -> list[str]:
    return [entry.given_title, *entry.phrasings, entry.answer]


def _names(texts: Sequence[str], student_name: str = "", *, known: Sequence[str] = ()) -> list[str]:
    found = (likely_names(text, name=student_name, already_in="\n".join(known)) for text in texts)
    return list(dict.fromkeys(name for names in found for name in names))


def _ask_first(request: StaffRequest, entry: Entry | None, **findings: object) -> Response | None:
    """Shows the findings, if there are any. The page's button posts the same form again, with `tetap` set."""
    if not any(findings.values()):
        return None
    return request.page("chats/warning.html", status=200, entry=entry, **findings)
