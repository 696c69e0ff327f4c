"""`loket units`, and units in `loket tickets`."""

import re

import pytest

from bot.channels.telegram.status import ConnectionState, report
from bot.office.hours import Office
from bot.office.units import office_of
from bot.tickets import linking
from bot.tickets.group import StaffGroup, spend_link_code
from knowledge_base.content.units import read_units
from knowledge_base.delivery.messages import Address
from tests.support.admin import account_for
from tests.support.units import Student


@pytest.fixture
def campus(live_base, database, loket):
    account_for(database, "editor", "budi")
    loket("units", "add", "BAAK", "--category", "akademik", "--category", "Biaya")
    loket("units", "add", "Keuangan", "--category", "biaya", "--editor", "budi", "--hours", "Senin-Jumat 08.00-14.00")
    with database.write() as transaction:
        Student().write(transaction, "tagihan saya dobel", Biaya=1.0)
        Student("dewi").write(transaction, "cuti bayar tidak?")


def test_units_are_listed_changed_and_removed(campus, loket):
    baak, finance = loket("units", "list").stdout.split("\n\n")
    assert "Categories: Akademik\n" in baak and "Categories: Biaya\n  Editors: budi\n" in finance
    changed = loket("units", "change", "keuangan", "--name", "BAU", "--hours", "", "--reports").stdout
    assert changed.startswith("BAU (takes reports of harm)") and "budi" in changed and "the office's" in changed
    assert "--to: BAAK" in loket("units", "remove", "BAU").stderr
    assert "BAAK has its 1 open ticket" in loket("units", "remove", "BAU", "--to", "BAAK").stdout
    assert "BAAK" not in loket("tickets", "list").stdout


def test_refused_unit_is_not_stored(campus, loket):
    before = loket("units", "list").stdout
    for option, value in [("--category", "Parkir"), ("--editor", "siapa"), ("--hours", "kapan saja")]:
        refused = loket("units", "add", "PMB", option, value)
        assert (refused.exit_code, value in refused.stderr) == (1, True)
    assert [loket("units", "add", name).exit_code for name in ("baak", " ", "x" * 41)] == [1, 1, 1]
    assert loket("units", "list").stdout == before


def test_tickets_are_listed_by_unit_and_transferred(campus, loket):
    assert loket("tickets", "list").stdout.splitlines() == [
        "   1  waiting   tagihan saya dobel  (Keuangan)",
        "   2  waiting   cuti bayar tidak?  (its student is picking a unit)",
    ]
    assert loket("tickets", "list", "--unit", "baak").stdout == "No ticket is open.\n"
    assert loket("tickets", "transfer", 1, "baak").exit_code == 0
    assert loket("tickets", "list", "--unit", "baak").stdout == "   1  waiting   tagihan saya dobel  (BAAK)\n"
    assert "(BAAK)" in loket("tickets", "show", 1).stdout
    assert "already" in loket("tickets", "transfer", 1, "baak").stderr
    assert [loket("tickets", "transfer", *given).exit_code for given in [(9, "BAAK"), (1, "PMB")]] == [1, 1]


def test_a_units_group_is_linked_shown_and_unlinked(campus, loket, database):
    with database.write() as transaction:
        report(transaction, ConnectionState.WORKING, "", "kampus_bot")
    assert "Only admins see the tickets of BAAK." in loket("check").stdout
    printed = loket("telegram", "link", "--unit", "keuangan").stdout
    assert "08.00-14.00" in printed
    with database.write() as transaction:
        link = spend_link_code(transaction, re.search(r"kampus_bot (\w+)", printed)[1])
        linking.link(transaction, StaffGroup(Address("telegram", "-1"), "Loket Keuangan"), link.unit)
    assert "Staff group of Keuangan: Loket Keuangan" in loket("telegram", "status").stdout
    loket("telegram", "unlink", "--unit", "Keuangan")
    assert "Keuangan" not in loket("telegram", "status").stdout


@pytest.mark.parametrize(
    "typed",
    ["Senin-Kamis 08.00-15.00\r\nJumat 08.00-11.00\r\n", "senin s/d kamis 8:00 - 15:00 WIB;\n\njumat 08.00-11.00"],
)
def test_hours_are_read_as_people_type_them(database, loket, typed):
    assert loket("units", "add", "PMB", "--hours", typed).exit_code == 0
    with database.read() as transaction:
        hours = office_of(Office.from_preferences({}), read_units(transaction).main).hours
    assert hours == Office.from_preferences({"office_hours": "Senin-Kamis 08.00-15.00; Jumat 08.00-11.00"}).hours
    assert "WITA" in loket("units", "change", "PMB", "--hours", "Senin 08.00-12.00 WITA").stderr
