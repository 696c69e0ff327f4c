"""The check before saving, for entries that come from chats: a cluster in the review queue, or a ticket's proposal."""

from collections.abc import Sequence

from fastapi import Response

from bot.checks.duplicates import near_duplicates
from bot.checks.regressions import regressions
from bot.web.admin.visit import Visit
from knowledge_base.grades import wording_key
from knowledge_base.records import Entry


def warning(visit: Visit, entry: Entry, *, unlike: Sequence[Entry]) -> Response | None:
    """A page that asks first, if reviewed questions would go wrong or the entry resembles one of `unlike`.

    Its button posts the same form again, with `tetap` set. Giving an answer to a question that had none is no fault.
    """
    if visit.text("tetap"):
        return None
    taught = set(map(wording_key, entry.phrasings))
    spoilt = [one for one in regressions(visit.desk, [entry]) if one.right or wording_key(one.question) not in taught]
    alike = near_duplicates(visit.desk.cascade.matcher, unlike, entry) if unlike else []
    if not spoilt and not alike:
        return None
    fields = [(name, value) for name in visit.form if name != "csrf" for value in visit.texts(name)]
    return visit.page("chats/warning.html", entry=entry, spoilt=spoilt, alike=alike, fields=fields)
