"""Keeps staff's accounts and the tokens that let them in.

An account is disabled, never deleted, so authorship stays.
"""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, select

from knowledge_base.cleaning import one_line
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import accounts, passes, state
from knowledge_base.tickets.threads import free_tickets

USERNAME = re.compile(r"[a-z0-9][a-z0-9._@-]{1,63}")


class AccountRole(StrEnum):
    """What an account may do. Each may do all that the ones before it may."""

    VIEWER = "viewer"
    EDITOR = "editor"
    ADMIN = "admin"


class TokenKind(StrEnum):
    """A kind of secret token that lets its holder in."""

    SESSION = "session"
    INVITATION = "invitation"  # a one-time link on which to choose a password
    LOGIN = "login"  # a one-time link that logs in, for the demo


TOKEN_LIFETIME = {
    TokenKind.SESSION: timedelta(hours=12),
    TokenKind.INVITATION: timedelta(days=3),
    TokenKind.LOGIN: timedelta(days=1),
}


class LastAdmin(LoketError):
    """Raised when a change would leave nobody to manage the site."""


@dataclass(frozen=True)
class Account:
    """One member of staff on the admin site."""

    id: int
    username: str
    name: str
    role: AccountRole
    has_password: bool
    disabled: bool
    last_login: datetime | None

    @property
    def staff_key(self) -> str:
        """What its tickets name as their owner."""
        return f"account:{self.id}"

    @property
    def author(self) -> str:
        """How the history names it."""
        return self.name if self.name == self.username else f"{self.name} ({self.username})"

    def may(self, least: AccountRole | str) -> bool:
        """Whether its role is this one or a higher one."""
        return list(AccountRole).index(self.role) >= list(AccountRole).index(AccountRole(least))


def all_accounts(transaction: Transaction) -> list[Account]:
    """Lists every account by username, the disabled ones included."""
    return _accounts(transaction)


def find_account(transaction: Transaction, username: str) -> Account | None:
    """Finds an account by its username, in any case."""
    return next(iter(_accounts(transaction, accounts.c.username == username.strip().lower())), None)


def add_account(transaction: Transaction, username: str, name: str, role: AccountRole) -> Account:
    """Adds an account with no password, so nobody can log in to it yet."""
    username = username.strip().lower()
    if not USERNAME.fullmatch(username):
        raise LoketError("A username has 2 to 64 letters, digits and . _ - @, and starts with a letter or digit.")
    if find_account(transaction, username):
        raise LoketError(f"The account {username} exists already.")
    row = {"username": username, "name": one_line(name) or username, "role": role, "disabled": False}
    transaction.execute(accounts.insert(), row)
    return _accounts(transaction, accounts.c.username == username)[0]


def password_hash_of(transaction: Transaction, account: Account) -> str | None:
    """Gives an account's password hash, or None if it has no password or is disabled."""
    usable = (accounts.c.id == account.id) & ~accounts.c.disabled
    hashed: str | None = transaction.scalar(select(accounts.c.password_hash).where(usable))
    return hashed


def set_password(transaction: Transaction, account: Account, password_hash: str) -> None:
    """Stores a new password's hash, and ends the account's sessions and invitations."""
    _update(transaction, account, password_hash=password_hash)
    _end_tokens(transaction, account)


def reset_account(transaction: Transaction, account: Account) -> str:
    """Cancels an account's password, and returns the token of an invitation to choose another."""
    _update(transaction, account, password_hash=None)
    _shut_out(transaction, account)
    return issue_token(transaction, account, TokenKind.INVITATION)


def set_role(transaction: Transaction, account: Account, role: AccountRole) -> None:
    """Changes a role. The last admin cannot step down, and a viewer gives up their tickets."""
    if role is not AccountRole.ADMIN:
        _keep_an_admin(transaction, account)
    _update(transaction, account, role=role)
    if role is AccountRole.VIEWER:
        free_tickets(transaction, account.staff_key)


def set_disabled(transaction: Transaction, account: Account, *, disabled: bool) -> None:
    """Disables or enables an account.

    Disabling logs it out and frees its tickets, and is refused for the last admin.
    """
    if disabled:
        _keep_an_admin(transaction, account)
        _shut_out(transaction, account)
    _update(transaction, account, disabled=disabled)


def issue_token(transaction: Transaction, account: Account, kind: TokenKind) -> str:
    """Returns a new token. Only its hash is stored, so a copy of the database lets nobody in."""
    token, now = secrets.token_urlsafe(32), datetime.now(UTC)
    transaction.execute(passes.delete().where(passes.c.until < now))
    row = {"token_hash": _hash(token), "kind": kind, "account": account.id, "until": now + TOKEN_LIFETIME[kind]}
    transaction.execute(passes.insert(), row)
    if kind is TokenKind.SESSION:
        _update(transaction, account, last_login=now)
    return token


def holder_of(transaction: Transaction, token: str, kind: TokenKind) -> Account | None:
    """Finds the account that a token lets in. An expired token or a disabled account gives None."""
    valid = (passes.c.token_hash == _hash(token)) & (passes.c.kind == kind) & (passes.c.until > datetime.now(UTC))
    holders = select(passes.c.account).where(valid)
    return next(iter(_accounts(transaction, accounts.c.id.in_(holders), ~accounts.c.disabled)), None)


def spend_token(transaction: Transaction, token: str, kind: TokenKind) -> Account | None:
    """Uses up a one-time token, and returns its account. Of two requests at once, only one gets it."""
    account = holder_of(transaction, token, kind)
    spent = account and transaction.execute(passes.delete().where(passes.c.token_hash == _hash(token))).rowcount
    return account if spent else None


def _keep_an_admin(transaction: Transaction, leaving: Account) -> None:
    transaction.execute(select(state.c.id).with_for_update())  # a lock, or two admins could remove each other at once
    admins = _accounts(transaction, accounts.c.role == AccountRole.ADMIN, ~accounts.c.disabled)
    if [admin.id for admin in admins] == [leaving.id]:
        raise LastAdmin(f"{leaving.username} is the only admin. Make another one first.")


def _shut_out(transaction: Transaction, account: Account) -> None:
    _end_tokens(transaction, account)
    free_tickets(transaction, account.staff_key)


def _end_tokens(transaction: Transaction, account: Account) -> None:
    transaction.execute(passes.delete().where(passes.c.account == account.id))


def _update(transaction: Transaction, account: Account, **values: object) -> None:
    transaction.execute(accounts.update().where(accounts.c.id == account.id).values(values))


def _accounts(transaction: Transaction, *conditions: ColumnElement[bool]) -> list[Account]:
    rows = transaction.execute(select(accounts).where(*conditions).order_by(accounts.c.username))
    return [
        Account(
            row.id, row.username, row.name, AccountRole(row.role), bool(row.password_hash), row.disabled, row.last_login
        )
        for row in rows
    ]


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
