from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_base.content.editing import editing
from knowledge_base.content.passed_dates import confirm_dates, last_passed, passed_dates
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.formats.mentioned_dates import mentioned_dates
from knowledge_base.records import Entry, Status
from knowledge_base.storage import tables
from tests.support.admin import client_for, words
from tests.support.forms import send

WRITTEN, TODAY = date(2026, 3, 1), date(2027, 1, 10)


def passed_on(text):
    days = {one: one.last_day(WRITTEN) for one in mentioned_dates(text)}
    return str(days[last]) if (last := last_passed(days, TODAY)) else None


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Bayar paling lambat Jum'at, 14 Agt. 2026 pukul 15.00.", "2026-08-14"),
        ("KRS diisi 3\u201314 Agustus 2026.", "2026-08-14"),
        ("Dibuka 28 Juli s.d. 5 Agustus.", "2026-08-05"),
        ("Dibuka sejak 1 Juni 2026 sampai 30/06/2026.", "2026-06-30"),
        ("Ditutup 2026-12-01.", "2026-12-01"),
        ("Ditutup tgl 15/8.", "2026-08-15"),
        ("Applications close on August 15th, 2026.", "2026-08-15"),
        ("Wisuda digelar Oktober-Nopember 2026.", "2026-11-30"),
        ("UKT tahun akademik 2025/2026 adalah Rp2.000.000.", "2026-08-31"),
        ("Jadwal semester ganjil 2025/26 ada di portal.", "2026-02-28"),
        ("Kuota SNBP 2026 adalah 2030 kursi.", "2026-12-31"),
        ("UKT ganjil 2026/2027 dibayar paling lambat 15 Agustus.", "2026-08-15"),
        ("PMB 2025: ujian pada 20 Juni.", "2025-06-20"),
        ("Sesuai SK Rektor No. 12 Tahun 2020, pendaftaran ditutup 1 Mei 2026.", "2026-05-01"),
        ("Sesuai SK Rektor, wisuda pada 12 Desember 2026.", "2026-12-12"),
        ("Izin berlaku sampai 2 Mei 2030. Pendaftaran ditutup 1 Mei 2026.", "2026-05-01"),
        ("Pembayaran diundur menjadi 20 Agustus 2026.", "2026-08-20"),
        ("Setiap peserta membawa akta kelahiran dan mendaftar, lalu bayar pada 5 Mei.", "2026-05-05"),
        ("Terakreditasi B hingga 9 Juni 2026.", "2026-06-09"),
        ("Biaya pendaftaran S1 tahun 2026 adalah Rp300.000.", "2026-12-31"),
        ("Kuliah mulai 7 September 2026.", "2026-09-07"),
        ("Mulai 1 Juni sampai 12 Juni 2026 kantor tutup.", "2026-06-12"),
        ("Dibuka 2 Januari 2026 dan ditutup 30 September.", "2026-09-30"),
        ("Daftar paling lambat 1 Oktober. Ujian 5 Januari 2027.", "2027-01-05"),
    ],
)
def test_answer_is_out_of_date_after_its_last_date(text, day):
    assert passed_on(text) == day


@pytest.mark.parametrize(
    "text",
    [
        "Dibuka 20 Desember 2026 - 15 Januari 2027.",
        "Dibuka 20 Desember 2026 sampai 15 Januari.",
        "Gelombang 1 ditutup 30 November 2026. Gelombang 2 ditutup 28 Februari 2027.",
        "Ditutup 10 Januari 2027.",
        "UKT 2026/2027 adalah Rp4.000.000.",
        "Kampus didirikan pada 5 Mei 2019.",
        "Diatur dalam Peraturan Rektor Nomor 3 Tahun 2024 tanggal 2 Februari 2024.",
        "Tarif ini berlaku mulai 1 Juli 2026.",
        "Sejak tahun akademik 2024/2025 skripsi boleh diganti proyek.",
        "Untuk angkatan 2022, 2023 dan 2024, pakai Kurikulum 2020.",
        "Kantor ada di Jl. 17 Agustus No. 2021, telepon 0274-2020-2021, pukul 08.00-20.00.",
        "Sandi awal adalah tanggal lahir, misalnya 17-08-2020.",
        "Berubah menjadi universitas pada 5 Mei 2021.",
        "Tahap 2 Juni-Juli.",
        "Beasiswa dibuka setiap 1 April.",
        "Semester ganjil dibayar 1-15 Agustus, dan genap 1-15 Maret.",
        "Lihat https://pmb.example.org/2025/08/01/jadwal, biayanya Rp2025.",
        "Dibuka 2 Januari 2027 dan ditutup 30 September.",
        "Mulai 1 Juli 2026, legalisir hanya dilayani daring.",
        "Mulai semester ganjil 2025/2026 KRS diisi di portal baru.",
        "Legalisir Rp5.000 selembar (diperbarui 3 Juli 2026).",
        "Usia paling tinggi 21 tahun pada 1 Juli.",
        "Lihat Buku Pedoman Akademik 2024, dan pasang MATLAB 2023.",
        "Rekening BNI 1234 2020 5678, telepon 0812 2020 2021.",
        "Lulusan SMA tahun 2025 atau 2026 boleh mendaftar.",
        "UKT mahasiswa angkatan 2023 tidak naik. Prodi ini dibuka pada tahun 2019.",
    ],
)
def test_coming_historical_and_yearly_dates_are_left_alone(text):
    assert passed_on(text) is None


@given(st.lists(st.sampled_from("31 29 0 2026 2027 9999 13 Feb Mei tgl / - . , s.d. genap".split() + [" "] * 6)))
def test_any_jumble_of_numbers_gives_real_days(pieces):
    assert all(one.last_day(WRITTEN).year >= 1900 for one in mentioned_dates("".join(pieces)))


def save(database, entry, day=None):
    with editing(database, author="editor", summary="Ubah entri") as edit:
        edit.put(ENTRIES, [entry])
    with database.write() as transaction:
        latest = tables.changes.c.revision == transaction.scalar(
            tables.state.select().with_only_columns(tables.state.c.revision)
        )
        at = datetime.combine(day or WRITTEN, datetime.min.time(), UTC)
        transaction.execute(tables.changes.update().where(latest).values(at=at))
    return entry


def listed(database, day):
    with database.read() as transaction:
        return [str(one.day) for one in passed_dates(transaction, ENTRIES.all(transaction), day)]


def test_date_with_no_year_counts_from_when_it_was_written_or_confirmed(database):
    entry = save(database, Entry(id="krs", phrasings=("kapan krs",), answer="KRS ditutup **15 Agustus**."))
    assert listed(database, date(2026, 8, 15)) == []
    entry = save(database, replace(entry, answer="Isi KRS sebelum 15 Agustus."), TODAY)
    assert listed(database, TODAY) == ["2026-08-15"]
    with database.write() as transaction:
        confirm_dates(transaction, entry, TODAY)
    assert (listed(database, TODAY), listed(database, date(2027, 8, 16))) == ([], ["2027-08-15"])


@pytest.mark.parametrize(
    "changes",
    [
        {"status": Status.DRAFT},
        {"valid_until": date(2026, 9, 1)},
        {"next_answer": "Ditutup 1 Maret 2027.", "next_answer_from": date(2027, 2, 1)},
        {"next_answer": "Ditutup 1 Maret 2027.", "next_answer_from": date(2027, 1, 1)},
    ],
)
def test_answer_that_is_not_sent_or_has_a_successor_is_not_listed(database, changes):
    save(database, Entry(id="krs", phrasings=("kapan krs",), answer="Ditutup 15 Agustus 2026.", **changes))
    assert listed(database, TODAY) == []


def test_editor_says_still_right_until_another_date_passes(live_base):
    day = f"1 Maret {live_base.cascade.office.today().year - 1}"
    entry = save(live_base.database, Entry(id="x", phrasings=("Lomba <b>catur",), answer=f"Ditutup {day} <i>."))
    editor = client_for(live_base, "editor")
    assert f"Lomba <b>catur Ditutup {day} <i>." in words(editor.get("/admin/"))
    assert "Masih benar" not in words(client_for(live_base, "viewer").get("/admin/"))
    shown = editor.get("/admin/entri/tanggal-lewat")
    save(live_base.database, replace(entry, answer=f"Tutup {day}."))
    assert send(editor, shown, "Masih benar").status_code == 409
    assert "ditandai masih benar" in words(send(editor, editor.get("/admin/"), "Masih benar"))
    save(live_base.database, replace(entry, answer=f"Lomba ditutup {day}."))
    assert "Lomba ditutup" not in words(editor.get("/admin/"))
    save(live_base.database, replace(entry, answer=f"Lomba ditutup 2{day}."))
    assert "Lomba ditutup" in words(editor.get("/admin/"))
