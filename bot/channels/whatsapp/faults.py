"""Says what each of Meta's error codes calls for, to staff and to the person who runs the server."""

from dataclasses import dataclass
from enum import Enum

from bot.channels.logs import describe
from bot.channels.whatsapp.payloads import Error

WINDOW_CLOSED = 131047
TOO_FAST_FOR_ONE_PERSON = 131056
UNKNOWN_TO_META = 1  # it may pass, or the request may be at fault
_PASSING = {2, 4, 80007, 130429, 131000, 131016, 131057, 133004, TOO_FAST_FOR_ONE_PERSON}
_NO_SUCH_OBJECT = (100, 33)


@dataclass(frozen=True)
class TroubleWording:
    """How a trouble is named and mended: in Indonesian for staff, and in English for the log and `loket check`."""

    label: str
    advice: str
    mend: str


class Trouble(Enum):
    """A fault of the account or the connection, which lasts until somebody mends it."""

    UNREACHABLE = TroubleWording(
        "Tidak terjangkau",
        "Server tidak dapat menghubungi WhatsApp. Loket terus mencoba; jika lama, hubungi pengelola server.",
        "Meta is out of reach. Check this server's connection and proxy, and LOKET_WHATSAPP_API_URL.",
    )
    TOKEN = TroubleWording(
        "Token ditolak",
        "Token WhatsApp sudah kedaluwarsa atau dicabut. Admin perlu membuat token tanpa masa berlaku di Meta, lalu "
        "memasangnya menurut Pengaturan > WhatsApp.",
        "The token has expired or is wrong. Generate a system user's token that never expires.",
    )
    APP_SECRET = TroubleWording(
        "App secret salah",
        "App secret sudah diganti di Meta, jadi semua pesan mahasiswa tertolak. Admin perlu menyalinnya lagi dari App "
        "settings > Basic, lalu memasangnya menurut Pengaturan > WhatsApp.",
        "The app secret is wrong, so every message is refused. Copy it again from App settings > Basic, in the app "
        "that the token is for.",
    )
    PERMISSION = TroubleWording(
        "Izin kurang",
        "Token tidak berhak memakai nomor ini. Admin perlu memeriksa Phone number ID, lalu memberi system user akses "
        "ke akun WhatsApp dan izin whatsapp_business_messaging.",
        "The token may not use this phone id. Give the number's id, not the number itself. Assign the WhatsApp account "
        "to the system user, with whatsapp_business_messaging and whatsapp_business_management.",
    )
    RESTRICTED = TroubleWording(
        "Dibatasi Meta",
        "Meta membatasi pengiriman dari akun ini. Admin perlu membaca sebabnya, dan mengajukan banding, di WhatsApp "
        "Manager. Nomor uji dari Meta mungkin tidak dapat mengirim ke Indonesia.",
        "Meta restricts this account. WhatsApp Manager says why. Meta's test number may not reach Indonesia.",
    )
    PAYMENT = TroubleWording(
        "Pembayaran bermasalah",
        "Meta tidak mengirim balasan karena masalah pembayaran. Admin perlu menambah atau memperbaiki metode "
        "pembayaran di WhatsApp Manager.",
        "Meta cannot charge this account. Add or mend its payment method in WhatsApp Manager.",
    )
    REGISTRATION = TroubleWording(
        "Nomor belum terdaftar",
        "Nomor ini belum terdaftar di Cloud API. Admin perlu mendaftarkannya dengan PIN di Pengaturan > WhatsApp.",
        "The number is not registered on the Cloud API. Register it with its PIN, under Pengaturan > WhatsApp.",
    )
    TEMPLATE = TroubleWording(
        "Templat bermasalah",
        "Templat pemberitahuan belum ada atau belum disetujui Meta, jadi mahasiswa tidak diberi tahu tentang balasan "
        "yang lewat 24 jam. Admin perlu mengajukannya di Pengaturan > WhatsApp.",
        "The template that announces a late reply is missing or not approved. Submit it under Pengaturan > WhatsApp.",
    )


# Asking about the number finds these, and ends them. A token may send without being allowed to ask anything else.
FOUND_BY_ASKING = (Trouble.UNREACHABLE, Trouble.TOKEN, Trouble.APP_SECRET)

_CODES = {
    Trouble.TOKEN: {0, 190},
    Trouble.PERMISSION: {3, 10, *range(200, 300), 131005},
    Trouble.RESTRICTED: {368, 130497, 131031, 131048},
    Trouble.PAYMENT: {131042},
    Trouble.REGISTRATION: {131045, 133010},
    Trouble.TEMPLATE: set(range(132000, 132017)),
}
_BLOCKED = "Nomor kantor memblokir mahasiswa ini. Buka blokirnya, lalu kirim lagi."
_UNREACHED = "Mungkin ia memblokir nomor ini atau tidak lagi memakai WhatsApp. Hubungi ia dengan cara lain."
_HELD_BACK = "Meta menolak mengantar pesan ini kepadanya. Hubungi ia dengan cara lain."
BAD_FILE = "WhatsApp tidak menerima jenis atau ukuran berkas itu. Kirim sebagai PDF, JPG, atau PNG."
NO_FILE = "Berkasnya tidak dapat diambil dari Telegram, mungkin karena lebih dari 20 MB. Kirim tautannya saja."
STILL_HELD = "Balasan ini ditahan, dan dikirim jika mahasiswa menulis lagi."
_ADVICE = {130403: _BLOCKED, 131026: _UNREACHED, 131049: _HELD_BACK, 131050: _HELD_BACK, 131053: BAD_FILE}
_TRY_AGAIN = "WhatsApp gagal mengirimnya. Coba kirim lagi."


def trouble_in(error: Error) -> Trouble | None:
    """Names the lasting trouble behind an error, or gives None if it concerns only one message."""
    if (error.code, error.error_subcode) == _NO_SUCH_OBJECT:
        return Trouble.PERMISSION
    if "Invalid appsecret_proof" in error.message:  # it has no code of its own
        return Trouble.APP_SECRET
    return next((trouble for trouble, codes in _CODES.items() if error.code in codes), None)


def may_pass(error: Error) -> bool:
    """Whether the same request may succeed later."""
    return error.code in _PASSING or error.is_transient


def trouble_in_asking(error: Error) -> Trouble | None:
    """Names what kept a question about the number from being answered."""
    return Trouble.UNREACHABLE if may_pass(error) else trouble_in(error)


def advice_on(error: Error) -> str:
    """Tells staff why a message did not arrive, and what to do about it."""
    trouble = trouble_in(error)
    return f"{trouble.value.advice if trouble else _ADVICE.get(error.code, _TRY_AGAIN)} ({describe(error)})"
