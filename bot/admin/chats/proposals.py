"""/admin/tiket/usulan: entries and phrasings that staff have drafted from tickets, for an editor to publish."""

from dataclasses import replace

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.chats.checking import warning
from bot.admin.chats.tickets import Id
from bot.admin.paging import Page
from bot.admin.visit import Editor, Refusal, Visit
from bot.quality.review.wordings import MAX_WORDING, bare_wording
from bot.tickets import answering
from knowledge_base.chats.masking import MARKS
from knowledge_base.content.history import unused_id
from knowledge_base.content.shelves import CATEGORIES, ENTRIES
from knowledge_base.records import Entry
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import proposals

router = APIRouter(prefix="/tiket/usulan")

_A_PAGE = 20


@router.get("")
def drafts(visit: Editor, hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        page = Page.of(proposals.waiting_proposals(transaction), hal, _A_PAGE)
        entries = ENTRIES.find(transaction, {one.entry for one in page.items if one.entry})
        categories = [category.id for category in CATEGORIES.all(transaction)]
    return visit.page("chats/proposals.html", page=page, entries=entries, categories=categories, bare=bare_wording)


@router.post("/{id}/setujui")
def approve(visit: Editor, id: Id) -> Response:
    """The check is too slow to hold the write lock through, so the proposal is read once for it and once to save."""
    with visit.database.read() as transaction:
        entry, base = _proposed(visit, transaction, id), ENTRIES.all(transaction)
    if page := warning(visit, entry, unlike=base):
        return page
    with visit.editing(f"Setujui usulan dari tiket #{id}") as edit:
        category = _proposed(visit, edit.transaction, id).category
        proposals.approve(edit, id, question=_question(visit), answer=visit.text("jawaban"), category=category)
    return forms.saved(visit, "/admin/tiket/usulan", "Usulan diterbitkan.", changed=edit.touched)


@router.post("/{id}/tolak")
def reject(visit: Editor, id: Id) -> Response:
    with visit.database.write() as transaction:
        proposals.discard_proposal(transaction, id)
    return visit.redirect("/admin/tiket/usulan", "Usulan dihapus.")


def _question(visit: Visit) -> str:
    return " ".join(visit.text("pertanyaan").split())


def _proposed(visit: Visit, transaction: Transaction, ticket: int) -> Entry:
    """The entry as approving would leave it, but for a new one's id."""
    question, answer = _question(visit), visit.text("jawaban")
    proposal = proposals.find_proposal(transaction, ticket)
    old = ENTRIES.get(transaction, proposal.entry) if proposal and proposal.entry else None
    if proposal is None or (proposal.entry and not old):
        raise Refusal("Usulan ini sudah ditangani, atau entrinya sudah tidak ada.", 409)
    if mark := next((mark for mark in MARKS if mark in question + answer), None):
        raise Refusal(f"Masih ada {mark}, bekas data pribadi. Kembali, lalu hapus atau ganti bagian itu.")
    if not question or not (answer or old):
        raise Refusal("Pertanyaan dan jawabannya harus diisi.")
    if len(question) > MAX_WORDING or len(answer) > answering.MAX_ANSWER:
        raise Refusal(f"Ringkas dahulu: pertanyaan paling banyak {MAX_WORDING} karakter, dan jawaban 20.000.")
    if old:
        return replace(old, phrasings=tuple(dict.fromkeys([*old.phrasings, question])))
    category = CATEGORIES.get(transaction, visit.text("kategori"))
    id = unused_id(transaction, "entries", f"tiket-{ticket}")
    return Entry(id=id, phrasings=(question,), answer=answer, category=category.id if category else None)
