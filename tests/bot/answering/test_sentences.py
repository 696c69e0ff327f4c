import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.answering.sentences import only_sentences, sentences_of
from knowledge_base.markup import Span, parse, plain_text

LIST = "Berkasnya:\n1. KTP\n2. Ijazah\n3. Pas foto\nSerahkan di loket. Loket buka pagi."
texts = st.lists(st.sampled_from("Biaya Rp1.500. Namun: itu \n - 1. dll. a) Dr. ? \r \t 🙂".split(" "))).map(" ".join)


@pytest.mark.parametrize(
    "answer, place, part",
    [
        ("Biayanya Rp5.000. Bayar di bank. Bawa KTM.", 1, "Bayar di bank."),
        ("Gratis. Namun, cetak ulang Rp5.000. Bawa KTM.", 0, "Gratis. Namun, cetak ulang Rp5.000."),
        ("Bayar sebelum Mei. Jika tidak, KRS dikunci. Bawa KTM.", 1, "Bayar sebelum Mei. Jika tidak, KRS dikunci."),
        (LIST, 2, "Berkasnya:\n2. Ijazah"),
        (LIST, 0, "Berkasnya:\n1. KTP\n2. Ijazah\n3. Pas foto"),
        (LIST, 5, "Loket buka pagi."),
        ("Gratis.", 0, ""),
        ("Program S1\n- Rp5 juta\nProgram S2\n- Rp8 juta", 3, "Program S2\n- Rp8 juta"),
        ("Ini dilarang dibawa.\n- Ponsel\n- Tas", 2, "Ini dilarang dibawa.\n- Tas"),
        ("Denda:\n- Buku\n- CD\n- Peta\nKecuali libur.", 1, "Denda:\n- Buku\n- Peta\nKecuali libur."),
        ("Gratis. Bawa KTM.\nCatatan: hanya sekali.", 0, "Gratis.\nCatatan: hanya sekali."),
        ("S1 dibuka dulu. Tarif Rp2. S2 menyusul. Tarif Rp3.", 3, "S2 menyusul. Tarif Rp3."),
        ("Gratis. Jika hilang, lapor satpam. Biayanya Rp5.000.", 2, "Jika hilang, lapor satpam. Biayanya Rp5.000."),
        ("Bawa KTM. Ada denda. Denda tersebut Rp5.000.", 2, "Ada denda. Denda tersebut Rp5.000."),
        ("Gratis. Isi tautan berikut.\nhttps://example.org", 1, "Isi tautan berikut.\nhttps://example.org"),
        ("Tarif:\n1. Reguler\n- Rp5\n2. Karyawan\n- Rp8", 4, ""),
        ("- Reguler\n  - Rp5\n- Karyawan\n  - Rp8", 3, ""),
        ("Prodi | UKT | Pangkal\nHukum | 5 | 9\nSipil | 6 | 8", 2, ""),
    ],
)
def test_sentence_keeps_what_it_would_mislead_without(answer, place, part):
    assert plain_text(only_sentences([Span(answer)], [place])) == part


def test_sentence_keeps_its_bold_and_its_links():
    part = only_sentences(parse("Bawa KTM. Isi **formulir** di [portal](https://example.org). Tunggu."), [1])
    assert [(one.text, one.bold, one.url) for one in part if one.bold or one.url] == [
        ("formulir", True, None),
        ("portal", False, "https://example.org"),
    ]


@given(texts | st.text())
def test_sentences_hold_every_word_once_and_say_where_they_stand(text):
    sentences = sentences_of(text)
    assert [word for one in sentences for word in text[one.start : one.end].split()] == text.split()
    assert all(text[one.start : one.end].split() == one.text.split() for one in sentences)
    for place in range(len(sentences)):
        part = "".join(span.text for span in only_sentences([Span(text)], [place]))
        assert not part or text[sentences[place].start : sentences[place].end] in part
