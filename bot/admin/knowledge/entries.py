"""The list of entries, and who got an answer that was later corrected."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Response

from bot.admin.paging import Page
from bot.admin.standing import Filter
from bot.admin.visit import Refusal, Viewer
from bot.channels.web.downloads import attachment_response
from knowledge_base.chats import recipients
from knowledge_base.content.attachments import load_attachment
from knowledge_base.content.categories import entry_counts
from knowledge_base.content.history import find_change
from knowledge_base.content.shelves import ENTRIES
from knowledge_base.tickets.threads import open_tickets

router = APIRouter()


@router.get("/entri")
def entries(visit: Viewer, chosen: Annotated[Filter, Depends()], hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        base, categories = ENTRIES.all(transaction), entry_counts(transaction)
    page = Page.of(chosen.apply(reversed(base), visit.office.today()), hal)
    return visit.page("knowledge/entries.html", page=page, chosen=chosen, categories=categories, is_empty=not base)


@router.get("/entri/penerima")
def old_answers(visit: Viewer, id: str, sebelum: int, hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        if (change := find_change(transaction, sebelum)) is None:
            raise Refusal(status=404)
        answers, students = recipients.count_recipients(transaction, id, before=sebelum)
        page = Page.fetched(partial(recipients.answers_sent, transaction, id, before=sebelum), answers, hal)
        tickets = {ticket.student: ticket.id for ticket in open_tickets(transaction)}
        entry = ENTRIES.get(transaction, id)
    return visit.page(
        "knowledge/recipients.html", id=id, entry=entry, change=change, page=page, students=students, tickets=tickets
    )


@router.get("/lampiran/{id}")
def attachment(visit: Viewer, id: str) -> Response:
    with visit.database.read() as transaction:
        if (found := load_attachment(transaction, id)) is None:
            raise Refusal(status=404)
    return attachment_response(found)
