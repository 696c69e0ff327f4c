"""The page that sets the bot's token, links the staff group and pauses answers. It never shows the token again."""

import asyncio
from dataclasses import dataclass
from typing import Self

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.request import Admin, Editor, Refusal, StaffRequest
from bot.channels.telegram import status
from bot.channels.telegram.api import check_token
from bot.channels.telegram.status import ConnectionState, TelegramHealth
from bot.office import pause
from bot.office.pause import Pause
from bot.settings import Settings
from bot.tickets import linking
from bot.tickets.group import Groups, Link, StaffGroup, new_link_code
from knowledge_base.content.units import read_units
from knowledge_base.delivery.permission import may_use_chat_services
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Transaction

router = APIRouter()

_HERE = "/admin/pengaturan/telegram"
NOT_CONNECTED = "Bot belum tersambung ke Telegram. Pasang token, tunggu sebentar, lalu ulangi."
STATES = {  # the label, its colour and what to do
    ConnectionState.WORKING: ("Tersambung", "good", ""),
    ConnectionState.OFF: (
        "Belum berjalan",
        "warn",
        "Biasanya tersambung dalam beberapa detik. Muat ulang halaman ini.",
    ),
    ConnectionState.UNREACHABLE: (
        "Tidak terjangkau",
        "bad",
        "Server tidak dapat menghubungi Telegram. Loket terus mencoba.",
    ),
    ConnectionState.CONFLICT: (
        "Dipakai program lain",
        "bad",
        "Program lain memakai token yang sama. Hentikan program itu.",
    ),
    ConnectionState.TOKEN_REFUSED: ("Token ditolak", "bad", "Token sudah dicabut. Admin perlu memasang token baru."),
    ConnectionState.WEBHOOK_FAILING: (
        "Webhook gagal",
        "bad",
        "Telegram tidak dapat menghubungi server. Hubungi pengelolanya.",
    ),
}


@dataclass(frozen=True)
class TelegramConnection:
    """The state of the bot on Telegram, as the settings and the home page show it."""

    health: TelegramHealth
    group: StaffGroup | None
    pause: Pause | None
    has_token: bool
    is_fixed: bool  # by LOKET_TELEGRAM_TOKEN
    is_allowed: bool
    is_restored_copy: bool
    has_lost_group: bool
    unit_groups: dict[str, Link]  # by the name of each unit that has or had its own

    @classmethod
    def read(cls, transaction: Transaction, settings: Settings) -> Self:
        is_fixed = settings.telegram_token is not None
        has_token = is_fixed or status.stored_token(transaction) is not None
        groups = Groups.read(transaction)
        stored = status.health(transaction), groups.link_for(None).usable, pause.current_pause(transaction)
        troubles = not may_use_chat_services(transaction), any(link.lost for link in groups.links.values())
        own = {unit.name: groups.links[unit.id] for unit in read_units(transaction) if unit.id in groups.links}
        return cls(*stored, has_token, is_fixed, settings.telegram, *troubles, own)

    @property
    def state(self) -> tuple[str, str, str]:
        if not self.is_allowed:
            return "Mati", "", "Server ini diatur untuk tidak tersambung ke Telegram."
        if self.is_restored_copy:
            return "Mati", "warn", "Data ini dipulihkan dari cadangan. Admin dapat menyalakan Telegram dari Beranda."
        if self.has_lost_group and self.health.state is ConnectionState.WORKING:
            advice = "Bot dikeluarkan atau dibisukan di grup petugas. Admin perlu menghubungkan grup itu lagi."
            return "Grup terputus", "bad", advice
        if not self.has_token and self.health.state is ConnectionState.OFF:
            return "Belum dipasang", "", "Bot belum punya token."
        return STATES[self.health.state]


@router.get("/pengaturan/telegram")
def telegram(request: Admin) -> Response:
    return _page(request)


@router.post("/pengaturan/telegram/token")
def store_token(request: Admin) -> Response:
    """Stores a token, once Telegram has accepted it."""
    settings, token = request.site.settings, forms.typed(request, "token", "Token", 200)
    if settings.telegram_token or not settings.telegram:
        raise Refusal("Di server ini, token tidak dapat diubah dari situs.")
    try:
        identity = asyncio.run(check_token(token, settings.telegram_api_url))
    except LoketError:
        return _page(request, 400, error="Telegram menolak token itu. Salin lagi seluruh token dari @BotFather.")
    if identity is None:
        return _page(
            request, 400, error="Server tidak dapat menghubungi Telegram, jadi token belum disimpan. Coba lagi."
        )
    with request.database.write() as transaction:
        status.store_token(transaction, token)
    return request.redirect(_HERE, f"Token untuk @{identity.username} disimpan.")


@router.post("/pengaturan/telegram/putus")
def remove_token(request: Admin) -> Response:
    with request.database.write() as transaction:
        status.store_token(transaction, None)
    return request.redirect(_HERE, "Token dihapus. Bot berhenti menjawab di Telegram.")


@router.post("/pengaturan/telegram/grup")
def link_group(request: Admin) -> Response:
    """Shows the one-time command that links the general staff group."""
    with request.database.write() as transaction:
        command = link_command(transaction)
    return _page(request, command=command) if command else _page(request, 400, error=NOT_CONNECTED)


def link_command(transaction: Transaction, unit: str | None = None) -> str:
    """Makes what staff send in a group to link it, or nothing if the bot has yet to reach Telegram."""
    username = status.health(transaction).username
    return f"/hubungkan@{username} {new_link_code(transaction, unit)}" if username else ""


@router.post("/pengaturan/telegram/lepas")
def unlink_group(request: Admin) -> Response:
    with request.database.write() as transaction:
        linking.unlink(transaction)
    return request.redirect(_HERE, "Grup dilepas. Tiket kini hanya menunggu di situs ini.")


@router.post("/jeda")
def pause_answers(request: Editor) -> Response:
    with request.database.write() as transaction:
        pause.pause(transaction, forms.typed(request, "pesan", "Pesan jeda", 1000), by=request.account.name)
    return request.redirect("/admin/")


@router.post("/lanjutkan")
def resume_answers(request: Editor) -> Response:
    with request.database.write() as transaction:
        pause.resume(transaction)
    return request.redirect("/admin/", "Bot kembali menjawab.")


def _page(request: StaffRequest, status: int = 200, *, error: str = "", command: str = "") -> Response:
    with request.database.read() as transaction:
        connection = TelegramConnection.read(transaction, request.site.settings)
    return request.page("settings/telegram.html", status=status, connection=connection, error=error, command=command)
