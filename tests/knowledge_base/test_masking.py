import re
import time
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge_base.chats.chat_log import Exchange, find_exchange, log_exchange, pseudonym
from knowledge_base.chats.masking import MARKS, mask, mask_reply, without_personal

NUMBERS = [
    "3273012345670001", "3273 0123 4567 0001", "327301.234567.0001", "10119001", "2010511001", "20210001",
    "A11.2020.12345", "G64190001", "D1A020123", "21.11.4321", "19/439812/TK/48542", "21.01.53.0012",
    "\uff11\uff10" * 4, "3273 01 230499 0001",
]  # fmt: skip
PHONES = [
    "081234567890", "0812-3456-7890", "0812 3456 7890", "0812.3456.7890", "+62 812-3456-7890", "6281234567890",
    "(021) 5550123", "(+62) 812 3456 7890", "\u202a+62\xa0812\u20113456\u20117890\u202c", "+60 12-345 6789",
    "081200000000", "0812\u20133456\u20137890", "+62 (812) 3456 7890", "0812/3456/7890", "0 8 1 2 3 4 5 6 7 8 9 0",
]  # fmt: skip
EMAILS = [
    "sari.w+pmb@student.example.ac.id", "10119001@example.org", "sari (at) example.org", "sari@gmail",
    "budi @gmail.com", "sari9 @ example.org", "sari9 at example dot org",
]  # fmt: skip
PIECES = ["nama", "saya", "Budi", "nim", "kapan", "wisuda?", ",", "\n", "[nama]", "a.n.", "makasih"]
seeded = settings(derandomize=True, max_examples=100, deadline=None)


@pytest.mark.parametrize(("mark", "values"), [("[nomor]", NUMBERS), ("[telepon]", PHONES), ("[email]", EMAILS)])
def test_personal_values_are_masked_wherever_they_stand(mark, values):
    for frame in ("{}", "punya saya {}, tolong cek", "data:{}.", "angkatan 2021 {} Rp500.000"):
        assert [mask(frame.format(value)) for value in values] == [frame.format(mark)] * len(values)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("NIM saya: 190412", "NIM saya: [nomor]"),
        ("nimku 21000000 ya", "nimku [nomor] ya"),
        ("nim10119001", "nim[nomor]"),
        ("npm 2021 0412 33 belum aktif", "npm [nomor] belum aktif"),
        ("wa081234567890", "wa[telepon]"),
        ("NIK 3273012345670001 NIM 10119001", "NIK [nomor] NIM [nomor]"),
        ("Siti Aminah_2110511_Akuntansi izin bertanya", "[nama]_[nomor]_Akuntansi izin bertanya"),
        ("NIM/Prodi: 2110511/Hukum", "NIM/Prodi: [nomor]/Hukum"),
        ("ig saya @siti.aminah, ig kampus @pmb.contoh", "ig saya [email], ig kampus @pmb.contoh"),
        ("nim gw 2110511", "nim gw [nomor]"),
        ("nomor induk mahasiswa 2110511", "nomor induk mahasiswa [nomor]"),
        ("nim D 121 19 1045 atau nim A1C 019 045", "nim [nomor] atau nim [nomor]"),
        ("no. pendaftaran PMB-2027-00451", "no. pendaftaran [nomor]"),
        ("wa 812 3456 7890", "wa [telepon]"),
        ("hp 081234567890 081298765432 2 nomor", "hp [telepon] [telepon] 2 nomor"),
        ("rek BNI 0123 456 789", "rek BNI [nomor]"),
        ("password saya Contoh1234! ditolak", "password saya [rahasia] ditolak"),
        ("pinnya 908172, OTP 123 456", "pinnya [rahasia], OTP [rahasia]"),
        ("balikin ke 9012 3344 5566", "balikin ke [nomor]"),
        ("pw: kucingku", "pw: [rahasia]"),
        ('sandinya "kucingku" ditolak', 'sandinya "[rahasia]" ditolak'),
    ],
)
def test_a_label_marks_even_a_short_or_round_number(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "UKT Rp12.345.678 atau Rp 12345678, 12.500.000, 12500000, 7500000, 12345678 rupiah, 10.250.500?",
        "angkatan 2021, TA 2026/2027, 2025-2026, lulusan 2020 2021 2022 2023",
        "tanggal 02-01-2027, 02.01.2027, 2027-01-02, 02/01/27 jam 08.00-16.00 atau 08.00 - 09.30",
        "S1 D3 semester 5, IPK 3.50, 144 SKS, telepon 119, COVID-19, kode pos 40132",
        "NIM angkatan 2021 kapan keluar? NIM 2026/2027? ganti KTP bayar 50000?",
        "tgl 02 08 2027 atau tanggal 02082027, jam 0800-1600 atau 0730\u20131530",
        "IF2110, kode matkul 21105110, ISBN 978-602-1234-56-7, transfer ke rekening 5.000.000",
        "password saya salah 3x, password office365, PIN 2027, lupa password: gimana?",
        "boleh pakai @gmail.com, atau harus email @student.example.ac.id?",
    ],
)
def test_years_dates_and_fees_stay(text):
    assert mask(text) == text


@seeded
@given(st.integers(10**9, 10**16 - 1).map(str), st.sampled_from(["", "nik ", "no.", "(", "2027 "]))
def test_no_long_number_survives(number, before):
    assert number not in mask(f"{before}{number} ya")


@seeded
@given(
    st.sampled_from(["0", "62", "+62 ", "(+62) ", "wa "]),
    st.integers(811_000_001, 89_999_999_999).map(str).filter(lambda digits: digits[0] == "8" and "000" not in digits),
    st.sampled_from(["", " ", "-", ".", "/", " - ", "\u2013", "\u2014"]),
    st.integers(3, 4),
)
def test_a_mobile_number_is_masked_however_it_is_grouped(prefix, digits, separator, size):
    number = separator.join([digits[:3], digits[3 : 3 + size], digits[3 + size :]])
    assert not any(map(str.isdigit, mask(f"hubungi saya di {prefix}{number} ya")))


@seeded
@given(st.dates(date(1990, 1, 1), date(2040, 1, 1)), st.sampled_from("-/. "), st.integers(1, 99_999))
def test_any_date_and_fee_stay(day, separator, thousands):
    fee = f"{thousands * 1000:,}".replace(",", ".")
    text = f"bayar {fee} pada {day.strftime(separator.join(['%d', '%m', '%Y']))}, bukan Rp{thousands * 1000}?"
    assert mask(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Nama: <Cahaya Bulan> saya hamil, apa boleh ikut praktikum?",
        "nama lengkap : <yoseph dhae>\nprodi : hukum",
        "nama saya <zefanya>, kapan wisuda?",
        "nama saya <Budi> salah ketik di KTM",
        "NAMA SAYA <BUDI SANTOSO> MAU TANYA UKT",
        "perkenalkan saya <elang samudra> dari prodi hukum",
        "saya <Marselinus> mahasiswa semester 5",
        "pagi, saya Bpk. <Suparman> orang tua dari <Ranti Oktaviana>",
        "1. Nama: <Theresia Br. Tarigan> 2. Kendala: login",
        "saya yang bernama <lukas wenda> belum terdaftar",
        "saya ibunya <Callista>, mau tanya",
        "halo ini <wahyu>, mau tanya",
        "sudah transfer a.n. <M. Fadlan Arrasyid> kemarin",
        "<Zefanya Kolondam> (NIM lupa), kapan wisuda?",
        "kapan wisuda? makasih, <budi santoso>",
        "kapan wisuda?\n\nHormat saya,\n<Ghina Nafisah>",
        "kapan wisuda?\n- <Zefanya>",
    ],
)
def test_a_name_is_masked_where_the_student_gives_it(text):
    assert mask(re.sub("[<>]", "", text)) == re.sub("<.*?>", "[nama]", text)


@pytest.mark.parametrize(
    "text",
    [
        "saya mahasiswa baru", "saya hamil", "nama saya salah di ijazah", "Nama Saya Salah", "perkenalkan dirimu",
        "saya Teknik Sipil angkatan 2024", "saya gabisa, mau tanya", "anak saya putri, ada asrama?",
        "nama saya ketuker, gimana",
        "Pak Budi ada di ruangan?", "Gedung Ahmad Dahlan, di mana?", "boleh bayar atas nama orang tua?",
    ],
)  # fmt: skip
def test_what_only_looks_like_an_introduction_stays(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Siti Aminah (@sitia)", "<siti> belum dapat KTM, balas ke <@sitia> atau cari <Siti Aminah>"),
        ("Zefanya", "tolong cek <zefanya> dong"),
        ("Indah", "asrama yang indah mana? makasih, <indah>"),
        ("Putri", "asrama Putri berapa?"),
        ("Bayar", "Bayar, kapan? saya bayar besok"),
        ("Mahasiswa Baru (@wisuda)", "saya mahasiswa baru, kapan wisuda?"),
        ("(.*", "kapan wisuda?"),
    ],
)
def test_the_name_that_the_channel_knows_is_masked_but_not_an_everyday_word(name, text):
    assert mask(re.sub("[<>]", "", text), name=name) == re.sub("<.*?>", "[nama]", text)


@seeded
@given(st.lists(st.sampled_from([*PIECES, *PHONES, *EMAILS]), max_size=12).map(" lalu ".join))
def test_cutting_leaves_no_mark_and_no_contact(text):
    cut = without_personal(text)
    assert not any(left in cut for left in (*MARKS, "7890", "@"))


@pytest.mark.parametrize(
    ("text", "cut"),
    [
        ("NIM saya 10119001, kapan wisuda? wa 081234567890", "kapan wisuda?"),
        ("Nama: Siti\nkapan wisuda?\nberapa biayanya?", "kapan wisuda?\nberapa biayanya?"),
        ("nama saya Budi salah ketik", "nama saya salah ketik"),
        ("password saya Contoh123 ditolak", "password saya ditolak"),
        ("berapa UKT (nim 10119001)?", "berapa UKT?"),
    ],
)
def test_a_label_is_cut_with_its_value_unless_it_is_the_subject(text, cut):
    assert without_personal(text) == cut


def test_a_reply_keeps_the_offices_details_and_not_the_students():
    wrote = "saya Indah, nim 2110511, wa +6281234567890, rekening BRI 0021 01 045678 50 3"
    offices = "Bayar ke BNI 0123456789 a.n. Yayasan Budi Luhur, lalu WA Bu Rina 0811-222-333 atau baak@example.org."
    reply = "Halo Indah, 2110511 aktif. Kami telepon 0812-3456-7890 soal 002101045678503. Email kamu in@example.org. "
    masked = "Halo [nama], [nomor] aktif. Kami telepon [telepon] soal [nomor]. Email kamu [email]. "
    assert mask_reply(reply + offices, student_wrote=wrote) == masked + offices


def test_a_reply_loses_the_number_and_password_that_staff_looked_up():
    reply = "Siti, akun 10119001, password sementara Baru#123 di https://example.org/j/91234567890"
    masked = "[nama], akun [nomor], password sementara [rahasia] di https://example.org/j/91234567890"
    assert mask_reply(reply, student_wrote="lupa akun", name="Siti Aminah") == masked


@pytest.mark.parametrize(
    "unit", ["1", "1 ", "1.", "a.", "a@", "a @ ", " ", "nim ", "pin:", "saya Budi ", "nama: ", "("]
)
def test_repetitive_text_takes_no_more_than_linear_time(unit):
    start = time.process_time()
    without_personal(unit * (8000 // len(unit)) + "1@")
    assert time.process_time() - start < 1  # about 0.05 s, where a quadratic search takes several


def test_log_holds_the_masked_question_under_a_pseudonym_of_this_base(database):
    student = pseudonym(b"secret", "telegram", "5000000001")
    assert student not in (pseudonym(b"other", "telegram", "5000000001"), pseudonym(b"secret", "web", "5000000001"))
    with database.write() as transaction:
        exchange = Exchange(channel="telegram", student=student, question="NIM 10119001", reply="Ya", outcome="answer")
        assert find_exchange(transaction, log_exchange(transaction, exchange)).question == "NIM [nomor]"
