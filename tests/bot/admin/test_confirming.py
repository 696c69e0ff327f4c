from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import bot.admin
from bot.admin.settings.office import office_values
from knowledge_base.accounts import accounts
from tests.support.admin import account_for, client_for, soup, words
from tests.support.chats import log
from tests.support.forms import fields_of, send

OFFICE = "/admin/pengaturan/kantor"


@pytest.fixture
def admin(live_base):
    return client_for(live_base, "admin")


def admins(live_base):
    with live_base.database.read() as transaction:
        return [one.username for one in accounts.all_accounts(transaction) if one.may("admin") and not one.disabled]


def retention(live_base):
    with live_base.database.read() as transaction:
        return office_values(transaction)["retention_days"]


def test_a_refused_invitation_keeps_its_role(admin):
    refused = send(admin, admin.get("/admin/akun"), "Buat tautan undangan", nama="A", pengguna="a b", peran="viewer")
    assert fields_of(soup(refused).select_one("form[action='/admin/akun']"))["peran"] == ["viewer"]


def test_every_way_of_making_an_admin_asks_first(live_base, admin):
    account_for(live_base.database, "editor", "budi")
    former = account_for(live_base.database, "admin", "citra")
    with live_base.database.write() as transaction:
        accounts.set_disabled(transaction, former, disabled=True)
    page = admin.get("/admin/akun")
    ways = {"Ubah peran": "budi", "Aktifkan": "citra", "Buat tautan undangan": "dewi"}
    for button, username in ways.items():
        asked = send(admin, page, button, pengguna=username, peran="admin")
        assert (f"Jadikan {username} admin?" in words(asked), username in admins(live_base)) == (True, False)
        send(admin, asked, "Ya, jadikan admin")
        assert username in admins(live_base)


def test_cutting_retention_asks_first_and_says_how_much_goes_even_by_undoing(live_base, admin):
    with live_base.database.write() as transaction:
        for days in (1, 20, 40, 50):
            log(transaction, at=datetime.now(UTC) - timedelta(days))
    asked = send(admin, admin.get(OFFICE), "Simpan", retention_days="9")
    assert ("Teks 3 percakapan" in words(asked), retention(live_base)) == (True, "90")
    raised = send(admin, send(admin, asked, "Ya, kurangi"), "Simpan", retention_days="365")
    asked = send(admin, raised, "Urungkan")
    assert ("dari 365 menjadi 9 hari" in words(asked), retention(live_base)) == (True, "365")
    send(admin, asked, "Ya, kurangi")
    assert retention(live_base) == "9"


def test_no_script_sends_a_form_when_a_choice_changes():
    scripts = Path(bot.admin.__file__).with_name("static").glob("*.js")
    assert not [script.name for script in scripts if "submit(" in script.read_text().lower()]
