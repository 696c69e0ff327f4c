"""/admin/tiket: reading, answering and transferring the tickets of one's own units."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Path, Response

from bot.admin import forms
from bot.admin.paging import ListPage
from bot.admin.request import Editor, Refusal, StaffRequest, own_path
from bot.admin.settings.whatsapp import WhatsAppConnection
from bot.channels.web.keys import CHANNEL as WEB
from bot.office import staff_texts
from bot.quality.review.ticket_clusters import cluster_tickets
from bot.tickets import staff_side
from bot.tickets.harm_reports import holds_report
from bot.tickets.proposing import propose
from bot.tickets.student_side import Content
from knowledge_base.accounts.visibility import visibility_of
from knowledge_base.chats.chat_log import find_exchange
from knowledge_base.content.units import read_units
from knowledge_base.delivery import outbox
from knowledge_base.markup import shorten
from knowledge_base.storage.database import Transaction
from knowledge_base.tickets import threads
from knowledge_base.tickets.lists import Thread, closed_count, closed_threads, open_threads
from knowledge_base.tickets.proposals import Proposal, waiting_proposals
from knowledge_base.tickets.threads import Ticket
from knowledge_base.tickets.visibility import Visibility, visible_tickets

router = APIRouter(prefix="/tiket")

Id = Annotated[int, Path(ge=1, lt=2**31)]
CLUSTERS_A_PAGE = 20
_CLOSED = "Tiket itu sudah ditutup atau dihapus."


@router.get("")
def waiting(request: Editor, later: BackgroundTasks, unit: str = "", hal: int = 1) -> Response:
    with request.database.read() as transaction:
        found = [
            thread for thread in open_threads(transaction, _listed(request, transaction, unit)) if thread.ticket.due
        ]
    clusters, texts = cluster_tickets(request.site.clusterer, found)
    later.add_task(request.site.clusterer.read_ahead, texts)
    page = ListPage.of(clusters, hal, CLUSTERS_A_PAGE)
    return _page(request, "chats/tickets.html", page=page)


@router.get("/dibalas")
def answered(request: Editor, unit: str = "", hal: int = 1) -> Response:
    with request.database.read() as transaction:
        every = open_threads(transaction, _listed(request, transaction, unit))
    found = [thread for thread in reversed(every) if not thread.ticket.due]
    return _page(request, "chats/ticket_list.html", page=ListPage.of(found, hal))


@router.get("/selesai")
def closed(request: Editor, unit: str = "", hal: int = 1) -> Response:
    with request.database.read() as transaction:
        visibility = _listed(request, transaction, unit)
        page = ListPage.fetched(
            partial(closed_threads, transaction, visibility), closed_count(transaction, visibility), hal
        )
    return _page(request, "chats/ticket_list.html", page=page)


@router.post("/balas")
def answer(request: Editor) -> Response:
    ids = [int(id) for id in request.texts("tiket") if id.isdecimal() and len(id) < 10]
    if not ids or not 0 < len(request.text("balasan")) <= staff_side.MAX_ANSWER:
        raise Refusal("Centang sedikitnya satu tiket, dan tulis balasan paling banyak 20.000 karakter.")
    back = own_path(request.text("kembali"), "/admin/tiket")
    with request.database.write() as transaction:
        own = [id for id in sorted(set(ids)) if _find(request, transaction, id)]
        if news := _news(request, transaction, own):
            return request.redirect(back, f"Belum dikirim. {news} Baca dahulu, lalu kirim lagi.", kind="warn")
        notes = staff_side.answer(
            transaction, own, request.staff, Content(request.text("balasan")), close=bool(request.text("tutup"))
        )
        # `any` stops at the first ticket that yields a draft, so that a cluster makes one.
        drafts = (propose(transaction, note.ticket, note.id, request.staff) for note in notes)
        drafted = bool(request.text("usulkan")) and any(drafts)
    message = f"Balasan untuk {len(notes)} mahasiswa masuk antrean kirim." if notes else "Tidak ada yang dikirim."
    missing = len(set(ids)) - len(notes)
    message += f" {missing} tiket sudah ditutup, dihapus, atau dialihkan." if missing else ""
    message += " Usulan entrinya menunggu di tab Usulan." if drafted else ""
    return request.redirect(back, message, kind="good" if not missing else "info" if notes else "warn")


@router.get("/{id}")
def show(request: Editor, id: Id) -> Response:
    with request.database.read() as transaction:
        ticket, notes = own_ticket(request, transaction, id), threads.notes_of(transaction, id)
        exchange = find_exchange(transaction, ticket.exchange) if ticket.exchange else None
        is_unopened = outbox.is_reply_waiting(transaction, WEB, id)
    return _page(request, "chats/ticket.html", thread=Thread(ticket, notes), exchange=exchange, is_unopened=is_unopened)


@router.post("/{id}/ambil")
def claim(request: Editor, id: Id) -> Response:
    with request.database.write() as transaction:
        own_ticket(request, transaction, id)
        ticket = staff_side.claim(transaction, id, request.staff)
    if ticket and ticket.owner == request.staff.key:
        return request.redirect(f"/admin/tiket/{id}", "Tiket ini sekarang Anda tangani.")
    message = f"Tiket ini sudah ditangani {ticket.owner_name}." if ticket else _CLOSED
    return request.redirect(f"/admin/tiket/{id}", message, kind="warn")


@router.post("/{id}/lepas")
def release(request: Editor, id: Id) -> Response:
    with request.database.write() as transaction:
        own_ticket(request, transaction, id)
        ticket = staff_side.release(transaction, id)
    return request.redirect(f"/admin/tiket/{id}", "Tiket dilepas." if ticket else _CLOSED)


@router.post("/{id}/tutup")
def close(request: Editor, id: Id) -> Response:
    with request.database.write() as transaction:
        own_ticket(request, transaction, id)
        if news := _news(request, transaction, [id]):
            return request.redirect(f"/admin/tiket/{id}", f"Belum ditutup. {news} Baca dahulu.", kind="warn")
        ticket = staff_side.close(transaction, id, request.staff)
    return request.redirect("/admin/tiket", f"Tiket #{id} ditutup." if ticket else _CLOSED)


@router.post("/{id}/alihkan")
def transfer(request: Editor, id: Id) -> Response:
    with request.database.write() as transaction:
        ticket = own_ticket(request, transaction, id)
        if not (unit := read_units(transaction).in_use(request.text("unit"))):
            raise Refusal("Pilih unit tujuannya.")
        if holds_report(transaction, ticket):
            warning = f"Isinya mungkin laporan kekerasan atau keadaan darurat. Petugas {unit.name} akan membacanya."
            forms.confirm(request, f"Alihkan tiket #{id} ke {unit.name}?", "Ya, alihkan", warning)
        is_moved = staff_side.transfer(transaction, id, unit, request.staff)
    return request.redirect("/admin/tiket", f"Tiket #{id} dialihkan ke {unit.name}." if is_moved else _CLOSED)


def own_ticket(request: StaffRequest, transaction: Transaction, id: int) -> Ticket:
    """Finds a ticket that this account may see. Another unit's is refused like one that does not exist."""
    if ticket := _find(request, transaction, id):
        return ticket
    elsewhere = ", ditangani unit lain" if read_units(transaction).are_several else ""
    raise Refusal(f"Tiket ini tidak ada{elsewhere}, atau sudah dihapus oleh mahasiswanya.", 404)


def own_proposals(request: StaffRequest, transaction: Transaction) -> list[Proposal]:
    """Lists the waiting proposals from tickets that this account may see. They hold the students' words."""
    waiting = waiting_proposals(transaction)
    own = visible_tickets(transaction, visibility_of(transaction, request.account), {one.ticket for one in waiting})
    return [one for one in waiting if one.ticket in own]


def _find(request: StaffRequest, transaction: Transaction, id: int) -> Ticket | None:
    ticket = threads.find_ticket(transaction, id)
    return ticket if ticket and visibility_of(transaction, request.account).covers(ticket) else None


def _listed(request: StaffRequest, transaction: Transaction, unit: str) -> Visibility:
    """Gives the tickets that this account may see, or only those of the unit that it chose to list."""
    only = unit if read_units(transaction).in_use(unit) else None
    return replace(visibility_of(transaction, request.account), only=only)


def _page(request: StaffRequest, template: str, **context: object) -> Response:
    """Draws a page that also shows what keeps replies from reaching students on WhatsApp."""
    with request.database.read() as transaction:
        whatsapp = WhatsAppConnection.read(transaction, request.site.settings)
        units, visibility = read_units(transaction), visibility_of(transaction, request.account)
    own_units = [unit for unit in units if visibility.units is None or unit.id in visibility.units]
    return request.page(template, status=200, whatsapp=whatsapp, units=units, own_units=own_units, **context)


def _news(request: StaffRequest, transaction: Transaction, ids: list[int]) -> str:
    """Says what was written in these tickets after the last note that the posted page showed."""
    seen = request.text("dilihat")
    for id in sorted(ids) if seen.isdecimal() else ():
        if notes := staff_side.unread(transaction, id, seen=int(seen[:18])):
            last = notes[-1]
            who = f"{last.author} sudah membalas" if last.from_staff else "Ada pesan baru dari mahasiswa di"
            return f"{who} tiket #{id}: “{shorten(last.text or staff_texts.FILE, 160)}”"
    return ""
