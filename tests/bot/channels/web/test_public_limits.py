from starlette.testclient import TestClient

from bot.channels.web.limits import STUDENTS_AT_ONCE, RateLimit
from tests.support.admin import app_for, client_for, soup
from tests.support.forms import send

QUESTION = {"text": "biaya pendaftaran berapa"}


def test_admin_or_operator_switches_the_page_and_the_api_off(live_base):
    admin = client_for(live_base, "admin")
    assert (
        client_for(live_base, app=app_for(live_base, web_chat=False)).post("/api/ask", json=QUESTION).status_code == 404
    )
    assert admin.post("/api/ask", json=QUESTION).status_code == 200
    send(admin, admin.get("/admin/pengaturan"), "Simpan", web_chat="off")
    assert (admin.get("/").status_code, admin.post("/api/ask", json=QUESTION).status_code) == (404, 404)


def test_large_and_frequent_requests_are_refused(live_base):
    client = client_for(live_base, app=app_for(live_base, web_rate_limit=2))
    assert client.post("/api/ask", json={"text": "a" * 70_000}).status_code == 413
    assert [client.post("/api/ask", json=QUESTION).status_code for _ in range(3)] == [200, 200, 429]
    assert "119" in client.post("/api/ask", json={"text": "teman saya pingsan"}).json()["text"]


def test_allowance_refills():
    limit = RateLimit(1)
    assert [limit.allows(*one) for one in [("a", 0), ("a", 1), ("b", 1), ("a", 61)]] == [True, False, True, True]


def test_students_behind_one_address_have_an_allowance_each_and_the_address_has_a_ceiling(live_base):
    app = app_for(live_base, web_rate_limit=1)

    def status(student, address="2001:db8::1"):
        body = {"text": "/bantuan", "conversation": f"{student:016}"}
        return TestClient(app, client=(address, 1)).post("/api/ask", json=body).status_code

    assert [status(0) for _ in range(STUDENTS_AT_ONCE)] == [200] + [429] * (STUDENTS_AT_ONCE - 1)
    assert {status(student) for student in range(1, STUDENTS_AT_ONCE)} == {200}
    assert 429 in [status(student, "2001:db8::2") for student in range(100, 110)]
    assert status(99, "192.0.2.1") == 200


def test_pause_holds_answers_but_not_the_emergency_notice(live_base):
    editor = client_for(live_base, "editor")
    editor.submit("/admin/jeda", {"pesan": "Sedang diralat."})
    assert editor.post("/api/ask", json=QUESTION).json()["text"] == "Sedang diralat."
    assert editor.post("/api/ask", json={"text": "saya ingin bunuh diri"}).json()["bubbles"][0]["urgent"]


def test_attachment_is_public_only_while_its_entry_is(live_base):
    editor, public = client_for(live_base, "editor"), client_for(live_base)
    fields = {"pertanyaan": "Denah kolam renang", "jawaban": "Ini.", "status": "draft"}
    saved = editor.submit("/admin/entri/baru", fields, files={"berkas": ("denah.pdf", b"%PDF-1")})
    address = "/lampiran/" + soup(saved).select_one("[name=lampiran]")["value"]
    live_base.refresh()
    assert public.get(address).status_code == 404
    send(editor, saved, "Simpan", status="live")
    live_base.refresh()
    assert public.post("/api/ask", json={"text": "Denah kolam renang"}).json()["bubbles"][0]["attachment"] == address
    assert public.get(address).content == b"%PDF-1"
