"""The page “Lihat siapa”, which lists who was sent something that an edit later took back."""

from dataclasses import replace

from fastapi import APIRouter, Response

from bot.admin.paging import ListPage
from bot.admin.request import Refusal, StaffRequest, Viewer
from knowledge_base.accounts.visibility import visibility_of
from knowledge_base.chats.chat_log import find_exchange
from knowledge_base.chats.recipients import Recipients, latest_recipients, recipients_of
from knowledge_base.content.corrections import edits_of
from knowledge_base.tickets.threads import open_tickets
from knowledge_base.tickets.visibility import hidden_exchanges

router = APIRouter()


@router.get("/entri/penerima")
def of_entry(request: Viewer, id: str, sebelum: int, hal: int = 1) -> Response:
    return _page(request, "entries", id, sebelum, hal)


@router.get("/artikel/penerima")
def of_article(request: Viewer, id: str, sebelum: int, hal: int = 1) -> Response:
    return _page(request, "articles", id, sebelum, hal)


def misled_by(request: StaffRequest, kind: str, id: str) -> list[Recipients]:
    """Finds what knowledge/misled.html announces on the page of one of the "entries" or "articles"."""
    with request.database.read() as transaction:
        return latest_recipients(transaction, edits_of(transaction, kind, id, request.office.zone))


def _page(request: StaffRequest, kind: str, id: str, revision: int, number: int) -> Response:
    with request.database.read() as transaction:
        edits = edits_of(transaction, kind, id, request.office.zone)
        if not (correction := next((edit for edit in edits if edit.revision == revision), None)):
            raise Refusal(status=404)
        found = recipients_of(transaction, correction, edits)
        page = ListPage.of(sorted({*found.sent, *found.quoted}, reverse=True), number)
        exchanges = list(filter(None, (find_exchange(transaction, id) for id in page.items)))
        visibility = visibility_of(transaction, request.account)
        hidden = hidden_exchanges(transaction, visibility, page.items)
        exchanges = [replace(one, question="") if one.id in hidden else one for one in exchanges]
        tickets = {ticket.student: ticket.id for ticket in open_tickets(transaction) if visibility.covers(ticket)}
    return request.page("knowledge/recipients.html", found=found, page=page, exchanges=exchanges, tickets=tickets)
