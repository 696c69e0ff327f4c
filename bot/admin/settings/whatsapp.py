"""The page that walks an admin through connecting WhatsApp. It never shows the token or the app secret again."""

import asyncio
import re
from dataclasses import dataclass
from typing import Self

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.request import Admin, Refusal, StaffRequest
from bot.channels.whatsapp import faults, health, setting_up, template
from bot.channels.whatsapp.account import (
    CHANNEL,
    WhatsAppAccount,
    account_in_use,
    account_of,
    store_account,
    verify_token,
)
from bot.channels.whatsapp.api import CHECK_SECONDS, GraphError, WhatsAppApi
from bot.channels.whatsapp.faults import Trouble
from bot.channels.whatsapp.health import WhatsAppHealth
from bot.channels.whatsapp.routes import PATH
from bot.settings import Settings
from knowledge_base.cleaning import without_invisible
from knowledge_base.delivery import outbox
from knowledge_base.delivery.permission import may_use_chat_services
from knowledge_base.storage.database import Transaction

router = APIRouter(prefix="/pengaturan/whatsapp")

_HERE = "/admin/pengaturan/whatsapp"
_NOT_A_NUMBER = "Isi Phone number ID dengan deretan angka dari halaman API Setup, bukan dengan nomor teleponnya."
_REFUSALS = {
    Trouble.UNREACHABLE: "Server tidak dapat menghubungi Meta. Coba lagi.",
    Trouble.APP_SECRET: "App secret itu salah. Salin lagi dari App settings > Basic, di aplikasi pemilik tokennya.",
    Trouble.TOKEN: "Meta menolak token itu. Salin lagi seluruh token, atau buat yang baru.",
    Trouble.PERMISSION: f"Token itu tidak berhak memakai nomor ini. {_NOT_A_NUMBER} Periksa juga izin tokennya.",
}
_TEMPLATE_NEWS = {
    setting_up.APPROVED: ("Templat sudah disetujui Meta.", "good"),
    "PENDING": ("Templat sedang ditinjau Meta. Tekan tombol itu lagi nanti untuk melihat hasilnya.", "info"),
}
_TEMPLATE_REFUSED = "Namun templat ditolak atau dihentikan Meta. Baca sebabnya, lalu ubah, di WhatsApp Manager.", "warn"


@dataclass(frozen=True)
class WhatsAppConnection:
    """The state of the number on WhatsApp, as the settings, the home page and its tickets show it."""

    health: WhatsAppHealth
    phone_id: str  # empty while there is no account
    is_fixed: bool  # by LOKET_WHATSAPP_TOKEN
    is_allowed: bool
    is_restored_copy: bool
    unsent: int
    tickets_held: set[int]

    @classmethod
    def read(cls, transaction: Transaction, settings: Settings) -> Self:
        account = account_of(transaction, settings) if settings.whatsapp else None
        return cls(
            health.health(transaction) if account else WhatsAppHealth(),
            account.phone_id if account else "",
            settings.whatsapp_token is not None,
            settings.whatsapp,
            not may_use_chat_services(transaction),
            outbox.waiting(transaction, CHANNEL),
            outbox.tickets_held(transaction),
        )

    @property
    def is_on(self) -> bool:
        return bool(self.phone_id) and not self.is_restored_copy

    @property
    def link(self) -> str:
        """The address that opens a chat with the number, once that is known."""
        digits = "".join(filter(str.isdecimal, self.health.number))
        return digits and f"https://wa.me/{digits}"

    @property
    def state(self) -> tuple[str, str, str]:
        """The label, its colour and what to do. Troubles have notices of their own."""
        if not self.is_allowed:
            return "Mati", "", "Server ini diatur untuk tidak tersambung ke WhatsApp."
        if self.is_restored_copy:
            return "Mati", "warn", "Data ini dipulihkan dari cadangan. Admin dapat menyalakan WhatsApp dari Beranda."
        if not self.phone_id:
            return "Belum dipasang", "", ""
        if trouble := next(iter(self.health.troubles), None):
            return trouble.value.label, "bad", ""
        if not self.health.heard:
            return "Belum ada pesan", "warn", "Selesaikan semua langkah di Pengaturan, lalu kirim pesan ke nomor ini."
        return "Tersambung", "good", ""


@router.get("")
def whatsapp(request: Admin) -> Response:
    return _page(request)


@router.post("/akun")
def connect(request: Admin) -> Response:
    """Stores an account, once Meta has accepted it."""
    settings = request.site.settings
    if settings.whatsapp_token or not settings.whatsapp:
        raise Refusal("Di server ini, akun WhatsApp tidak dapat diubah dari situs.")
    labels = {"nomor": "Phone number ID", "token": "Token", "rahasia": "App secret"}
    phone_id, token, secret = (
        without_invisible(forms.typed(request, *field, 1000)).strip() for field in labels.items()
    )
    with request.database.read() as transaction:
        if stored := account_of(transaction, settings):  # Meta shows a token only once, so it may be left as it is
            token, secret = token or stored.token, secret or stored.app_secret
    if not re.fullmatch(r"[1-9][0-9]+", phone_id):
        return _page(request, error=_NOT_A_NUMBER)
    if not all(re.fullmatch(r"[!-~]{16,}", one) for one in (token, secret)):
        return _page(request, error="Salin lagi seluruh token dan app secret, tanpa spasi.")
    account = WhatsAppAccount(phone_id, token, secret)
    try:
        number = asyncio.run(_identify(account, settings))
    except GraphError as refusal:
        return _page(request, error=f"Belum disimpan. {_why(refusal)}")
    with request.database.write() as transaction:
        store_account(transaction, account)
        health.note_number(transaction, number)
    return request.redirect(_HERE, f"Akun untuk {number} disimpan.")


@router.post("/selesaikan")
def finish(request: Admin) -> Response:
    """Registers the number, subscribes the app to the account, and submits the template."""
    settings, pin = request.site.settings, request.text("pin")
    with request.database.read() as transaction:
        if not (account := account_in_use(transaction, settings)):
            raise Refusal("WhatsApp belum menyala. Simpan akunnya dahulu, atau nyalakan salinan ini dari Beranda.")
    if pin and not re.fullmatch(r"[0-9]{6}", pin):
        return _page(request, error="PIN terdiri dari enam angka.")
    try:
        status = asyncio.run(_finish(account, settings, pin))
    except GraphError as refusal:
        return _page(request, error=f"Belum selesai. {_why(refusal)}")
    mended = {Trouble.REGISTRATION: bool(pin), Trouble.TEMPLATE: status == setting_up.APPROVED}
    with request.database.write() as transaction:
        health.clear_troubles(transaction, lambda trouble, _: mended.get(trouble, False))
    news, kind = _TEMPLATE_NEWS.get(status, _TEMPLATE_REFUSED)
    return request.redirect(_HERE, f"Aplikasi sudah terhubung ke akun WhatsApp. {news}", kind=kind)


@router.post("/putus")
def disconnect(request: Admin) -> Response:
    with request.database.write() as transaction:
        store_account(transaction, None)
        health.forget(transaction)
    return request.redirect(_HERE, "Akun dihapus. Bot berhenti menjawab di WhatsApp.")


async def _identify(account: WhatsAppAccount, settings: Settings) -> str:
    async with WhatsAppApi(account, settings, seconds=CHECK_SECONDS) as api:
        return await api.identify()


async def _finish(account: WhatsAppAccount, settings: Settings, pin: str) -> str:
    async with WhatsAppApi(account, settings) as api:
        return await setting_up.finish_set_up(api, settings.whatsapp_template, pin)


def _why(refusal: GraphError) -> str:
    trouble = faults.trouble_in_asking(refusal.error)
    return f"{_REFUSALS.get(trouble, trouble.value.advice) if trouble else 'Meta menolak permintaan itu.'} ({refusal})"


def _page(request: StaffRequest, *, error: str = "") -> Response:
    settings = request.site.settings
    with request.database.read() as transaction:
        connection = WhatsAppConnection.read(transaction, settings)
        shown_token = "" if settings.whatsapp_verify_token else verify_token(transaction, settings)
    return request.page(
        "settings/whatsapp.html",
        status=400 if error else 200,
        whatsapp=connection,
        error=error,
        typed_id=typed if (typed := request.text("nomor")).isdecimal() else "",  # a secret may be in the wrong field
        webhook=f"https://{request.http.url.netloc}{PATH}",
        is_public=request.http.url.scheme == "https",
        verify_token=shown_token,
        template_text=template.TEXT.replace("{{1}}", "12"),
    )
