"""The page on which an editor publishes or rejects the entries and phrasings that staff have proposed from tickets."""

from dataclasses import replace

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.chats.checking import warning
from bot.admin.chats.tickets import Id, own_proposals, own_ticket
from bot.admin.paging import ListPage
from bot.admin.rendering import url
from bot.admin.request import Editor, Refusal, StaffRequest
from bot.quality.review.titles import suggest_title
from bot.tickets import staff_side
from bot.tickets.wordings import MAX_WORDING, bare_wording
from knowledge_base.content.record_stores import CATEGORIES, ENTRIES
from knowledge_base.records import Entry
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import proposals
from knowledge_base.tickets.proposals import Proposal
from knowledge_base.tickets.threads import find_ticket

router = APIRouter(prefix="/tiket/usulan")

_LIST = "/admin/tiket/usulan"
_A_PAGE = 20


@router.get("")
def drafts(request: Editor, hal: int = 1, ditolak: int = 0) -> Response:
    """Lists the proposals. One that an undo brought back has the title and category that it was published with."""
    with request.database.read() as transaction:
        page = ListPage.of(own_proposals(request, transaction), hal, _A_PAGE)
        entries = ENTRIES.find(transaction, {one.entry for one in page.items if one.entry})
        undone = {one.id: proposals.undone_entry(transaction, one.id) for one in page.items}
        categories = [category.id for category in CATEGORIES.all(transaction)]
    return request.page(
        "chats/proposals.html",
        page=page,
        entries=entries,
        undone=undone,
        categories=categories,
        bare=bare_wording,
        suggest_title=suggest_title,
        rejected=ditolak,
    )


@router.post("/{id}/setujui")
def approve(request: Editor, id: Id) -> Response:
    """Publishes a proposal. The check is too slow to hold the write lock through, so it is read again to be saved."""
    with request.database.read() as transaction:
        (proposal, entry), base = _reworded(request, transaction, id), ENTRIES.all(transaction)
        ticket = find_ticket(transaction, proposal.ticket)
    if page := warning(request, entry, unlike=base, student_name=ticket.name if ticket else ""):
        return page
    with request.editing(f"Setujui usulan dari tiket #{proposal.ticket}") as edit:
        proposal, entry = _reworded(request, edit.transaction, id)
        proposals.approve(edit, proposal, entry.category, entry.given_title)
    return forms.saved(request, _LIST, "Usulan diterbitkan.", changed=edit.touched)


@router.post("/{id}/tolak")
def reject(request: Editor, id: Id) -> Response:
    with request.database.write() as transaction:
        _check_visible(request, transaction, id)
        proposals.reject_proposal(transaction, id)
    return request.redirect(url(_LIST, ditolak=id))


@router.post("/{id}/kembalikan")
def bring_back(request: Editor, id: Id) -> Response:
    with request.database.write() as transaction:
        _check_visible(request, transaction, id)
        proposals.bring_back(transaction, id)
        if not proposals.find_proposal(transaction, id):
            raise Refusal("Usulan ini sudah diterbitkan, atau tiketnya sudah dihapus.", 409)
    return request.redirect(_LIST, "Usulan kembali ke daftar.")


def _check_visible(request: StaffRequest, transaction: Transaction, id: int) -> None:
    """Refuses a proposal from another unit's ticket."""
    if ticket := proposals.ticket_of(transaction, id):
        own_ticket(request, transaction, ticket)


def _reworded(request: StaffRequest, transaction: Transaction, id: int) -> tuple[Proposal, Entry]:
    """Gives the proposal in the editor's words, and the entry as publishing it would leave it."""
    _check_visible(request, transaction, id)
    question, answer = " ".join(request.text("pertanyaan").split()), request.text("jawaban")
    stored, category = proposals.find_proposal(transaction, id), CATEGORIES.get(transaction, request.text("kategori"))
    proposal = stored and replace(stored, question=question, answer=answer)
    title = forms.typed_title(request) or suggest_title([question], answer)
    entry = proposal and proposals.proposed_entry(transaction, proposal, category.id if category else None, title)
    if not (proposal and entry):
        raise Refusal("Usulan ini sudah ditangani, atau entrinya sudah tidak ada.", 409)
    if mark := proposals.mark_left_in(proposal):
        raise Refusal(f"Masih ada {mark}, bekas data pribadi. Kembali, lalu hapus atau ganti bagian itu.")
    if not (question and entry.answer):
        raise Refusal("Pertanyaan dan jawabannya harus diisi.")
    if len(question) > MAX_WORDING or len(answer) > staff_side.MAX_ANSWER:
        raise Refusal(f"Ringkas dahulu: pertanyaan paling banyak {MAX_WORDING} karakter, dan jawaban 20.000.")
    return proposal, entry
