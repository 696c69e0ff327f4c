"""Logging in and out, one-time links, and changing one's own password."""

from fastapi import APIRouter, Response

from bot.admin.visit import SESSION_COOKIE, Anyone, Caller, Refusal, Viewer, own_path
from knowledge_base.accounts import accounts, passwords
from knowledge_base.accounts.accounts import Account, Pass
from knowledge_base.accounts.passwords import Throttled, WeakPassword

router = APIRouter()

_THROTTLED = f"Terlalu banyak percobaan yang gagal. Coba lagi dalam {passwords.WINDOW.seconds // 60} menit."
_WEAK = (
    f"Kata sandi harus {passwords.MIN_LENGTH} sampai {passwords.MAX_LENGTH} karakter, "
    "memuat sedikitnya lima karakter berbeda, dan tidak sama dengan nama pengguna."
)


@router.get("/masuk")
def login_form(caller: Anyone, lanjut: str = "") -> Response:
    return caller.redirect(own_path(lanjut)) if caller.request.state.account else _login_page(caller)


@router.post("/masuk")
def log_in(caller: Anyone, lanjut: str = "") -> Response:
    try:
        session = passwords.log_in(caller.database, caller.text("nama"), _typed(caller), address=caller.address)
    except Throttled:
        return _login_page(caller, _THROTTLED, 429)
    if session is None:
        return _login_page(caller, "Nama pengguna atau kata sandi salah.", 400)
    return _entered(caller, session, own_path(lanjut))


@router.post("/keluar")
def log_out(visit: Viewer) -> Response:
    with visit.database.write() as transaction:
        accounts.spend_pass(transaction, visit.request.cookies[SESSION_COOKIE], Pass.SESSION)
    response = visit.redirect("/admin/masuk", "Anda sudah keluar.")
    response.delete_cookie(SESSION_COOKIE, path="/admin")
    return response


@router.get("/masuk/{token}")
def link_form(caller: Anyone, token: str) -> Response:
    """Opening a link does not spend it, because chat apps open links to preview them."""
    return caller.page("access/link.html", holder=_holder(caller, token, Pass.LOGIN))


@router.post("/masuk/{token}")
def log_in_by_link(caller: Anyone, token: str) -> Response:
    with caller.database.write() as transaction:
        if (account := accounts.spend_pass(transaction, token, Pass.LOGIN)) is None:
            raise Refusal(status=410)
        session = accounts.issue_pass(transaction, account, Pass.SESSION)
    return _entered(caller, session, "/admin/")


@router.get("/undangan/{token}")
def invitation_form(caller: Anyone, token: str) -> Response:
    return caller.page("access/invitation.html", holder=_holder(caller, token, Pass.INVITATION), error="")


@router.post("/undangan/{token}")
def accept_invitation(caller: Anyone, token: str) -> Response:
    account = _holder(caller, token, Pass.INVITATION)
    try:
        hashed = _new_hash(caller, account)
    except Refusal as refusal:
        return caller.page("access/invitation.html", status=400, holder=account, error=refusal.message)
    with caller.database.write() as transaction:
        if accounts.spend_pass(transaction, token, Pass.INVITATION) is None:
            raise Refusal(status=410)
        accounts.set_password(transaction, account, hashed)
        passwords.forgive_attempts(transaction, account)
        session = accounts.issue_pass(transaction, account, Pass.SESSION)
    return _entered(caller, session, "/admin/", "Kata sandi Anda sudah disimpan.")


@router.get("/sandi")
def password_form(visit: Viewer) -> Response:
    return visit.page("access/password.html", error="")


@router.post("/sandi")
def change_password(visit: Viewer) -> Response:
    account = visit.account
    try:
        hashed = _new_hash(visit, account)
        if not passwords.log_in(visit.database, account.username, _typed(visit, "lama"), address=visit.address):
            raise Refusal("Kata sandi yang sekarang salah.")
    except Throttled:
        return visit.page("access/password.html", status=429, error=_THROTTLED)
    except Refusal as refusal:
        return visit.page("access/password.html", status=400, error=refusal.message)
    with visit.database.write() as transaction:
        accounts.set_password(transaction, account, hashed)
        session = accounts.issue_pass(transaction, account, Pass.SESSION)
    return _entered(visit, session, "/admin/", "Kata sandi diganti. Sesi Anda di perangkat lain sudah diakhiri.")


def _login_page(caller: Caller, error: str = "", status: int = 200) -> Response:
    with caller.database.read() as transaction:
        is_new = not accounts.all_accounts(transaction)
    return caller.page("access/login.html", status=status, error=error, is_new=is_new, username=caller.text("nama"))


def _entered(caller: Caller, session: str, path: str, message: str = "") -> Response:
    response = caller.redirect(path, message)
    caller.set_cookie(response, SESSION_COOKIE, session)
    return response


def _holder(caller: Caller, token: str, kind: Pass) -> Account:
    with caller.database.read() as transaction:
        if (account := accounts.holder_of(transaction, token, kind)) is None:
            raise Refusal(status=410)
    return account


def _new_hash(caller: Caller, account: Account) -> str:
    if _typed(caller) != _typed(caller, "ulang"):
        raise Refusal("Kedua kata sandi baru tidak sama.")
    try:
        return passwords.hash_password(_typed(caller), username=account.username)
    except WeakPassword:
        raise Refusal(_WEAK) from None


def _typed(caller: Caller, name: str = "sandi") -> str:
    """Untrimmed, since a password may start or end with a space."""
    return str(caller.form.get(name, ""))
