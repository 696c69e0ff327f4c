"""Draft entries and phrasings that staff took from tickets.

They hold a student's words, so they wait outside the base and its history, where erasing and expiry reach them.
One that has been published or rejected stays there, out of the lists, so that the decision can be undone.
"""

from dataclasses import dataclass, fields, replace
from datetime import datetime

from sqlalchemy import select

from knowledge_base.chats.masking import MARKS
from knowledge_base.content.editing import Edit
from knowledge_base.content.history import items_of, unused_id
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.content.snapshot import current_revision
from knowledge_base.errors import LoketError
from knowledge_base.records import Entry
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import proposals


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """A new entry, or a further phrasing of one, that waits for an editor."""

    id: int = 0
    ticket: int
    at: datetime
    author: str
    question: str
    answer: str = ""  # of a new entry
    entry: str | None = None  # or else the entry that the question would be a phrasing of


_WAITING = select(*(proposals.c[field.name] for field in fields(Proposal))).where(~proposals.c.is_decided)


def add_proposal(transaction: Transaction, proposal: Proposal) -> None:
    """Stores a proposal beside its ticket's others, unless one of them says the same."""
    waiting = {(one.question, one.answer, one.entry) for one in waiting_proposals(transaction, proposal.ticket)}
    if (proposal.question, proposal.answer, proposal.entry) not in waiting:
        transaction.execute(proposals.insert(), {name: value for name, value in vars(proposal).items() if name != "id"})


def waiting_proposals(transaction: Transaction, ticket: int | None = None) -> list[Proposal]:
    """Lists the proposals of one ticket or of all, the oldest first."""
    query = _WAITING.order_by(proposals.c.id)
    rows = transaction.execute(query.where(proposals.c.ticket == ticket) if ticket else query).mappings()
    return [Proposal(**row) for row in rows]


def find_proposal(transaction: Transaction, id: int) -> Proposal | None:
    row = transaction.execute(_WAITING.where(proposals.c.id == id)).mappings().first()
    return Proposal(**row) if row else None


def ticket_of(transaction: Transaction, id: int) -> int | None:
    """Gives the number of the ticket that a proposal came from, whether it waits or has been decided."""
    ticket: int | None = transaction.scalar(select(proposals.c.ticket).where(proposals.c.id == id))
    return ticket


def reject_proposal(transaction: Transaction, id: int) -> None:
    waiting = proposals.update().where(proposals.c.id == id, ~proposals.c.is_decided)
    transaction.execute(waiting.values(is_decided=True, revision=None))


def bring_back(transaction: Transaction, id: int) -> None:
    """Returns a rejected proposal to its list. A published one comes back only when its change is undone."""
    rejected = proposals.update().where(proposals.c.id == id, proposals.c.revision.is_(None))
    transaction.execute(rejected.values(is_decided=False))


def follow_undo(edit: Edit, undone: int) -> None:
    """Returns a proposal to its list when the revision that published it is undone, and takes it off at a redo."""
    if edit.touched:
        own = proposals.update().where(proposals.c.revision == undone)
        revision = current_revision(edit.transaction) + 1
        edit.transaction.execute(own.values(is_decided=~proposals.c.is_decided, revision=revision))


def undone_entry(transaction: Transaction, id: int) -> Entry | None:
    """Gives the entry that a waiting proposal was published as, if that has been undone."""
    revision = transaction.scalar(select(proposals.c.revision).where(proposals.c.id == id))
    items = items_of(transaction, revision) if revision else []
    return next((item.before for item in items if item.kind == ENTRIES.table.name), None)


def proposed_entry(
    transaction: Transaction, proposal: Proposal, category: str | None = None, title: str = ""
) -> Entry | None:
    """Gives the entry as publishing the proposal would leave it, or None if it is for an entry that is gone."""
    if proposal.entry is None:
        id = unused_id(transaction, "entries", f"tiket-{proposal.ticket}")
        return Entry(
            id=id, phrasings=(proposal.question,), answer=proposal.answer, given_title=title, category=category
        )
    if (old := ENTRIES.get(transaction, proposal.entry)) is None:
        return None
    phrasings = tuple(dict.fromkeys([*old.phrasings, proposal.question]))
    entry = replace(old, phrasings=phrasings, answer=proposal.answer or old.answer)
    return replace(entry, given_title=title or old.given_title, category=category or old.category)


def mark_left_in(proposal: Proposal) -> str | None:
    """Finds a mark, such as "[nomor]", that stands where something personal was. An editor must reword it."""
    return next((mark for mark in MARKS if mark in proposal.question or mark in proposal.answer), None)


def approve(edit: Edit, proposal: Proposal, category: str | None = None, title: str = "") -> Entry:
    """Publishes a proposal, as the editor has reworded it. Only that wording reaches the history."""
    if mark := mark_left_in(proposal):
        raise LoketError(f"The draft has {mark} where something personal stood. Reword its question or answer.")
    if (entry := proposed_entry(edit.transaction, proposal, category, title)) is None:
        raise LoketError(f"The entry {proposal.entry} no longer exists. Reject this draft.")
    edit.put(ENTRIES, [entry])
    revision = current_revision(edit.transaction) + 1 if edit.touched else None
    own = proposals.update().where(proposals.c.id == proposal.id)
    edit.transaction.execute(
        own.values(question=proposal.question, answer=proposal.answer, is_decided=True, revision=revision)
    )
    return entry
