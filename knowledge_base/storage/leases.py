"""Gives a job to one process at a time, through a lease that lapses when the process dies."""

from datetime import datetime, timedelta

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import leases
from knowledge_base.storage.upsert import insert_new, upsert

# About as long as a restart takes, so a killed process's work is free by the time its successor is up.
LEASE = timedelta(seconds=4)


def hold(transaction: Transaction, name: str, holder: str, now: datetime) -> bool:
    """Takes or renews a lease. False while another holder has it."""
    row = {"name": name, "holder": holder, "until": now + LEASE}
    free = (leases.c.name == name) & ((leases.c.holder == holder) | (leases.c.until <= now))
    taken = transaction.execute(leases.update().where(free).values(row)).rowcount
    return bool(taken) or insert_new(transaction, leases, row)


def take_turns(transaction: Transaction, name: str, now: datetime) -> None:
    """Makes every other transaction that calls this with the same name wait until this one ends."""
    upsert(transaction, leases, {"name": name, "holder": "", "until": now})
