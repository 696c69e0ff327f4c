"""What a student sees of an article: quotes, citations, buttons and notices."""

from dataclasses import replace
from datetime import date

import pytest

from bot.answering.building import Builder
from bot.conversation import respond
from bot.conversation.menu import menu_page
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.delivery.messages import Tap, Verb
from knowledge_base.markup import plain_text
from knowledge_base.records import Article

RULES = Article(
    id="aturan",
    title="Peraturan Akademik",
    text="""Pembuka.
\f##### Pasal 21 Masa Studi
(1) Masa studi Program Magister paling lama 8 (delapan) semester.
(2) Masa studi Program Sarjana paling lama 14 (empat belas) semester.
##### Pasal 22 Kelulusan
Syarat kelulusan:
a. IPK Program Sarjana paling rendah 2,00;
b. IPK Program Magister paling rendah 3,00.""",
)
STALLS = Article(
    id="stan",
    title="Ketentuan Stan Makanan",
    text="# Aspek Kesehatan\nPenjual makanan tidak boleh sedang menderita penyakit menular, demi kesehatan pembeli.",
)


@pytest.fixture(scope="module")
def build(runtime):
    return lambda *articles: Builder(runtime).cascade(Snapshot(articles=articles), date(2027, 3, 1))


@pytest.fixture(scope="module")
def cascade(build):
    return build(RULES, STALLS)


def test_a_quote_is_cited_and_stresses_its_scope_and_answer(cascade):
    reply = respond(cascade, "Batas masa studi program sarjana berapa semester?")
    assert reply.text == (
        "Kutipan dari Peraturan Akademik, Pasal 21 ayat (2), hlm. 2:\n\n"
        "Masa Studi\n“(2) Masa studi Program Sarjana paling lama 14 (empat belas) semester.”"
    )
    bold = [span.text for span in reply.body if span.bold]
    assert bold == ["Peraturan Akademik", "Masa Studi", "Program Sarjana", "14 (empat belas) semester"]
    assert reply.articles == ("aturan",)


def test_each_offered_section_sends_the_text_that_the_json_gives_for_it(cascade):
    reply = respond(cascade, "berapa lama masa studi?")
    offered = reply.as_json()
    assert (offered["outcome"], len(offered["choices"])) == ("choices", 2)
    assert reply.text.startswith("Aturannya berbeda-beda.")
    assert [cascade.chosen(id).text for id in offered["choices"]] == offered["sections"]


def test_a_list_without_another_degrees_item_says_that_it_is_cut(cascade):
    text = respond(cascade, "ipk minimal lulus s2 berapa").text
    assert "3,00" in text and "2,00" not in text and text.endswith("Ini hanya sebagian dari daftarnya.")


def test_a_button_gives_the_whole_section_until_the_article_changes(cascade, build):
    (button,) = respond(cascade, "masa studi s1 berapa lama").follow_ups
    whole = cascade.chosen(button.id)
    assert "8 (delapan)" in whole.text and "14 (empat belas)" in whole.text and not whole.follow_ups
    assert build(replace(RULES, text=RULES.text.replace("14", "12"))).chosen(button.id).reason == "out_of_date"


@pytest.mark.parametrize(("is_shared", "attachment"), [(True, "berkas"), (False, None)])
def test_the_original_file_comes_with_the_whole_section_if_staff_allow_it(build, is_shared, attachment):
    cascade = build(replace(RULES, file="berkas", shares_file=is_shared))
    reply = respond(cascade, "masa studi s1 berapa lama")
    assert (reply.attachment, cascade.chosen(reply.follow_ups[0].id).attachment) == (None, attachment)


def test_a_rule_for_food_stalls_gets_no_medical_notice(cascade):
    reply = respond(cascade, "apakah penjual makanan boleh menderita penyakit menular?")
    assert reply.articles == ("stan",) and "nasihat medis" not in reply.text


def test_second_question_of_a_message_is_not_dropped_when_the_first_gets_a_quote(cascade):
    parts = respond(cascade, "IPK minimal lulus S2 berapa? terus berapa lama masa studi?").parts
    assert [part.outcome for part in parts] == ["article", "choices"]


def test_base_of_documents_alone_lists_them_as_its_topics(cascade):
    listed = "Saya menjawab antara lain dari:\n• Peraturan Akademik\n• Ketentuan Stan Makanan"
    assert respond(cascade, "kamu bisa apa aja").text.endswith(listed)
    assert plain_text(menu_page(cascade.wording, Tap(Verb.MENU)).spans).endswith(listed)


def test_label_does_not_say_its_topic_twice(cascade):
    labels = [choice.label for choice in respond(cascade, "berapa lama masa studi?").choices]
    assert sorted(label[:28] for label in labels) == ["S1 · Masa studi Program Sarj", "S2 · Masa studi Program Magi"]
