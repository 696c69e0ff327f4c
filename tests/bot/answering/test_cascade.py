"""What students get from the sample university, and from small bases made for one point."""

from dataclasses import replace
from datetime import date

import pytest

from bot.answering.building import Builder
from bot.conversation import respond
from bot.settings import MatchingMethod
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.records import Article, Entry, OutOfScope, Status, SynonymGroup

DAY = date(2027, 3, 1)


def entry(id, *phrasings, answer="Silakan lihat pengumuman di portal.", **fields):
    return Entry(id=id, phrasings=phrasings, answer=answer, **fields)


S1 = entry("s1", "Berapa biaya kuliah S1?", answer="Rp5.000.000 per semester.")
OTHERS = (
    entry("wisuda", "Kapan wisuda diadakan?", answer="Wisuda diadakan setiap April dan Oktober."),
    entry("perpustakaan", "Jam berapa perpustakaan buka?", answer="Perpustakaan buka pukul 08.00 sampai 16.00."),
    entry("cuti", "Bagaimana cara mengajukan cuti?", answer="Isi formulir cuti lalu serahkan ke bagian akademik."),
)


@pytest.fixture(scope="module")
def base(runtime):
    def build(*entries, method=MatchingMethod.DEFAULT, **rest):
        cascade = Builder(runtime, method).cascade(Snapshot(entries=entries, **rest), DAY)
        return lambda message: respond(cascade, message)

    return build


@pytest.fixture(scope="module")
def ask(base, sample):
    return base(*sample.entries, articles=sample.articles, synonyms=sample.synonyms)


def sent(reply):
    return reply.id if reply.outcome == "answer" else None


def offered(reply):
    return {choice.id for choice in reply.choices}


def test_every_stored_phrasing_returns_its_own_entry(ask, sample):
    assert [text for one in sample.entries for text in one.phrasings if sent(ask(text)) != one.id] == []


def test_shared_phrasing_offers_both_entries_under_labels_that_differ(base):
    reply = base(entry("a", "Berapa biayanya?", answer="Rp1"), entry("b", "berapa biayanya", answer="Rp2"))(
        "Berapa biayanya"
    )
    assert (reply.outcome, offered(reply)) == ("choices", {"a", "b"})
    assert len({choice.label.casefold() for choice in reply.choices}) == 2


@pytest.mark.parametrize(
    "question, expected",
    [
        ("biaya kuliah S-2 brp?", "ukt-s2"),
        ("ukt s1 berapa ya", "ukt-s1"),
        ("pendaftaran gelombang kedua kapan", "gelombang-2"),
        ("kapan pendaftaran gelombang I dibuka", "gelombang-1"),
        ("kapan daftar gel 1", "gelombang-1"),
        ("gmn cara liat khs", "khs"),
        ("cara ngisi krs gmn", "krs"),
        ("aku udh bayar ukt tp statusnya blm berubah", "sudah-bayar"),
        ("manajemen akreditasinya apa", "akreditasi-manajemen"),
        ("berapa biaya pendaftran", "biaya-pendaftaran"),
        ("biayapendaftaran berapa", "biaya-pendaftaran"),
        ("spp s2 berapa", "ukt-s2"),
        ("How much is the registration fee?", "biaya-pendaftaran"),
    ],
)
def test_slang_typos_synonyms_and_english_reach_the_right_twin(ask, question, expected):
    assert sent(ask(question)) == expected


@pytest.mark.parametrize(
    "stored, question",
    [
        (S1, "biaya S2 berapa?"),
        (S1, "berapa biaya kuliah magister?"),
        (S1, "saya lulusan S1, berapa biaya kuliah S2?"),
        (S1, "kapan bayar biaya kuliah S1?"),
        (S1, "S1"),
        (entry("s1", "Berapa biaya kuliah?", answer="Biaya S1 Rp5.000.000."), "berapa biaya kuliah S2?"),
        (entry("s2", "Apa syarat masuk S2?", answer="Ijazah S1 dan transkrip."), "apa syarat masuk S1?"),
        (entry("g", "Kapan pendaftaran gelombang 1 dibuka?"), "kapan pendaftaran gelombang II dibuka?"),
        (entry("g", "Kapan pendaftaran gelombang 1 dibuka?"), "1"),
        (entry("g", "Kapan pendaftaran gelombang 1 dibuka?"), "gelombang laut"),
        (entry("krs", "Bagaimana cara mencetak KRS?"), "bagaimana cara mencetak KHS?"),
        (entry("bayar", "Saya sudah bayar UKT, lalu apa?"), "saya belum bayar UKT, lalu apa?"),
        (entry("kapan", "Kapan bayar UKT?", answer="Paling lambat 1 Agustus."), "berapa bayar UKT?"),
        (entry("ti", "Apa akreditasi prodi Informatika?"), "apa akreditasi prodi Kedokteran?"),
        (entry("ti", "Apa akreditasi prodi Informatika?"), "apa akreditasi prodi Perkeretaapian?"),
        (entry("jalur", "Apa syarat jalur SNMPTN?"), "apa syarat jalur SBMPTN?"),
        (entry("ak", "Apa akreditasi prodi Akuntansi?"), "apa akreditasi prodi magister akuntansi?"),
        (entry("w", "Kapan yudisium?", answer="24 April 2027."), "kapan yudisium 2028?"),
        (entry("sidang", "Apa syarat sidang skripsi?"), "apa syarat sidang tesis?"),
        (entry("parkir", "Di mana parkir motor mahasiswa?"), "di mana parkir mobil mahasiswa?"),
        (entry("sks", "Berapa maksimal SKS yang bisa diambil?"), "berapa minimal SKS yang bisa diambil?"),
        (entry("kip", "Apa syarat beasiswa KIP Kuliah?"), "selain KIP ada beasiswa apa?"),
        (entry("w", "Kapan yudisium?", answer="24 April 2027."), "kapan yudisium periode 2?"),
        (entry("w", "Kapan yudisium?", answer="24 April 2027."), "kapan yudisium bulan oktober?"),
        (entry("sandi", "Lupa password SIAKAD"), "lupa password wifi"),
        (entry("pindah", "Bagaimana cara pindah jurusan?"), "bagaimana cara pindah kampus?"),
        (entry("daftar", "Berapa biaya pendaftaran mahasiswa baru?"), "berapa biaya daftar ulang mahasiswa baru?"),
        (entry("uts", "Kapan UTS semester genap?"), "kapan UTS susulan semester genap?"),
        (entry("ukt", "Berapa biaya kuliah?"), "berapa biaya parkir?"),
        (entry("sidang", "Kapan sidang skripsi?", answer="Setiap Rabu."), "kapan pendaftaran sidang skripsi"),
        (entry("sidang", "Kapan sidang skripsi?", answer="Setiap Rabu."), "kapan daftar sidang skripsi"),
        (entry("syarat", "Apa syarat wisuda?", answer="Lulus yudisium dan bebas pustaka."), "syarat yudisium"),
        (entry("ukt", "Berapa biaya UKT?", answer="UKT sebesar Rp4.500.000 per semester."), "cara banding ukt"),
        (entry("krs", "Bagaimana cara mengisi KRS?", answer="Buka menu KRS di portal."), "kapan mengisi KRS?"),
        (entry("kkn", "Kapan KKN dilaksanakan?", answer="5 Juli sampai 13 Agustus 2027."), "syarat kkn apa aja"),
        (entry("ospek", "Kapan ospek?", answer="Ospek diadakan 23-27 Agustus 2027."), "kapan ospek jurusan"),
        (entry("p", "Apakah bisa pindah prodi?", answer="Bisa, dengan IPK minimal 2,75."), "berapa biaya pindah prodi"),
        (entry("b", "Apa syarat beasiswa prestasi?", answer="IPK minimal 3,5."), "beasiswa prestasi berapa rupiah"),
        (entry("p", "Apakah menerima pindahan dari kampus lain?"), "gimana cara pindah ke kampus lain"),
        (
            entry("w", "Apa syarat pendaftaran wisuda?", answer="Lulus yudisium dan bebas pustaka."),
            "cara daftar wisuda",
        ),
    ],
)
def test_near_twin_of_a_stored_question_gets_no_direct_answer(base, stored, question):
    ask = base(stored, *OTHERS)
    assert (sent(ask(stored.title)), sent(ask(question))) == (stored.id, None)


@pytest.mark.parametrize(
    "stored, answer, question",
    [
        ("Kapan sidang skripsi?", "Pendaftaran sidang ditutup Senin, sidangnya Rabu.", "kapan daftar sidang skripsi"),
        ("Bagaimana cara mengisi KRS?", "Buka menu KRS di portal, paling lambat 5 Maret.", "kapan mengisi KRS?"),
        ("Berapa biaya asrama?", "Rp400.000 sebulan.", "berapa biaya sewa asrama"),
    ],
)
def test_added_word_is_no_conflict_if_the_answer_holds_it_or_it_changes_nothing(base, stored, answer, question):
    best = base(entry("it", stored, answer=answer), *OTHERS)(question).match.best
    assert (best.id, best.doubt) == ("it", None)


def test_bare_subject_of_several_entries_is_asked_which(base):
    grades = entry("prestasi", "Apa syarat beasiswa prestasi?", answer="IPK minimal 3,50, tanpa beasiswa lain.")
    need = entry("kip", "Bagaimana cara mendaftar beasiswa KIP Kuliah?", answer="Buat akun di laman KIP Kuliah.")
    assert offered(base(grades, need, *OTHERS)("ada beasiswa ga")) >= {"prestasi", "kip"}


def test_question_that_names_no_programme_is_asked_which(ask):
    reply = ask("akreditasinya apa?")
    assert reply.outcome == "choices"
    assert all(id.startswith("akreditasi") for id in offered(reply))
    assert len(offered(reply)) == 3


def test_number_of_a_semester_does_not_pick_the_degree_that_looks_like_it(ask):
    reply = ask("biaya kuliah semester dua")
    assert reply.outcome == "choices"
    assert all(id.startswith("ukt") for id in offered(reply))


def test_courtesies_around_a_question_change_nothing(ask):
    opening = "Assalamualaikum kak, mohon maaf mengganggu, saya mahasiswa baru NIM 10119001, izin bertanya, "
    questions = ["biaya pendaftarannya brp?", "apa gejala covid?", "resep rendang"]
    assert [ask(question).outcome for question in questions[:2]] == ["answer", "article"]
    for question in questions:
        bare, wrapped = ask(question), ask(f"{opening}{question} Terima kasih 🙏")
        assert (wrapped.text, wrapped.confidence) == (bare.text, bare.confidence)


@pytest.mark.parametrize("signature", ["NIM saya 10119001", "no hp: 0812-3456-7890", "fulan@example.org"])
def test_number_or_address_after_a_question_changes_nothing(ask, signature):
    bare, signed = ask("biaya pendaftarannya brp?"), ask(f"biaya pendaftarannya brp? {signature}")
    assert (sent(signed), signed.confidence) == ("biaya-pendaftaran", bare.confidence)


def test_greeting_gets_a_short_reply_unless_the_base_has_its_own(ask, base):
    assert [ask(text).outcome for text in ("pagi min", "makasih banyak ya kak")] == ["smalltalk"] * 2
    own = base(entry("salam", "Halo", "Selamat pagi"), entry("jempol", "👍"), *OTHERS)
    assert [sent(own(text)) for text in ("assalamualaikum kak", "👍", "makasih")] == ["salam", "jempol", None]


def test_admin_synonym_stands_for_a_word_that_nothing_else_knows(base):
    portal = entry("portal", "Bagaimana cara login Sakura?")
    ask = base(portal, *OTHERS, synonyms=(SynonymGroup("1", ("Sakura", "gerbang mahasiswa")),))
    assert sent(ask("gmn cara login gerbang mahasiswa")) == "portal"


@pytest.mark.parametrize(
    "entries",
    [
        (S1,),
        (S1, *OTHERS),
        [replace(one, category="Umum") for one in (S1, *OTHERS)],
        (replace(S1, category="Biaya"), *OTHERS),
    ],
    ids=["one entry", "no categories", "one category", "some categories"],
)
@pytest.mark.parametrize("method", MatchingMethod)
def test_sparse_bases_work(base, entries, method):
    ask = base(*entries, method=method)
    if method is MatchingMethod.PAPER:  # its class gate has next to nothing to learn from here, so it always answers
        assert ask("resep rendang").outcome == "answer"
    else:
        assert (sent(ask("biaya kuliah S1 berapa ya")), ask("resep rendang").outcome) == ("s1", "unknown")


@pytest.mark.parametrize("method", MatchingMethod)
def test_base_with_nothing_to_match_does_not_know(base, method):
    assert sent(base(S1, method=method)(S1.title)) == "s1"
    assert base(method=method)("berapa biaya kuliah?").outcome == "unknown"
    assert base(entry("x", "?", answer="!"), method=method)("berapa biaya kuliah?").outcome == "unknown"


def test_entry_outside_its_dates_is_never_sent_and_nor_is_a_similar_one(base):
    old_article = Article(id="d", title="Biaya kuliah S1", text="Biaya kuliah S1 adalah Rp1.000.000 per semester.")
    similar = entry("umum", "Berapa biaya kuliah per semester?")
    on_its_only_day = replace(S1, valid_from=DAY, valid_until=DAY)
    assert sent(base(on_its_only_day, similar, *OTHERS, articles=(old_article,))("biaya kuliah S1 berapa")) == "s1"
    for lapsed in (replace(S1, valid_until=date(2027, 2, 28)), replace(S1, valid_from=date(2027, 3, 2))):
        reply = base(lapsed, similar, *OTHERS, articles=(old_article,))("biaya kuliah S1 berapa")
        assert (reply.outcome, reply.reason, reply.id) == ("unknown", "out_of_date", None)


def test_question_marked_out_of_scope_no_longer_draws_an_entry(base):
    question = "bagaimana cara mengajukan cuti dosen?"
    assert base(S1, *OTHERS)(question).id == "cuti"
    ask = base(S1, *OTHERS, out_of_scope=(OutOfScope("1", ("cara mengajukan cuti untuk dosen",)),))
    assert (ask(question).outcome, ask(question).reason) == ("unknown", "out_of_scope")
    assert sent(ask("gmn cara mengajukan cuti kak")) == "cuti"


def test_successor_of_a_lapsed_entry_takes_its_questions(base):
    ask = base(replace(S1, valid_until=date(2027, 2, 28)), replace(S1, id="baru"), *OTHERS)
    assert sent(ask("biaya kuliah S1 berapa")) == "baru"


def test_drafts_are_not_matched_and_a_scheduled_answer_starts_on_its_day(base):
    assert base(replace(S1, status=Status.DRAFT), *OTHERS)(S1.title).id != "s1"
    assert base(replace(S1, next_answer="Rp6", next_answer_from=DAY))(S1.title).text == "Rp6"


def test_article_reply_is_a_labelled_excerpt(base):
    text = "Klinik ada di gedung C. Gejala demam berdarah adalah demam tinggi, nyeri sendi dan **bintik** merah."
    article = Article(id="d", title="Demam berdarah", text=text, source="https://example.org/d", published=DAY)
    reply = base(*OTHERS, articles=(article,))("apa gejala demam berdarah?")
    assert reply.text.startswith("Kutipan dari Demam berdarah (1 Maret 2027):")
    assert all(part in reply.text for part in ("**bintik**", "Sumber: https://example.org/d", "bukan nasihat medis"))


def test_health_question_is_never_offered_campus_entries(ask):
    replies = [ask(text) for text in ("berapa lama isolasi", "kapan harus tes pcr", "vaksin aman ga")]
    assert all(len(reply.choices) == len(reply.sections) for reply in replies)
    assert any(reply.articles or reply.sections for reply in replies)


def test_article_on_one_vaccine_is_quoted_from_its_main_point_and_not_for_another(ask):
    assert "yang umum adalah nyeri" in ask("apa efek samping vaksin covid").text
    assert [ask(f"efek samping vaksin {other}").outcome for other in ("rabies", "campak", "HPV")] == ["unknown"] * 3


def test_every_name_for_covid_finds_the_same_article(ask):
    replies = [ask(f"apa gejala {name}?") for name in ("covid", "covid19", "COVID-19", "corona")]
    assert {reply.articles for reply in replies} == {("contoh-covid-gejala",)}


@pytest.mark.parametrize(
    "message", ["tolong ibu saya sesak napas parah", "aku pengen bunuh diri", "x " * 900 + "gabisa napas"]
)
def test_emergency_gets_the_urgent_text_first_and_no_menu(ask, message):
    reply = ask(message)
    assert reply.text.startswith("Jika Anda atau orang lain sedang dalam bahaya")
    assert (reply.urgent, reply.choices) == (True, ())


@pytest.mark.parametrize(
    "message, expected",
    [
        ("biaya pendaftaran brp? trus kapan pendaftaran gelombang 2 dibuka?", ["biaya-pendaftaran", "gelombang-2"]),
        ("gimana cara isi krs dan berapa ukt S1", ["krs", "ukt-s1"]),
        ("biaya kuliah S1 dan S2 berapa?", ["ukt-s1", "ukt-s2"]),
        ("kapan pendaftaran gelombang 1 dan 2 dibuka?", ["gelombang-1", "gelombang-2"]),
        ("biaya kuliah S1 dan S3 berapa?", ["ukt-s1", None]),
        ("berapa ukt S1? kalau S2?", ["ukt-s1", "ukt-s2"]),
        ("berapa ukt S1? apa resep rendang?", ["ukt-s1", None]),
    ],
)
def test_two_questions_get_two_replies(ask, message, expected):
    assert [sent(part) for part in ask(message).parts] == expected


def test_section_that_holds_half_of_a_question_is_not_quoted_while_entries_may_answer(ask):
    reply = ask("tidak bisa bayar ukt")  # the clause on cuti says "tidak membayar UKT"
    assert reply.outcome == "choices"


@pytest.mark.parametrize("question", ["syarat daftar", "persyaratan daftar apa aja"])
def test_twin_entries_that_the_judge_finds_are_offered_before_sections(ask, question):
    assert offered(ask(question)) >= {"syarat-s1", "syarat-s2"}


def test_rule_that_differs_by_degree_keeps_its_whole_chance_between_its_twins(live_base):
    first, twin, *_ = live_base.cascade.articles.likeliest("masa studi paling lama berapa semester")
    assert (first.has_twin, twin.has_twin) == (True, True)
    assert max(first.confidence, twin.confidence) <= 0.5
    assert first.confidence + twin.confidence > 0.9
