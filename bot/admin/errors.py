"""Turns whatever goes wrong into a page in Indonesian."""

import logging
from collections.abc import Callable
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from bot.admin.forms import Unconfirmed
from bot.admin.rendering import url
from bot.admin.request import AdminRequest, Refusal
from bot.admin.sent_forms import Repeated
from knowledge_base.accounts.accounts import LastAdmin
from knowledge_base.errors import LoketError
from knowledge_base.formats.limits import FILE_BYTES, MEGABYTE
from knowledge_base.formats.notices import Language, Refused
from knowledge_base.storage.database import DatabaseUnavailable

logger = logging.getLogger(__name__)

_PAGES = {
    400: ("Permintaan tidak dapat diproses", "Ada isian yang tidak sesuai. Kembali, periksa, lalu coba lagi."),
    403: ("Tidak diizinkan", "Peran akun Anda tidak mencakup halaman ini. Hubungi admin jika Anda memerlukannya."),
    404: ("Halaman tidak ditemukan", "Alamatnya salah, atau isinya sudah dihapus."),
    409: ("Sudah diubah orang lain", "Muat ulang halamannya, lalu coba lagi."),
    410: ("Tautan tidak berlaku", "Tautan ini sudah dipakai atau kedaluwarsa. Mintalah tautan baru kepada admin."),
    413: ("Kiriman terlalu besar", f"Ukuran berkas paling besar {FILE_BYTES // MEGABYTE} MB."),
    429: ("Terlalu banyak percobaan", "Tunggu sebentar, lalu coba lagi."),
    500: ("Terjadi gangguan", "Permintaan Anda gagal diproses. Jika terulang, hubungi pengelola server."),
    503: ("Basis data tidak dapat dipakai", "Tidak ada yang berubah. Coba lagi, atau hubungi pengelola server."),
}
_SESSION_ENDED = "Sesi Anda sudah berakhir, jadi kiriman tadi belum diproses. Masuk lagi di tab ini, lalu kirim ulang."
_OUTCOME_UNKNOWN = (
    "Formulir ini sudah dikirim, tetapi terputus di tengah jalan. Periksa hasilnya sebelum mengulanginya."
)


def error_page(http: Request, status: int, message: str = "") -> Response:
    """Draws the page for an HTTP status. Someone with no session is led to the log-in page instead."""
    request = AdminRequest(http, http.state.form)
    if status == 401:
        login = url("/admin/masuk", lanjut=request.origin if request.origin != "/admin/" else "")
        return request.redirect(login, _SESSION_ENDED if http.method == "POST" else "", kind="warn")
    title, advice = _PAGES.get(status, _PAGES[400])
    return request.page("error.html", status=status, title=title, message=message or advice)


def unavailable(http: Request, error: DatabaseUnavailable) -> Response:
    """Logs that the database is away, and draws the page that says so."""
    logger.error("%s", error)
    return error_page(http, 503)


def _repeated(http: Request, copy: Repeated) -> Response:
    return copy.response or error_page(http, 500, _OUTCOME_UNKNOWN)


def _ask_first(http: Request, asked: Unconfirmed) -> Response:
    return AdminRequest(http, http.state.form).page("confirmation.html", asked=asked)


def _refused_file(http: Request, error: Refused) -> Response:
    return error_page(http, 400, " ".join(notice.worded(Language.INDONESIAN) for notice in error.notices[:5]))


def _untranslated(http: Request, error: LoketError) -> Response:
    """Logs a lower layer's English message and shows a general one. Pages check first for what staff can fix."""
    logger.warning("Refused on the admin site: %s", error)
    return error_page(http, 400)


HANDLERS: dict[int | type[Exception], Callable[[Request, Any], Any]] = {
    Refusal: lambda http, error: error_page(http, error.status, error.message),
    Repeated: _repeated,
    Unconfirmed: _ask_first,
    HTTPException: lambda http, error: error_page(http, 404 if error.status_code == 405 else error.status_code),
    RequestValidationError: lambda http, _error: error_page(http, 400),
    ClientDisconnect: lambda _request, _error: Response(status_code=400),  # the page was left; no fault to log
    DatabaseUnavailable: unavailable,
    Refused: _refused_file,
    LastAdmin: lambda http, _error: error_page(http, 400, "Harus selalu ada satu admin yang aktif."),
    LoketError: _untranslated,
    Exception: lambda http, _error: error_page(http, 500),
}
