"""The check before saving, for entries that come from chats: a cluster in the review queue, or a ticket's proposal."""

from collections.abc import Sequence

from fastapi import Response

from bot.admin.visit import Visit
from bot.quality.checks.duplicates import near_duplicates
from bot.quality.checks.regressions import regressions
from bot.quality.checks.subjects import subjectless
from knowledge_base.chats.grades import wording_key
from knowledge_base.content.shelves import ENTRIES
from knowledge_base.records import Entry


def warning(visit: Visit, entry: Entry, *, unlike: Sequence[Entry]) -> Response | None:
    """A page that asks first, if a new phrasing has no subject, reviewed questions would go wrong, or the entry
    resembles one of `unlike`. Giving an answer to a question that had none is no fault.
    """
    if visit.text("tetap"):
        return None
    taught = set(map(wording_key, entry.phrasings))
    spoilt = [one for one in regressions(visit.desk, [entry]) if one.right or wording_key(one.question) not in taught]
    alike = near_duplicates(visit.desk.cascade.matcher, unlike, entry) if unlike else []
    with visit.database.read() as transaction:
        old = ENTRIES.get(transaction, entry.id)
    unclear = subjectless(entry.phrasings, known=old.phrasings if old else ())
    if not (spoilt or alike or unclear):
        return None
    return _ask_first(visit, entry=entry, spoilt=spoilt, alike=alike, unclear=unclear)


def subject_warning(visit: Visit, questions: Sequence[str]) -> Response | None:
    """The same page for questions to be marked out of scope, which draw similar questions as phrasings do."""
    if visit.text("tetap") or not (unclear := subjectless(questions)):
        return None
    return _ask_first(visit, entry=None, spoilt=[], alike=[], unclear=unclear)


def _ask_first(visit: Visit, **findings: object) -> Response:
    """Its button posts the same form again, with `tetap` set."""
    fields = [(name, value) for name in visit.form if name != "csrf" for value in visit.texts(name)]
    return visit.page("chats/warning.html", status=200, fields=fields, **findings)
