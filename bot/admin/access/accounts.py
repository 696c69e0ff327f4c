"""Admins add, reset and disable accounts. They hand out one-time links, and never know a colleague's password."""

from fastapi import APIRouter, Response

from bot.admin import forms
from bot.admin.rendering import ROLES
from bot.admin.visit import Admin, Refusal, Visit
from knowledge_base.accounts import accounts
from knowledge_base.accounts.accounts import Account, Pass, Role
from knowledge_base.storage.database import Transaction

router = APIRouter()

_HERE = "/admin/akun"


@router.get("/akun")
def listing(visit: Admin) -> Response:
    return _page(visit)


@router.post("/akun")
def add(visit: Admin) -> Response:
    username, name = visit.text("pengguna").lower(), forms.typed(visit, "nama", "Nama", forms.MAX_NAME)
    try:
        with visit.database.write() as transaction:
            if not accounts.USERNAME.fullmatch(username):
                raise Refusal(
                    "Nama pengguna terdiri atas 2 sampai 64 huruf, angka, titik, atau tanda hubung, tanpa spasi."
                )
            if accounts.find_account(transaction, username):
                raise Refusal(f"Nama pengguna {username} sudah dipakai.")
            account = accounts.add_account(transaction, username, name, _role(visit))
            _confirm_admin(visit, account, account.role)
            token = accounts.issue_pass(transaction, account, Pass.INVITATION)
    except Refusal as refusal:
        return _page(
            visit, 400, error=refusal.message, typed={"pengguna": username, "nama": name, "peran": visit.text("peran")}
        )
    return _page(visit, accepted=visit.form_keys, invited=account, token=token)


@router.post("/akun/atur-ulang")
def reset(visit: Admin) -> Response:
    with visit.database.write() as transaction:
        account = _colleague(visit, transaction)
        token = accounts.reset_account(transaction, account)
    return _page(visit, accepted=visit.form_keys, invited=account, token=token)


@router.post("/akun/peran")
def change_role(visit: Admin) -> Response:
    with visit.database.write() as transaction:
        account = _colleague(visit, transaction)
        if (role := _role(visit)) is account.role:
            return visit.redirect(_HERE, "Tidak ada yang berubah.", kind="info")
        _confirm_admin(visit, account, role)
        accounts.set_role(transaction, account, role)
    return visit.redirect(_HERE, f"{account.name} kini menjadi {ROLES[role]}.")


@router.post("/akun/status")
def switch(visit: Admin) -> Response:
    disabled = not visit.text("aktif")
    with visit.database.write() as transaction:
        account = _colleague(visit, transaction)
        if account.disabled and not disabled:
            _confirm_admin(visit, account, account.role)
        accounts.set_disabled(transaction, account, disabled=disabled)
    outcome = "dinonaktifkan. Sesinya diakhiri dan tiketnya dilepas" if disabled else "diaktifkan lagi"
    return visit.redirect(_HERE, f"Akun {account.name} {outcome}.")


def _colleague(visit: Visit, transaction: Transaction) -> Account:
    if (account := accounts.find_account(transaction, visit.text("pengguna"))) is None:
        raise Refusal("Akun itu tidak ada.", 404)
    if account.id == visit.account.id:
        raise Refusal("Akun Anda sendiri hanya dapat diubah oleh admin lain.")
    return account


def _confirm_admin(visit: Visit, account: Account, role: Role) -> None:
    if role is Role.ADMIN:
        powers = (
            "Admin dapat mengatur ulang dan menonaktifkan akun lain, termasuk akun Anda, serta mengganti token bot."
        )
        forms.confirm(visit, f"Jadikan {account.author} admin?", "Ya, jadikan admin", powers)


def _role(visit: Visit) -> Role:
    try:
        return Role(visit.text("peran"))
    except ValueError:
        raise Refusal("Pilih salah satu peran.") from None


def _page(visit: Visit, status: int = 200, **findings: object) -> Response:
    with visit.database.read() as transaction:
        listed = sorted(accounts.all_accounts(transaction), key=lambda account: account.disabled)
    days = accounts.LASTS[Pass.INVITATION].days
    return visit.page("access/accounts.html", status=status, accounts=listed, days=days, **findings)
