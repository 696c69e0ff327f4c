import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu.text import stemming, word_lists
from nlu.text.acronyms import acronyms
from nlu.text.analyser import Analyser, content_stems, standardise
from nlu.text.spelling import Speller
from nlu.text.tokens import tokenise


@pytest.mark.parametrize(
    "text, words",
    [
        ("IPK >3 atau <2? menu -> 1, makasih <3", "ipk lebih dari 3 atau kurang dari 2 menu 1 terima kasih 3"),
        ("nilai B+, C- atau D minus", "nilai bplus cminus atau dminus"),
        ("gmn, brp?! blm udh", "bagaimana berapa belum sudah"),
        (
            "\U0001d41b\U0001d422\U0001d41a\U0001d432\U0001d41a \uff35\uff2b\uff34 bi\u200baya café Jum'at",
            "biaya ukt biaya cafe jumat",
        ),
        ("Rp1.500.000 IPK 3,5", "rp 1500000 ipk 3,5"),
        ("S-1, s 2, Strata 3, D.3", "s1 s2 s3 d3"),
        ("syarat2nya, berkas-berkas, gel2", "syarat berkas gelombang 2"),
        ("kapaaaan brpp kak 🙏", "kapan berapa"),
        ("gabisa ngurusin KRS-nya", "tidak bisa urus krs"),
        ("COVID-19 dan corona dan cobalt", "covid dan covid dan cobalt"),
        ("my app has no mail", "my app has no mail"),
    ],
)
def test_text_becomes_standard_words(text, words):
    assert " ".join(standardise(text)) == words


def test_stop_words_keep_question_words_and_negation():
    words = standardise("kapan dan berapa yang belum saya bayar, tidak sudah")
    assert content_stems(words) == ("kapan", "berapa", "belum", "bayar", "tidak", "sudah")


def test_stemmer_knows_campus_words():
    words = ["uktnya", "jurusan", "pendaftarannya", "kelulusan", "deadlinenya"]
    assert list(map(stemming.stem, words)) == ["ukt", "jurusan", "daftar", "lulus", "deadline"]


def test_stem_cache_is_bounded_and_never_holds_a_student_number():
    before = stemming._stem.cache_info()
    assert stemming.stem("10119001") == "10119001"
    assert stemming._stem.cache_info() == before
    assert before.maxsize is not None


def test_longest_synonym_wins():
    analyser = Analyser.from_synonyms([["UKT", "uang kuliah", "uang kuliah tunggal"], ["dana", "uang"]])
    assert analyser.words("uang kuliah tunggal, dan uang kuliahnya, uang") == ("ukt", "dan", "ukt", "dana")


@pytest.mark.parametrize(
    "typed, meant",
    [
        ("pendaftran", "pendaftaran"),
        ("besaiswa", "beasiswa"),
        ("bsswa", "beasiswa"),
        ("biayakuliah", "biaya kuliah"),
        ("brpbiayakuliah", "berapa biaya kuliah"),
        *((word, word) for word in ["khs", "ukm", "snbt", "sbmptn", "buaya", "xylofon"]),
    ],
)
def test_speller_repairs_typos_and_leaves_acronyms_and_real_words(typed, meant):
    speller = Speller.from_words("pendaftaran beasiswa biaya kuliah berapa krs ukt snbp snmptn".split(), [])
    assert " ".join(speller.repair((typed,))) == meant


def test_base_defines_its_own_acronyms():
    texts = ["Kirim ke Layanan Akademik dan Umum (LAU).", "TA (Tahun Ajaran)", "Teknik Sipil (ABC)"]
    meanings = acronyms(texts, map(standardise, texts))
    assert meanings["lau"] == ("layanan", "akademik", "dan", "umum")
    assert (meanings["ta"], meanings["ts"]) == (("tahun", "ajaran"), ("teknik", "sipil"))
    assert "abc" not in meanings


def test_no_chat_form_has_two_meanings_or_is_itself_a_standard_word():
    pairs = word_lists.pairs("chat_spellings")
    forms = [form for _, listed in pairs for form in listed]
    assert len(forms) == len(set(forms))
    assert set(forms).isdisjoint(word for standard, _ in pairs for word in standard)


@given(st.text() | st.text("akbnyisd12 .-'"))
def test_any_text_gives_clean_tokens(text):
    assert all(token and token.split() == [token] for token in (*tokenise(text), *standardise(text)))
