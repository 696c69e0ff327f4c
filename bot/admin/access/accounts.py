"""The page on which admins add, reset and disable accounts. They hand out one-time links, and never see a password."""

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.rendering import ROLES
from bot.admin.request import Admin, Refusal, StaffRequest
from knowledge_base.accounts import accounts
from knowledge_base.accounts.accounts import Account, AccountRole, TokenKind
from knowledge_base.content.units import members_of, read_units
from knowledge_base.storage.database import Transaction

router = APIRouter()

_HERE = "/admin/akun"


@router.get("/akun")
def listing(request: Admin) -> Response:
    return _page(request)


@router.post("/akun")
def add(request: Admin) -> Response:
    """Makes an account, and shows the one-time link with which its owner sets a password."""
    username, name = request.text("pengguna").lower(), forms.typed(request, "nama", "Nama", forms.MAX_NAME)
    try:
        with request.database.write() as transaction:
            if not accounts.USERNAME.fullmatch(username):
                raise Refusal(
                    "Nama pengguna terdiri atas 2 sampai 64 huruf, angka, titik, atau tanda hubung, tanpa spasi."
                )
            if accounts.find_account(transaction, username):
                raise Refusal(f"Nama pengguna {username} sudah dipakai.")
            account = accounts.add_account(transaction, username, name, _role(request))
            _confirm_admin(request, account, account.role)
            token = accounts.issue_token(transaction, account, TokenKind.INVITATION)
    except Refusal as refusal:
        return _page(
            request,
            400,
            error=refusal.message,
            typed={"pengguna": username, "nama": name, "peran": request.text("peran")},
        )
    return _page(request, accepted=request.form_keys, invited=account, token=token)


@router.post("/akun/atur-ulang")
def reset(request: Admin) -> Response:
    """Ends a colleague's sessions and password, and shows a new one-time link."""
    with request.database.write() as transaction:
        account = _colleague(request, transaction)
        token = accounts.reset_account(transaction, account)
    return _page(request, accepted=request.form_keys, invited=account, token=token)


@router.post("/akun/peran")
def change_role(request: Admin) -> Response:
    with request.database.write() as transaction:
        account = _colleague(request, transaction)
        if (role := _role(request)) is account.role:
            return request.redirect(_HERE, "Tidak ada yang berubah.", kind="info")
        _confirm_admin(request, account, role)
        accounts.set_role(transaction, account, role)
    return request.redirect(_HERE, f"{account.name} kini menjadi {ROLES[role]}.")


@router.post("/akun/status")
def switch(request: Admin) -> Response:
    """Disables a colleague's account, or enables it again."""
    disabled = not request.text("aktif")
    with request.database.write() as transaction:
        account = _colleague(request, transaction)
        if account.disabled and not disabled:
            _confirm_admin(request, account, account.role)
        accounts.set_disabled(transaction, account, disabled=disabled)
    outcome = "dinonaktifkan. Sesinya diakhiri dan tiketnya dilepas" if disabled else "diaktifkan lagi"
    return request.redirect(_HERE, f"Akun {account.name} {outcome}.")


def _colleague(request: StaffRequest, transaction: Transaction) -> Account:
    """Finds the posted account. Nobody may change their own here."""
    if (account := accounts.find_account(transaction, request.text("pengguna"))) is None:
        raise Refusal("Akun itu tidak ada.", 404)
    if account.id == request.account.id:
        raise Refusal("Akun Anda sendiri hanya dapat diubah oleh admin lain.")
    return account


def _confirm_admin(request: StaffRequest, account: Account, role: AccountRole) -> None:
    if role is AccountRole.ADMIN:
        powers = (
            "Admin dapat mengatur ulang dan menonaktifkan akun lain, termasuk akun Anda, serta mengganti token bot."
        )
        forms.confirm(request, f"Jadikan {account.author} admin?", "Ya, jadikan admin", powers)


def _role(request: StaffRequest) -> AccountRole:
    try:
        return AccountRole(request.text("peran"))
    except ValueError:
        raise Refusal("Pilih salah satu peran.") from None


def _page(request: StaffRequest, status: int = 200, **findings: object) -> Response:
    with request.database.read() as transaction:
        listed = sorted(accounts.all_accounts(transaction), key=lambda account: account.disabled)
        units = read_units(transaction)
        members = {unit.name: members_of(transaction, unit.id) for unit in units if units.are_several}
    days = accounts.TOKEN_LIFETIME[TokenKind.INVITATION].days
    return request.page("access/accounts.html", status=status, accounts=listed, days=days, members=members, **findings)
