"""The pages for logging in and out, following a one-time link, and changing one's own password."""

from fastapi import APIRouter, Response

from bot.admin.request import SESSION_COOKIE, AdminRequest, Anyone, Refusal, Viewer, own_path
from knowledge_base.accounts import accounts, passwords
from knowledge_base.accounts.accounts import Account, TokenKind
from knowledge_base.accounts.passwords import Throttled, WeakPassword

router = APIRouter()

_THROTTLED = f"Terlalu banyak percobaan yang gagal. Coba lagi dalam {passwords.WINDOW.seconds // 60} menit."
_WEAK = (
    f"Kata sandi harus {passwords.MIN_LENGTH} sampai {passwords.MAX_LENGTH} karakter, "
    "memuat sedikitnya lima karakter berbeda, dan tidak sama dengan nama pengguna."
)


@router.get("/masuk")
def login_form(request: Anyone, lanjut: str = "") -> Response:
    return request.redirect(own_path(lanjut)) if request.http.state.account else _login_page(request)


@router.post("/masuk")
def log_in(request: Anyone, lanjut: str = "") -> Response:
    try:
        session = passwords.log_in(request.database, request.text("nama"), _typed(request), address=request.address)
    except Throttled:
        return _login_page(request, _THROTTLED, 429)
    if session is None:
        return _login_page(request, "Nama pengguna atau kata sandi salah.", 400)
    return _entered(request, session, own_path(lanjut))


@router.post("/keluar")
def log_out(request: Viewer) -> Response:
    with request.database.write() as transaction:
        accounts.spend_token(transaction, request.http.cookies[SESSION_COOKIE], TokenKind.SESSION)
    response = request.redirect("/admin/masuk", "Anda sudah keluar.")
    response.delete_cookie(SESSION_COOKIE, path="/admin")
    return response


@router.get("/masuk/{token}")
def link_form(request: Anyone, token: str) -> Response:
    """Shows a button that logs in by a one-time link.

    Opening the page does not spend the link, since chat apps open links to preview them.
    """
    return request.page("access/link.html", holder=_holder(request, token, TokenKind.LOGIN))


@router.post("/masuk/{token}")
def log_in_by_link(request: Anyone, token: str) -> Response:
    """Spends a one-time link, and starts a session."""
    with request.database.write() as transaction:
        if (account := accounts.spend_token(transaction, token, TokenKind.LOGIN)) is None:
            raise Refusal(status=410)
        session = accounts.issue_token(transaction, account, TokenKind.SESSION)
    return _entered(request, session, "/admin/")


@router.get("/undangan/{token}")
def invitation_form(request: Anyone, token: str) -> Response:
    return request.page("access/invitation.html", holder=_holder(request, token, TokenKind.INVITATION), error="")


@router.post("/undangan/{token}")
def accept_invitation(request: Anyone, token: str) -> Response:
    """Sets an invited colleague's password, and starts their session."""
    account = _holder(request, token, TokenKind.INVITATION)
    try:
        hashed = _new_hash(request, account)
    except Refusal as refusal:
        return request.page("access/invitation.html", status=400, holder=account, error=refusal.message)
    with request.database.write() as transaction:
        if accounts.spend_token(transaction, token, TokenKind.INVITATION) is None:
            raise Refusal(status=410)
        accounts.set_password(transaction, account, hashed)
        passwords.forgive_attempts(transaction, account)
        session = accounts.issue_token(transaction, account, TokenKind.SESSION)
    return _entered(request, session, "/admin/", "Kata sandi Anda sudah disimpan.")


@router.get("/sandi")
def password_form(request: Viewer) -> Response:
    return request.page("access/password.html", error="")


@router.post("/sandi")
def change_password(request: Viewer) -> Response:
    """Changes one's own password, which ends one's other sessions."""
    account = request.account
    try:
        hashed = _new_hash(request, account)
        if not passwords.log_in(request.database, account.username, _typed(request, "lama"), address=request.address):
            raise Refusal("Kata sandi yang sekarang salah.")
    except Throttled:
        return request.page("access/password.html", status=429, error=_THROTTLED)
    except Refusal as refusal:
        return request.page("access/password.html", status=400, error=refusal.message)
    with request.database.write() as transaction:
        accounts.set_password(transaction, account, hashed)
        session = accounts.issue_token(transaction, account, TokenKind.SESSION)
    return _entered(request, session, "/admin/", "Kata sandi diganti. Sesi Anda di perangkat lain sudah diakhiri.")


def _login_page(request: AdminRequest, error: str = "", status: int = 200) -> Response:
    with request.database.read() as transaction:
        is_new = not accounts.all_accounts(transaction)
    return request.page("access/login.html", status=status, error=error, is_new=is_new, username=request.text("nama"))


def _entered(request: AdminRequest, session: str, path: str, message: str = "") -> Response:
    """Redirects to a page with the new session in a cookie."""
    response = request.redirect(path, message)
    request.set_cookie(response, SESSION_COOKIE, session)
    return response


def _holder(request: AdminRequest, token: str, kind: TokenKind) -> Account:
    with request.database.read() as transaction:
        if (account := accounts.holder_of(transaction, token, kind)) is None:
            raise Refusal(status=410)
    return account


def _new_hash(request: AdminRequest, account: Account) -> str:
    if _typed(request) != _typed(request, "ulang"):
        raise Refusal("Kedua kata sandi baru tidak sama.")
    try:
        return passwords.hash_password(_typed(request), username=account.username)
    except WeakPassword:
        raise Refusal(_WEAK) from None


def _typed(request: AdminRequest, name: str = "sandi") -> str:
    """Reads a posted field untrimmed, since a password may start or end with a space."""
    return str(request.form.get(name, ""))
