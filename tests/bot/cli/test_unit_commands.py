"""`loket units`, and units in `loket tickets`."""

import pytest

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
