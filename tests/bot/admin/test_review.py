from datetime import UTC, datetime

import pytest

from bot.conversation import respond
from knowledge_base.chats import feedback
from knowledge_base.chats.grades import regression_set
from knowledge_base.chats.retention import erase_student, expire_text
from knowledge_base.content.record_stores import ENTRIES, OUT_OF_SCOPE
from knowledge_base.content.snapshot import take_snapshot
from tests.support.admin import client_for, soup, words
from tests.support.chats import ask, graded, log, open_ticket
from tests.support.forms import fields_of, send

PARKING = ("parkir motor di mana?", "Halo kak, NIM 20231234567, tempat parkir motor dimana?", "Parkir motor di mana")


@pytest.fixture
def editor(live_base):
    return client_for(live_base, "editor")


def clusters(client):
    return client.read("/admin/tinjau").select("form.cluster")


def wordings(client):
    return [[field.text for field in form.select(".wording textarea")] for form in clusters(client)]


def act(client, action, **fields):
    """With the whole of the first cluster ticked."""
    form = clusters(client)[0]
    ticks = {"pilih": [box["value"] for box in form.select("[name=pilih]")]}
    return client.submit(f"/admin/tinjau/{action}", fields_of(form) | ticks | fields)


def test_queue_is_ordered_by_students_and_holds_only_what_needs_an_editor(editor, database):
    ask(database, *PARKING)
    with database.write() as transaction:
        for _ in range(5):
            log(transaction, "<b>jas almamater</b>", "choices", student="one")
        feedback.record_vote(transaction, log(transaction, "toga warna apa", "answer"), helpful=False)
        feedback.record_vote(transaction, log(transaction, "ukt berapa", "answer"), helpful=True)
        feedback.record_vote(transaction, log(transaction, "Kapan wisuda?", "answer", reason="chosen"), helpful=False)
        log(transaction, "resep rendang", reason="out_of_scope")
    assert wordings(editor) == [
        ["Parkir motor di mana", "tempat parkir motor dimana?"],
        ["toga warna apa"],
        ["<b>jas almamater</b>"],
    ]
    assert [form.h2.text for form in clusters(editor)] == ["3 mahasiswa", "1 mahasiswa", "1 mahasiswa"]


def test_taps_suggest_an_entry_and_change_nothing_by_themselves(editor, live_base):
    before = take_snapshot(live_base.database)
    ids = ask(live_base.database, *PARKING)
    with live_base.database.write() as transaction:
        for id in ids:
            feedback.record_tap(transaction, id, "asrama")
    suggested = clusters(editor)[0].select_one("button[name=entri]")
    assert (suggested["value"], suggested.select_one(".badge").text) == ("asrama", "Dipilih 3 mahasiswa")
    assert take_snapshot(live_base.database) == before


def test_filing_teaches_the_bot_and_undoing_it_brings_the_cluster_back(editor, live_base):
    ask(live_base.database, *PARKING)
    undo = soup(act(editor, "masukkan", entri="alamat")).select_one(".flash form")["action"]
    live_base.refresh()
    assert live_base.cascade.wording.entries["alamat"].phrasings[-2:] == (
        "Parkir motor di mana",
        "tempat parkir motor dimana?",
    )
    reply = respond(live_base.cascade, "dimana tempat parkir motornya")
    assert (reply.outcome, reply.id, wordings(editor)) == ("answer", "alamat", [])
    editor.submit(undo)
    assert len(wordings(editor)) == 1


def test_a_dismissed_cluster_can_be_brought_back(editor, database):
    ask(database, *PARKING, "jas almamater")
    before = wordings(editor)
    dismissed = send(editor, editor.get("/admin/tinjau"), "Abaikan", pilih=["1", "2"])
    assert wordings(editor) == [["jas almamater"]]
    assert "kembali ke antrean" in words(send(editor, dismissed, "Urungkan"))
    assert wordings(editor) == before


def test_a_new_entry_never_takes_the_id_of_an_undone_one(editor, database):
    ask(database, "parkir motor di mana")
    send(editor, act(editor, "baru", jawaban="Di Gedung B.", tetap="1"), "Urungkan")
    act(editor, "baru", jawaban="Di Gedung C.", tetap="1")
    assert take_snapshot(database).entries[-1].id == "lokasi-parkir-motor-2"


def test_only_ticked_wordings_are_learnt_and_as_the_editor_left_them(editor, database):
    ask(database, *PARKING)
    act(editor, "baru", pilih="1", jawaban="Di Gedung B.", kategori="Biaya", **{"teks-1": "Di mana parkir? [nomor]"})
    entry = take_snapshot(database).entries[-1]
    assert (entry.phrasings, entry.answer, entry.category) == (("Di mana parkir?",), "Di Gedung B.", "Biaya")
    assert wordings(editor) == [["tempat parkir motor dimana?"]]


def test_out_of_scope_mark_stops_the_bot_until_it_is_removed(editor, live_base):
    question = "berapa biaya kuliah s1 di kampus sebelah"
    assert respond(live_base.cascade, question).outcome != "unknown"
    ask(live_base.database, question)
    act(editor, "luar-cakupan")
    live_base.refresh()
    assert respond(live_base.cascade, f"kak {question} ya").reason == "out_of_scope"
    editor.submit("/admin/tinjau/luar-cakupan/hapus", fields_of(editor.read("/admin/tinjau/luar-cakupan").main.form))
    with live_base.database.read() as transaction:
        assert OUT_OF_SCOPE.all(transaction) == []


def test_another_entrys_phrasing_is_not_added_twice(editor, database):
    before = take_snapshot(database)
    ask(database, "berapa biaya wisuda")
    assert "sudah ada di entri biaya-wisuda" in words(act(editor, "masukkan", cari="alamat kampus"))
    assert (take_snapshot(database), len(wordings(editor))) == (before, 1)


@pytest.mark.parametrize("filed", ["ongkos ikut wisuda brp sih sekarang", "ongkos ikut wisuda brp"])
def test_filing_asks_first_if_a_graded_question_would_go_wrong(editor, live_base, filed):
    graded(editor, live_base.database, "ongkos ikut wisuda brp", "biaya-wisuda")
    editor.submit("/admin/tinjau", {"pilih": "1", "percakapan-1": "1"})
    ask(live_base.database, filed)
    before, warning = take_snapshot(live_base.database), act(editor, "masukkan", entri="alamat")
    assert "“ongkos ikut wisuda brp”" in words(warning)
    assert take_snapshot(live_base.database) == before
    form = soup(warning).main.form
    assert "1 pertanyaan ditambahkan" in words(editor.submit(form["action"], fields_of(form)))


def test_a_stale_or_incomplete_form_changes_nothing(editor, database):
    ask(database, "parkir motor di mana")
    fields = fields_of(clusters(editor)[0])
    assert "tidak ditemukan" in words(act(editor, "masukkan", cari="biaya"))
    assert act(editor, "baru").status_code == act(editor, "masukkan", entri="alamat", pilih=[]).status_code == 400
    send(editor, editor.get("/admin/tinjau"), "Abaikan")
    assert editor.submit("/admin/tinjau", fields).status_code == 409
    assert editor.submit("/admin/tinjau/baru", fields | {"jawaban": "x"}).status_code == 409
    with database.read() as transaction:
        assert ENTRIES.get(transaction, "parkir-motor-di-mana") is None


def test_erased_and_expired_questions_leave_the_queue(editor, database):
    ask(database, "parkir motor", "jas almamater")
    assert len(wordings(editor)) == 2
    with database.write() as transaction:
        erase_student(transaction, "parkir motor-0")
    assert wordings(editor) == [["jas almamater"]]
    with database.write() as transaction:
        expire_text(transaction, datetime.now(UTC))
    assert wordings(editor) == []


@pytest.mark.parametrize("as_test", ["on", ""])
def test_marking_asks_first_if_the_question_was_graded_as_answered(editor, live_base, as_test):
    with live_base.database.write() as transaction:
        id = log(transaction, "ongkos ikut wisuda brp", "answer", entry="biaya-wisuda")
        feedback.record_vote(transaction, id, helpful=False)
    editor.get("/admin/nilai")
    editor.submit(f"/admin/nilai/{id}", {"entri": "biaya-wisuda", "uji": as_test})
    before, warning = take_snapshot(live_base.database), act(editor, "luar-cakupan")
    assert "ada jawabannya Setelah ditandai, bot tidak menjawabnya lagi. Berapa biaya wisuda?" in words(warning)
    assert take_snapshot(live_base.database) == before
    assert "Ditandai di luar cakupan" in words(send(editor, warning, "Tetap simpan"))


def test_marking_asks_first_if_it_would_take_the_answer_from_another_graded_question(editor, database):
    graded(editor, database, "ongkos ikut wisuda brp", "biaya-wisuda")
    editor.submit("/admin/tinjau", {"pilih": "1", "percakapan-1": "1"})
    ask(database, "ongkos ikut wisuda brp sih sekarang")
    assert "“ongkos ikut wisuda brp” Seharusnya: Berapa biaya wisuda?" in words(act(editor, "luar-cakupan"))


def test_a_likely_name_is_published_only_after_a_warning(editor, database):
    before = take_snapshot(database)
    ask(database, "parkir motor di mana")
    named = {"teks-1": "parkir motor untuk Siti Rahmawati di mana"}
    warnings = [
        act(editor, "masukkan", entri="alamat", **named),
        act(editor, "baru", jawaban="Motor Siti Rahmawati ada di pos satpam."),
        act(editor, "luar-cakupan", **named),
    ]
    assert ["Siti Rahmawati" in soup(page).select_one(".alert").text for page in warnings] == [True] * 3
    assert take_snapshot(database) == before


def test_one_wording_is_ticked_and_never_a_follow_up_which_is_shown_with_the_question_before(editor, database):
    ask(database, *PARKING)
    with database.write() as transaction:
        log(transaction, "Kapan wisuda?", "answer")
        log(transaction, "biayanya berapa?")
    parking, follow_up = clusters(editor)
    assert (fields_of(parking)["pilih"], "pilih" in fields_of(follow_up)) == (["1"], False)
    assert "Ditanyakan setelah “Kapan wisuda?”" in follow_up.text


def test_a_question_with_no_subject_is_stored_only_after_a_warning(editor, database):
    before = take_snapshot(database)
    graded(editor, database, "biayanya berapa?", "biaya-wisuda")
    with database.read() as transaction:
        assert regression_set(transaction, datetime.now(UTC).date()) == []
    typed = {"pertanyaan": "biayanya berapa?", "jawaban": "Rp1.", "status": "live"}
    id = open_ticket(database, 7, "biayanya berapa?")
    editor.submit("/admin/tiket/balas", {"tiket": id, "balasan": "Rp1.", "usulkan": "on"})
    warnings = [
        act(editor, "masukkan", entri="biaya-wisuda"),
        act(editor, "baru", jawaban="Rp1."),
        act(editor, "luar-cakupan"),
        editor.submit("/admin/entri/baru", typed),
        editor.submit(f"/admin/tiket/usulan/{id}/setujui", typed),
    ]
    assert ["tidak menyebut topiknya" in words(page) for page in warnings] == [True] * 5
    assert take_snapshot(database) == before
    assert "1 pertanyaan ditambahkan" in words(send(editor, warnings[0], "Tetap simpan"))


def test_report_that_an_earlier_release_logged_as_a_question_is_not_shown(editor, database):
    ask(database, "saya dilecehkan dosen pembimbing, lapor ke mana", "resep rendang")
    assert ["rendang" in (page := words(editor.get("/admin/tinjau"))), "dilecehkan" in page] == [True, False]
    assert not any("dilecehkan" in editor.get("/admin/nilai").text for _ in range(4))


def test_a_stray_question_can_be_left_out_of_a_large_card(editor, database):
    ask(database, *(f"tempat parkir motor di mana{' ya' * count} sebenarnya" for count in range(10)))
    (card,) = clusters(editor)
    *ticks, _ = (box["value"] for box in card.select("[name=pilih]"))
    assert "8 pertanyaan ditambahkan" in words(act(editor, "masukkan", entri="alamat", pilih=ticks))
    assert wordings(editor) == [[card.select(".rest span")[-1].text]]
