"""Times what units add: routing a ticket, the pages that they filter, and setting them up."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle

from benchmarks.speed import office
from benchmarks.speed.bench import Bench, live_base_on, loket
from benchmarks.speed.timing import Row, Times, duration, timed
from benchmarks.suites import PRACTICE, read_suite
from bot.answering.live_base import LiveBase
from bot.conversation.events import Conversation, Written
from bot.conversation.turn import take_turn
from bot.office.clock import now
from bot.tickets import organising
from bot.tickets.picking import PICK_WITHIN, settle_unpicked
from bot.tickets.staff_side import Staff
from knowledge_base.content.units import read_units
from knowledge_base.delivery.messages import Address
from knowledge_base.formats.entries.writing import export_bytes
from tests.support.admin import client_for

# The usual size.
UNITS, ENTRIES, EXCHANGES, OPEN_TICKETS = 3, 100, 10_000, 30
_CATEGORIES_A_UNIT = 3
_EDITORS_PAGES = ("/", "/tiket", "/tiket/selesai", "/tiket/usulan", "/tinjau", "/nilai")
_ADMINS_PAGES = ("/tiket", "/pengaturan/unit", "/pengaturan/unit/0", "/akun")
_VISITS = 3


def sharing_the_bot(bench: Bench) -> Iterator[Row]:
    """Gives the median of each piece of work, in a campus of the usual size and of ten times that."""
    for (work, usual), (_, large) in zip(list(_seconds(bench, 1)), _seconds(bench, 10), strict=True):
        yield Row(f"{work}, ten times the size", duration(large), f"usual: {duration(usual)}", f"{large / usual:.1f}")


def _seconds(bench: Bench, size: int) -> Iterator[tuple[str, float]]:
    folder, count = bench.empty_folder("units"), size * UNITS
    entries = zip(office.entries(bench.scaled(size * ENTRIES)), cycle(range(count * _CATEGORIES_A_UNIT)))
    filed = [replace(entry, category=f"Kategori {number}") for entry, number in entries]
    (folder / "faq.csv").write_bytes(export_bytes(filed, "faq.csv"))
    loket(folder, "import", "faq.csv")
    office.fill_log(folder, bench.scaled(size * EXCHANGES))

    def median(work: Callable[..., object], inputs: list[object]) -> float:
        return Times.of(timed(work, bench.answer_clock), inputs).median

    with live_base_on(folder) as live_base:
        office.add_units(live_base.database, count)
        asked = bench.sample(read_suite(PRACTICE / "akademik").questions, size * OPEN_TICKETS)
        yield "opening a ticket", median(partial(_open_ticket, live_base), [one.text for one in asked])
        with live_base.database.write() as transaction:
            yield (
                "sending on all unpicked tickets",
                median(partial(settle_unpicked, transaction), [now() + PICK_WITHIN]),
            )
        for role, name, pages in [("editor", "editor-0-0", _EDITORS_PAGES), ("admin", "admin", _ADMINS_PAGES)]:
            visit = client_for(live_base, role, name).get
            for page in pages:
                visit(f"/admin{page}").raise_for_status()
                yield f"`/admin{page}` for an {role}", median(visit, [f"/admin{page}"] * _VISITS)
        with live_base.database.write() as transaction:
            unit, heir, *_ = read_units(transaction)
            remove = partial(organising.remove, transaction, unit, heir)
            yield "removing the main unit", median(remove, [Staff("cli", "cli")])


def _open_ticket(live_base: LiveBase, question: str) -> None:
    conversation = Conversation(Address("web", question), question, has_outbox=True)
    take_turn(live_base, conversation, Written.typed(f"/petugas {question}"))
