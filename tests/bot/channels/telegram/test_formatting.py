from hypothesis import given, settings
from hypothesis import strategies as st

from bot.channels.telegram.drawing import draw
from bot.channels.telegram.formatting import as_messages
from knowledge_base.delivery.messages import Address, Button, Message, Tap, Verb
from knowledge_base.markup import Span
from tests.support.telegram_rules import checked, visible


def test_long_entries_that_start_alike_are_told_apart_in_a_menu():
    opening = "Apa saja persyaratan administrasi untuk pendaftaran mahasiswa baru program"
    rows = tuple((Button(f"{opening} {degree}?", Tap(Verb.SHOW, key=degree)),) for degree in ("S1", "S2"))
    (call,) = draw(Address("telegram", "1"), Message((Span("Pilih"),), rows))
    assert [row[0]["text"] for row in call.parameters["reply_markup"]["inline_keyboard"]] == [
        f"…administrasi untuk pendaftaran mahasiswa baru program {degree}?" for degree in ("S1", "S2")
    ]


texts = st.builds(lambda text, times: text * times, st.text('a <>&"🙂\n.', max_size=6), st.sampled_from([1, 40, 1500]))
addresses = st.sampled_from([None, None, 'https://example.org/?a="1"&b=<2>', "https://example.org/" + "&" * 1100])
spans = st.builds(
    lambda few, times: few * times,
    st.lists(st.builds(Span, texts, st.booleans(), addresses), max_size=4),
    st.sampled_from([1, 1, 12]),
)


@settings(max_examples=30)
@given(spans)
def test_every_message_is_one_that_telegram_takes_and_no_text_is_lost(spans):
    messages = as_messages(spans, heading="#1 & ")
    for html in messages:
        checked("sendMessage", {"chat_id": "1", "text": html, "parse_mode": "HTML"})
    shown = "".join(visible(html).removeprefix("#1 & ") for html in messages)
    assert "".join(shown.split()) == "".join("".join(span.text for span in spans).split())


def test_text_is_cut_between_paragraphs_and_stays_bold():
    first, second = "Satu kalimat. " * 200, "Dua kalimat. " * 200
    assert as_messages([Span(f"{first}\n\n{second}", bold=True)]) == [f"<b>{first}\n\n</b>", f"<b>{second}</b>"]
    assert as_messages([Span("a" * 4096)]) == ["a" * 4096]


def test_e_mail_link_shows_its_address():
    assert as_messages([Span("BAAK", url="mailto:baak@example.org")]) == ["BAAK (baak@example.org)"]


def test_choices_are_written_out_and_a_long_id_fits_its_button():
    tap = Tap(Verb.CHOOSE, 7, "é" * 200)
    (call,) = draw(Address("telegram", "1"), Message((Span("<Mana>?"),), ((Button("UKT", tap, number=1),),)))
    ((button,),) = call.parameters["reply_markup"]["inline_keyboard"]
    assert (call.parameters["text"], button["text"]) == ("&lt;Mana&gt;?\n1. UKT", "1. UKT")
    assert len(button["callback_data"].encode()) <= 64
    assert Tap.read(button["callback_data"]).among(["a", tap.key]) == tap.key
