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
