from datetime import timedelta

from bot.office.clock import now
from bot.sample.demo import demo_login
from knowledge_base.accounts import accounts
from knowledge_base.accounts.accounts import TokenKind
from knowledge_base.tickets import threads
from tests.support.admin import PASSWORD, account_for, client_for, soup, words

NEW = {"sandi": "teh manis sore hari", "ulang": "teh manis sore hari"}


def log_in(client, name, password=PASSWORD, path="/admin/masuk"):
    client.get("/admin/masuk")
    return client.submit(path, {"nama": name, "sandi": password})


def is_in(client):
    return client.get("/admin/sandi").url.path == "/admin/sandi"


def test_first_account_comes_from_the_command_line_and_is_an_admin(live_base, loket):
    client = client_for(live_base)
    assert "loket users add" in words(client.get("/admin"))
    assert "10 to 200" in loket("users", "add", "kepala", input="pendek\n").output
    assert loket("users", "add", "Kepala", input=f"{PASSWORD}\n").exit_code == 0
    assert "only admin" in loket("users", "disable", "kepala").output
    assert log_in(client, "KEPALA", path="/admin/masuk?lanjut=//example.org").url == "http://loket.test/admin/"
    assert "frame-ancestors 'none'" in client.get("/admin/akun").raise_for_status().headers["content-security-policy"]
    with live_base.database.read() as transaction:
        assert accounts.password_hash_of(transaction, accounts.find_account(transaction, "kepala"))[:9] == "$argon2id"


def test_five_wrong_passwords_stop_even_the_right_one(live_base):
    account_for(live_base.database, "editor")
    client = client_for(live_base)
    assert [log_in(client, "editor", "salah").status_code for _ in range(5)] == [400] * 5
    assert log_in(client, "editor").status_code == 429


def test_changing_a_password_ends_the_other_sessions(live_base):
    here, there = client_for(live_base, "viewer"), client_for(live_base, "viewer")
    assert here.submit("/admin/sandi", {"lama": "salah", **NEW}).status_code == 400
    assert is_in(there)
    here.submit("/admin/sandi", {"lama": PASSWORD, **NEW})
    assert (is_in(here), is_in(there)) == (True, False)


def test_session_runs_out(live_base, monkeypatch):
    monkeypatch.setitem(accounts.TOKEN_LIFETIME, TokenKind.SESSION, timedelta())
    assert not is_in(client_for(live_base, "admin"))


def test_invitation_works_once_and_a_reset_shuts_the_account_out(live_base):
    admin, guest = client_for(live_base, "admin"), client_for(live_base)
    added = admin.submit("/admin/akun", {"pengguna": "baru", "nama": "Petugas Baru", "peran": "editor"})
    link = soup(added).select_one("input[readonly]")["value"]
    guest.get(link)
    guest.submit(link, NEW)
    assert (is_in(guest), guest.get(link).status_code) == (True, 410)
    admin.submit("/admin/akun/atur-ulang", {"pengguna": "baru"})
    assert (is_in(guest), log_in(guest, "baru", NEW["sandi"]).status_code) == (False, 400)


def test_disabling_ends_sessions_frees_tickets_and_keeps_authorship(live_base):
    admin, editor = client_for(live_base, "admin"), client_for(live_base, "editor", "petugas")
    editor.submit("/admin/kategori", {"nama": "Parkir"})
    owner = account_for(live_base.database, "editor", "petugas").staff_key
    with live_base.database.write() as transaction:
        threads.add_ticket(
            transaction,
            threads.Ticket(student="s", channel="telegram", address="1", name="", opened=now(), owner=owner),
        )
    admin.submit("/admin/akun/status", {"pengguna": "petugas"})
    assert (is_in(editor), log_in(editor, "petugas").status_code) == (False, 400)
    with live_base.database.read() as transaction:
        assert threads.open_tickets(transaction)[0].owner is None
    assert "“Parkir” petugas" in words(admin.get("/admin/riwayat"))


def test_demo_link_logs_in_once_to_an_account_with_no_password(live_base):
    link, first, second = demo_login(live_base.database), client_for(live_base), client_for(live_base)
    first.get(link)
    first.submit(link)
    assert (is_in(first), second.get(link).status_code, log_in(second, "demo", "").status_code) == (True, 410, 400)
