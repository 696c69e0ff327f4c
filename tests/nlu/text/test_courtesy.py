import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu.text.courtesy import split_courtesy

CHATTER = "halo kak, maaf saya mau tanya biaya S1 dan S2 gelombang 2 kalau berapa? makasih min nim 1011900 . \n"
messages = st.lists(st.sampled_from(CHATTER.split(" ")), max_size=20).map(" ".join) | st.text()


@pytest.mark.parametrize(
    "message, question",
    [
        ("Selamat pagi Bapak/Ibu, perkenalkan, mau tanya soal KRS gmn min", "KRS gmn"),
        ("Assalamu'alaikum wr. wb. UKT berapa? Mohon infonya, terima kasih", "UKT berapa?"),
        *(
            (f"Selamat pagi, {who}, mau tanya berapa biaya wisuda?", "berapa biaya wisuda?")
            for who in ["saya mahasiswa semester 8", "calon mahasiswa baru"]
        ),
        ("dari prodi Teknik Sipil angkatan 2024 izin bertanya kapan wisuda", "kapan wisuda"),
        ("kapan wisuda? Atas perhatiannya saya ucapkan terima kasih", "kapan wisuda?"),
        ("nama saya salah, mohon bantuannya", "nama saya salah"),
        ("nama saya tidak terdaftar, tolong dibantu", "nama saya tidak terdaftar"),
        ("saya kena tilang, gimana?", "saya kena tilang, gimana?"),
        ("maaf kak saya mahasiswa S2, biayanya?", "saya mahasiswa S2, biayanya?"),
        *((text, text) for text in ["ibu saya sakit, bisa izin?", "malam ini buka?", "IPK min berapa?", "misi kampus"]),
        ("akuntansi, mau tanya biayanya", "akuntansi, mau tanya biayanya"),
    ],
)
def test_courtesy_is_cut_and_content_is_kept(message, question):
    assert split_courtesy(message) == (question, None)


def test_courtesy_alone_has_a_kind():
    kinds = [split_courtesy(text)[1] for text in ("p", "oke makasih kak", "sip", "dadah", "🙏")]
    assert {split_courtesy(text)[1] for text in ("makasih ya kak, maaf merepotkan", "alhamdulillah makasih")} == {
        "thanks"
    }
    assert {split_courtesy(text)[1] for text in ("ya", "oh gitu, oke deh")} == {"agreement"}
    assert kinds == ["greeting", "thanks", "agreement", "farewell", None]


@given(messages)
def test_bare_question_is_a_piece_of_the_message(message):
    assert split_courtesy(message)[0].removesuffix("?") in message
