"""Opens a file in a ticket, by fetching it from the channel that holds it."""

import asyncio

from fastapi import APIRouter, Response

from bot.admin.chats.tickets import Id, own_ticket
from bot.admin.request import Editor, Refusal
from bot.channels.delivery.files import MAX_BYTES, WHATSAPP_FILE
from bot.channels.files import FileUnavailable, fetch_file
from bot.channels.web.downloads import attachment_response
from knowledge_base.tickets import threads

router = APIRouter()

_WHATSAPP_LIMITS = (
    f"WhatsApp menyimpannya tujuh hari, dan Loket mengambil paling besar {MAX_BYTES // 1_000_000} MB. "
    "Minta pengirimnya mengirim lagi."
)
_TELEGRAM_LIMITS = "Berkas di atas 20 MB hanya dapat dibuka di grup petugas."


@router.get("/tiket/{id}/berkas/{note}")
def open_file(request: Editor, id: Id, note: Id) -> Response:
    """Sends the file of one note, if its ticket is within this account's units."""
    with request.database.read() as transaction:
        own_ticket(request, transaction, id)
        file_id = next((one.file_id for one in threads.notes_of(transaction, id) if one.id == note), None)
    if not file_id:
        raise Refusal("Berkas ini tidak ada, atau tiketnya sudah ditutup.", 404)
    try:
        return attachment_response(asyncio.run(fetch_file(request.site.settings, request.database, file_id)))
    except FileUnavailable as error:
        if error.may_pass:
            raise Refusal(f"Berkas ini belum dapat diambil. Coba lagi sebentar lagi. ({error})", 500) from None
        limits = _WHATSAPP_LIMITS if file_id.startswith(WHATSAPP_FILE) else _TELEGRAM_LIMITS
        raise Refusal(f"Berkas ini tidak dapat diambil. {limits} ({error})", 404) from None
