import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_base.chats.chat_log import Exchange, find_exchange, log_exchange, pseudonym
from knowledge_base.chats.masking import mask

NUMBERS = [
    "3273012345670001", "3273 0123 4567 0001", "327301.234567.0001", "10119001", "2010511001", "20210001",
    "A11.2020.12345", "G64190001", "D1A020123", "21.11.4321", "19/439812/TK/48542", "21.01.53.0012",
    "\uff11\uff10" * 4,
]  # fmt: skip
PHONES = [
    "081234567890", "0812-3456-7890", "0812 3456 7890", "0812.3456.7890", "+62 812-3456-7890", "6281234567890",
    "(021) 5550123", "(+62) 812 3456 7890", "\u202a+62\xa0812\u20113456\u20117890\u202c", "+60 12-345 6789",
    "081200000000",
]  # fmt: skip
EMAILS = ["sari.w+pmb@student.example.ac.id", "10119001@example.org", "sari (at) example.org", "sari@gmail"]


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
    ],
)
def test_years_dates_and_fees_stay(text):
    assert mask(text) == text


@given(st.integers(10**9, 10**16 - 1).map(str), st.sampled_from(["", "nik ", "no.", "(", "2027 "]))
def test_no_long_number_survives(number, before):
    assert number not in mask(f"{before}{number} ya")


def test_log_holds_the_masked_question_under_a_pseudonym_of_this_base(database):
    student = pseudonym(b"secret", "telegram", "5000000001")
    assert student not in (pseudonym(b"other", "telegram", "5000000001"), pseudonym(b"secret", "web", "5000000001"))
    with database.write() as transaction:
        exchange = Exchange(channel="telegram", student=student, question="NIM 10119001", reply="Ya", outcome="answer")
        assert find_exchange(transaction, log_exchange(transaction, exchange)).question == "NIM [nomor]"
