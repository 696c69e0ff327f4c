"""Hashes and checks passwords, and throttles those who guess them."""

import hashlib
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import func, select

from knowledge_base.accounts.accounts import Account, TokenKind, find_account, issue_token, password_hash_of
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Database, Transaction
from knowledge_base.storage.leases import take_turns
from knowledge_base.storage.tables import attempts

MIN_LENGTH = 10
MAX_LENGTH = 200

# Failures allowed in one window. The tightest is on the pair, so that a stranger cannot lock a colleague out.
WINDOW = timedelta(minutes=15)
FOR_A_NAME_FROM_AN_ADDRESS = 5
FROM_AN_ADDRESS = 30
FOR_A_NAME = 100

_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # each hash takes 64 MiB


class WeakPassword(LoketError):
    """Raised for a password that would be easy to guess, or is too long."""


class Throttled(LoketError):
    """Raised after too many wrong passwords, without checking this one."""


def hash_password(password: str, *, username: str) -> str:
    """Hashes a new password, or raises `WeakPassword`."""
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH or len(set(password)) < 5 or password.lower() == username:
        raise WeakPassword(
            f"A password has {MIN_LENGTH} to {MAX_LENGTH} characters, five different ones, and is not the username."
        )
    with _hashing:
        return _hasher.hash(password)


def log_in(database: Database, username: str, password: str, *, address: str) -> str | None:
    """Starts a session and returns its token. A wrong name and a wrong password give None, and take equally long."""
    name = _name_key(username)
    with database.write() as transaction:
        _count_attempt(transaction, name, address)  # beforehand, so that guesses sent together all count
        account = find_account(transaction, username)
        hashed = password_hash_of(transaction, account) if account else None
    if not _matches(hashed, password) or account is None:
        return None
    with database.write() as transaction:
        if password_hash_of(transaction, account) != hashed:  # changed while it was being checked
            return None
        transaction.execute(attempts.delete().where(attempts.c.username == name, attempts.c.address == address))
        return issue_token(transaction, account, TokenKind.SESSION)


def forgive_attempts(transaction: Transaction, account: Account) -> None:
    """Forgets the failed log-ins to an account, so that it is no longer throttled."""
    transaction.execute(attempts.delete().where(attempts.c.username == _name_key(account.username)))


def _count_attempt(transaction: Transaction, name: str, address: str) -> None:
    now = datetime.now(UTC)
    take_turns(transaction, "logging in", now)  # PostgreSQL's writers would not see each other's attempts
    transaction.execute(attempts.delete().where(attempts.c.at < now - WINDOW))
    same_name, same_address = attempts.c.username == name, attempts.c.address == address
    for alike, allowed in [
        (same_name & same_address, FOR_A_NAME_FROM_AN_ADDRESS),
        (same_address, FROM_AN_ADDRESS),
        (same_name, FOR_A_NAME),
    ]:
        if transaction.execute(select(func.count()).where(alike)).scalar_one() >= allowed:
            raise Throttled("Too many failed attempts to log in. Wait a quarter of an hour.")
    transaction.execute(attempts.insert(), {"at": now, "username": name, "address": address})


def _matches(hashed: str | None, password: str) -> bool:
    """Checks a password. With no hash to check, it makes one anyway, so that the time gives nothing away."""
    with _hashing, suppress(VerificationError):
        if hashed:
            return _hasher.verify(hashed, password)
        _hasher.hash(password)
    return False


def _name_key(username: str) -> str:
    return hashlib.sha256(username.strip().lower().encode()).hexdigest()[:16]
