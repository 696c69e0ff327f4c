"""A campus whose bot is shared by three units, and tickets that are sent to them."""

from dataclasses import dataclass

from bot.tickets import organising
from bot.tickets.student_side import Asker, Content, ask_staff
from knowledge_base.content.units import Unit, assign_category
from knowledge_base.delivery.messages import Address
from knowledge_base.tickets.threads import open_ticket_of

BAAK = Unit(id="baak", name="BAAK", duties="KRS, ijazah")
FINANCE = Unit(id="keuangan", name="Keuangan", hours="Rabu 09.00-12.00")
SATGAS = Unit(id="satgas", name="Satgas", takes_reports=True)
CATEGORIES = {"Akademik": BAAK, "Kelulusan": BAAK, "Biaya": FINANCE}


def add_units(transaction, *units):
    for unit in units or (BAAK, FINANCE, SATGAS):
        organising.save(transaction, unit)
        for category in (name for name, own in CATEGORIES.items() if own == unit):
            assign_category(transaction, category, unit.id)


@dataclass
class Student:
    """Writes to staff on the web. `chances` stand for what the matcher makes of a message."""

    name: str = "sari"

    @property
    def address(self):
        return Address("web", self.name)

    def write(self, transaction, text, *, is_confidential=False, **chances):
        asker = Asker(self.name, self.address, self.name, is_confidential=is_confidential)
        return ask_staff(transaction, asker, Content(text), categorise=lambda _: chances)

    def ticket(self, transaction):
        return open_ticket_of(transaction, self.name)
