"""`loket users` manages the accounts of the admin site."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from bot.cli import opening, terminal
from knowledge_base.errors import LoketError

if TYPE_CHECKING:
    from knowledge_base.accounts.accounts import Account
    from knowledge_base.storage.database import Transaction

_ROLES = click.Choice(["admin", "editor", "viewer"], case_sensitive=False)


@click.group()
def users() -> None:
    """Make the admin site's first account, or get back into one."""


@users.command()
@click.argument("username")
@click.option("--name", default="", help="The full name that colleagues see.")
@click.option("--role", type=_ROLES, help="By default admin for the first account, and editor after it.")
def add(username: str, name: str, role: str | None) -> None:
    """Add an account. Its password is asked for, or read from standard input."""
    from knowledge_base.accounts.accounts import AccountRole, add_account, all_accounts, set_password

    hashed = _new_password(username)
    with opening.database().write() as transaction:
        chosen = AccountRole(role or (AccountRole.EDITOR if all_accounts(transaction) else AccountRole.ADMIN))
        account = add_account(transaction, username, name, chosen)
        set_password(transaction, account, hashed)
    click.echo(f"Added {account.username} as {account.role}. Run `loket serve`, and log in at /admin.")


@users.command("list")
def list_() -> None:
    """List the accounts."""
    from knowledge_base.accounts.accounts import all_accounts

    with opening.database().read() as transaction:
        accounts = all_accounts(transaction)
    for account in accounts:
        state = "disabled" if account.disabled else "active" if account.has_password else "no password"
        terminal.echo(f"{account.username}\t{account.role}\t{state}\t{account.name}")
    if not accounts:
        click.echo("No accounts yet. Make the first with `loket users add NAME`.", err=True)


@users.command()
@click.argument("username")
def password(username: str) -> None:
    """Set an account's password, which ends its sessions."""
    from knowledge_base.accounts.accounts import set_password
    from knowledge_base.accounts.passwords import forgive_attempts

    hashed = _new_password(username)
    with _changing(username) as (transaction, account):
        set_password(transaction, account, hashed)
        forgive_attempts(transaction, account)
    click.echo(f"Changed the password of {account.username}, and ended its sessions.")


@users.command()
@click.argument("username")
@click.argument("role", type=_ROLES)
def role(username: str, role: str) -> None:
    """Change an account's role."""
    from knowledge_base.accounts.accounts import AccountRole, set_role

    with _changing(username) as (transaction, account):
        set_role(transaction, account, AccountRole(role))
    click.echo(f"{account.username} is now {role}.")


@users.command()
@click.argument("username")
def disable(username: str) -> None:
    """Shut an account out, and free its tickets. Its edits keep its name."""
    from knowledge_base.accounts.accounts import set_disabled

    with _changing(username) as (transaction, account):
        set_disabled(transaction, account, disabled=True)
    click.echo(f"Disabled {account.username}.")


@users.command()
@click.argument("username")
def enable(username: str) -> None:
    """Let a disabled account in again."""
    from knowledge_base.accounts.accounts import set_disabled

    with _changing(username) as (transaction, account):
        set_disabled(transaction, account, disabled=False)
    click.echo(f"Enabled {account.username}.")


@contextmanager
def _changing(username: str) -> Iterator[tuple["Transaction", "Account"]]:
    from knowledge_base.accounts.accounts import find_account

    with opening.database().write() as transaction:
        if (account := find_account(transaction, username)) is None:
            raise LoketError(f"There is no account {username}. See `loket users list`.")
        yield transaction, account


def _new_password(username: str) -> str:
    """Asks for a password. It is never an argument, which the shell's history and the process list would show."""
    from knowledge_base.accounts.passwords import hash_password

    if sys.stdin.isatty():
        typed = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        typed = sys.stdin.readline().rstrip("\r\n")
    return hash_password(typed, username=username.strip().lower())
