"""/admin/tiket: reading and answering tickets, one or a cluster at a time, and the drafts that come of them."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Path, Response

from bot.background import now
from bot.review.ticket_clusters import cluster_tickets
from bot.review.wordings import bare_wording
from bot.tickets import answering
from bot.tickets.asking import Words
from bot.tickets.group import staff_group
from bot.web.admin import forms
from bot.web.admin.chats.checking import warning
from bot.web.admin.chats.review import MAX_WORDING, site_clusterer
from bot.web.admin.paging import PAGE_SIZE, Page, offset
from bot.web.admin.visit import Editor, Refusal, Visit, own_path
from knowledge_base.chat_log import find_exchange
from knowledge_base.counts import SIMULATED
from knowledge_base.database import Transaction
from knowledge_base.history import unused_id
from knowledge_base.masking import MARKS
from knowledge_base.records import Entry
from knowledge_base.shelves import CATEGORIES, ENTRIES
from knowledge_base.ticket_lists import closed_count, closed_threads, open_threads
from knowledge_base.tickets import proposals, threads

router = APIRouter(prefix="/tiket")

Id = Annotated[int, Path(ge=1, lt=2**31)]
CLUSTERS_A_PAGE = 20
_CLOSED = "Tiket itu sudah ditutup atau dihapus."


@router.get("")
def waiting(visit: Editor, later: BackgroundTasks, hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        found = [thread for thread in open_threads(transaction) if thread.ticket.due]
    clusters, texts = cluster_tickets(site_clusterer(visit), found)
    later.add_task(site_clusterer(visit).read_ahead, texts)
    page = Page.of(clusters, hal, CLUSTERS_A_PAGE)
    return visit.page("chats/tickets.html", page=page, now=now(), SIMULATED=SIMULATED)


@router.get("/dibalas")
def answered(visit: Editor, hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        found = [thread for thread in reversed(open_threads(transaction)) if not thread.ticket.due]
    return visit.page("chats/ticket_list.html", page=Page.of(found, hal), now=now(), SIMULATED=SIMULATED)


@router.get("/selesai")
def closed(visit: Editor, hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        total = closed_count(transaction)
        start = offset(hal, total)
        page = Page(closed_threads(transaction, start, PAGE_SIZE), start // PAGE_SIZE + 1, total)
    return visit.page("chats/ticket_list.html", page=page, now=now(), SIMULATED=SIMULATED)


@router.post("/balas")
def answer(visit: Editor) -> Response:
    ids = [int(id) for id in visit.texts("tiket") if id.isdecimal() and len(id) < 10]
    if not ids or not 0 < len(visit.text("balasan")) <= answering.MAX_ANSWER:
        raise Refusal("Centang sedikitnya satu tiket, dan tulis balasan paling banyak 20.000 karakter.")
    with visit.database.write() as transaction:
        notes = answering.answer(
            transaction, ids, visit.staff, Words(visit.text("balasan")), close=bool(visit.text("tutup"))
        )
        drafts = (answering.propose_entry(transaction, note.ticket, note.id, visit.staff) for note in notes)
        drafted = bool(visit.text("usulkan")) and any(drafts)
    message = f"Balasan untuk {len(notes)} mahasiswa masuk antrean kirim." if notes else "Tidak ada yang dikirim."
    missing = len(set(ids)) - len(notes)
    message += f" {missing} tiket sudah ditutup atau dihapus." if missing else ""
    message += " Usulan entrinya menunggu di tab Usulan." if drafted else ""
    return visit.redirect(own_path(visit.text("kembali"), "/admin/tiket"), message, kind="warn" if missing else "good")


@router.get("/usulan")
def drafts(visit: Editor, hal: int = 1) -> Response:
    with visit.database.read() as transaction:
        page = Page.of(proposals.waiting_proposals(transaction), hal, CLUSTERS_A_PAGE)
        entries = ENTRIES.find(transaction, {one.entry for one in page.items if one.entry})
        categories = [category.id for category in CATEGORIES.all(transaction)]
    return visit.page("chats/proposals.html", page=page, entries=entries, categories=categories, bare=bare_wording)


@router.post("/usulan/{id}/setujui")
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


@router.post("/usulan/{id}/tolak")
def reject(visit: Editor, id: Id) -> Response:
    with visit.database.write() as transaction:
        proposals.discard_proposal(transaction, id)
    return visit.redirect("/admin/tiket/usulan", "Usulan dihapus.")


@router.get("/{id}")
def show(visit: Editor, id: Id) -> Response:
    with visit.database.read() as transaction:
        if not (ticket := threads.find_ticket(transaction, id)):
            raise Refusal("Tiket ini tidak ada, atau sudah dihapus oleh mahasiswanya.", 404)
        notes = threads.notes_of(transaction, id)
        exchange = find_exchange(transaction, ticket.exchange) if ticket.exchange else None
        group = staff_group(transaction)
    return visit.page(
        "chats/ticket.html", ticket=ticket, notes=notes, exchange=exchange, group=group, now=now(), SIMULATED=SIMULATED
    )


@router.post("/{id}/ambil")
def claim(visit: Editor, id: Id) -> Response:
    with visit.database.write() as transaction:
        ticket = answering.claim(transaction, id, visit.staff)
    if ticket and ticket.owner == visit.staff.key:
        return visit.redirect(f"/admin/tiket/{id}", "Tiket ini sekarang Anda tangani.")
    message = f"Tiket ini sudah ditangani {ticket.owner_name}." if ticket else _CLOSED
    return visit.redirect(f"/admin/tiket/{id}", message, kind="warn")


@router.post("/{id}/lepas")
def release(visit: Editor, id: Id) -> Response:
    with visit.database.write() as transaction:
        ticket = answering.release(transaction, id)
    return visit.redirect(f"/admin/tiket/{id}", "Tiket dilepas." if ticket else _CLOSED)


@router.post("/{id}/tutup")
def close(visit: Editor, id: Id) -> Response:
    with visit.database.write() as transaction:
        ticket = answering.close(transaction, id, visit.staff)
    return visit.redirect("/admin/tiket", f"Tiket #{id} ditutup." if ticket else _CLOSED)


def _question(visit: Visit) -> str:
    return " ".join(visit.text("pertanyaan").split())


def _proposed(visit: Visit, transaction: Transaction, ticket: int) -> Entry:
    """The entry as approving would leave it, but for a new one's id."""
    question, answer = _question(visit), visit.text("jawaban")
    proposal = next((one for one in proposals.waiting_proposals(transaction) if one.ticket == ticket), None)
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
