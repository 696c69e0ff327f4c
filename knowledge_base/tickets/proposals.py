"""Draft entries and phrasings that staff took from tickets.

They hold a student's words, so they wait outside the base and its history, where erasing and expiry reach them.
"""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import select

from knowledge_base.chats.masking import MARKS
from knowledge_base.content.editing import Edit
from knowledge_base.content.history import unused_id
from knowledge_base.content.shelves import ENTRIES
from knowledge_base.errors import LoketError
from knowledge_base.records import Entry
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets.tables import proposals


@dataclass(frozen=True, kw_only=True)
class Proposal:
    ticket: int  # which has at most one
    at: datetime
    author: str
    question: str
    answer: str = ""  # of a new entry
    entry: str | None = None  # or else the entry that the question would be a phrasing of


def put_proposal(transaction: Transaction, proposal: Proposal) -> None:
    discard_proposal(transaction, proposal.ticket)
    transaction.execute(proposals.insert(), vars(proposal))


def waiting_proposals(transaction: Transaction) -> list[Proposal]:
    columns = [column for column in proposals.c if column.name != "id"]
    return [Proposal(**row) for row in transaction.execute(select(*columns).order_by(proposals.c.id)).mappings()]


def find_proposal(transaction: Transaction, ticket: int) -> Proposal | None:
    return next((one for one in waiting_proposals(transaction) if one.ticket == ticket), None)


def discard_proposal(transaction: Transaction, ticket: int) -> bool:
    return bool(transaction.execute(proposals.delete().where(proposals.c.ticket == ticket)).rowcount)


def approve(edit: Edit, ticket: int, *, question: str = "", answer: str = "", category: str | None = None) -> Entry:
    """Publishes a ticket's proposal, in the editor's words where those are given. Only they reach the history."""
    proposal = find_proposal(edit.transaction, ticket)
    if proposal is None:
        raise LoketError(f"No draft is waiting for ticket {ticket}.")
    question, answer = question.strip() or proposal.question, answer.strip()
    if mark := next((mark for mark in MARKS if mark in question or mark in (answer or proposal.answer)), None):
        raise LoketError(f"The draft has {mark} where something personal stood. Reword its question or answer.")
    if proposal.entry is None:
        id = unused_id(edit.transaction, "entries", f"tiket-{ticket}")
        entry = Entry(id=id, phrasings=(question,), answer=answer or proposal.answer, category=category)
    elif old := ENTRIES.get(edit.transaction, proposal.entry):
        phrasings = tuple(dict.fromkeys([*old.phrasings, question]))
        entry = replace(old, phrasings=phrasings, answer=answer or old.answer, category=category or old.category)
    else:
        raise LoketError(f"The entry {proposal.entry} no longer exists. Reject this draft.")
    edit.put(ENTRIES, [entry])
    discard_proposal(edit.transaction, ticket)
    return entry
