"""Whatever the core says is drawn within Meta's limits, whole, and in as few messages as they allow."""

import os
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bot.channels.delivery.cutting import utf16_length
from bot.channels.whatsapp.drawing import UploadedMedia, draw
from bot.channels.whatsapp.formatting import pages, whatsapp_text
from bot.office.texts import Texts
from knowledge_base.delivery.messages import Button, Message, Tap, Verb
from knowledge_base.markup import Span, parse
from tests.support.whatsapp import Sent
from tests.support.whatsapp_rules import LIMITS, check_message

ENVELOPE = {"messaging_product": "whatsapp", "recipient_type": "individual", "recipient": "ID.1"}
PDF = UploadedMedia("document", "7", "brosur.pdf")
VOTES = [Button("👍 Membantu", Tap(Verb.HELPFUL, 1)), Button("👎 Tidak membantu", Tap(Verb.UNHELPFUL, 1))]
STAFF = Button("Tanya petugas", Tap(Verb.ASK_STAFF, 1))
SUGGESTIONS = [Button(f"Lain {key}", Tap(Verb.SHOW, key=key), is_suggestion=True) for key in "abcd"]


def drawn(text, buttons=(), file=None):
    requests = draw(Message((Span(text),), (tuple(buttons),)), file, Texts())
    for request in requests:
        check_message(ENVELOPE | request, {"7": file and file.kind})
    return [Sent(0, "", request, True) for request in requests]


def test_entries_that_start_alike_are_told_apart_on_buttons_and_in_a_list():
    labels = [f"Berapa besaran UKT program {degree}?" for degree in ("magister", "doktor")]

    def action(verb, numbers=(None, None), file=None):
        buttons = [Button(one, Tap(verb, key=one), number=n) for one, n in zip(labels, numbers, strict=True)]
        (request,) = draw(Message((Span("Pilih"),), (tuple(buttons),)), file, Texts())
        return request["interactive"]["action"]

    titles = [one["reply"]["title"] for one in action(Verb.CHOOSE, (1, 2), PDF)["buttons"]]
    assert titles == ["1. …magister?", "2. …doktor?"]
    assert [(row["title"], row["description"]) for row in action(Verb.SHOW)["sections"][0]["rows"]] == [
        ("…UKT program magister?", labels[0]),
        ("…UKT program doktor?", labels[1]),
    ]


texts = st.builds(lambda text, times: "a" + text * times, st.text("ab .\n😀é", max_size=30), st.integers(1, 400))
buttons = st.builds(
    Button,
    st.text("ab \n😀", max_size=90),
    st.builds(Tap, st.sampled_from(Verb), st.integers(0, 10**9), st.text("k😀", max_size=120)),
    number=st.none() | st.integers(1, 3),
)
files = st.sampled_from([None, PDF, UploadedMedia("image", "7", "a.png")])


@given(texts, st.lists(buttons, max_size=14, unique_by=lambda button: button.tap.verb), files)
def test_any_message_is_drawn_whole_within_the_limits(text, buttons, file):
    sent = drawn(text, buttons, file)
    assert "".join("".join(one.text for one in sent).split()) == "".join(text.split())
    assert sum(bool(one.file) for one in sent) == bool(file)


@pytest.mark.parametrize(
    ("length", "buttons", "file", "expected"),
    [
        (1024, VOTES, PDF, [("button", 2)]),
        (4096, VOTES, None, [("text", 0)]),
        (1025, [*VOTES, STAFF], None, [("text", 0), ("button", 3)]),
        (1025, VOTES, PDF, [("text", 0), ("button", 2)]),
        (9, [Button("Berapa biaya wisuda tahun ini?", Tap(Verb.SHOW)), *VOTES], None, [("list", 3)]),
        (9, [Button(f"Lain {key}", Tap(Verb.SHOW, key=key)) for key in "ab"] + VOTES, PDF, [("button", 2)]),
        (9, [Button("Ya, hapus riwayat saya", Tap(Verb.ERASE))], None, [("button", 1)]),
        (9, [*SUGGESTIONS, *VOTES], None, [("list", 6)]),
        (9, [*SUGGESTIONS, *VOTES], PDF, [("button", 2)]),
        (4096, [*SUGGESTIONS, *VOTES], None, [("text", 0)]),
        (2000, [Button("Baca bagian lengkap", Tap(Verb.SHOW)), *VOTES], None, [("text", 0), ("button", 3)]),
    ],
)
def test_votes_and_suggestions_never_cost_a_message_and_other_buttons_are_never_lost(length, buttons, file, expected):
    assert [(one.kind, len(one.buttons)) for one in drawn("a" * length, buttons, file)] == expected


def test_no_fixed_button_or_footer_is_cut():
    labels = [text for name, text in vars(Texts()).items() if name.startswith("button_")]
    assert [label for label in labels if utf16_length(label) > LIMITS["button title"]] == []
    assert utf16_length(Texts().whatsapp_footer) <= LIMITS["footer"]


def test_list_that_overflows_keeps_the_way_to_staff():
    (sent,) = drawn("a", [*(Button(key, Tap(Verb.SHOW, key=key)) for key in "abcdefghijk"), *VOTES, STAFF])
    assert list(sent.buttons) == [*"abcdefghi", "Tanya petugas"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("UKT **Rp5.000.000**.", "UKT *Rp5.000.000*."),
        ("**Rp**5.000 dan S**1**", "Rp5.000 dan S1"),
        ("[Daftar](https://a.id/x_y) di **[sini](https://a.id)**", "Daftar (https://a.id/x_y) di sini (https://a.id)"),
        ("**https://a.id**, [surel](mailto:a@b.id)", "https://a.id, surel (a@b.id)"),
        ("2*3 = 6", "2*3 = 6"),
    ],
)
def test_markup_never_shows_raw(markup, text):
    assert whatsapp_text(parse(markup)) == text


def test_bold_is_marked_line_by_line_and_never_cut():
    assert whatsapp_text([Span("a "), Span(" satu\ndua ", bold=True), Span("b")]) == "a  *satu*\n*dua* b"
    assert pages("bayar dulu *Rp5 juta saja* ya", 20) == ["bayar dulu ", "*Rp5 juta saja* ya"]


def test_stand_ins_limits_are_those_of_the_openapi_file():
    if not (path := os.environ.get("WHATSAPP_API_SPEC")):
        pytest.skip("needs Meta's OpenAPI file, named by WHATSAPP_API_SPEC")
    schemas = yaml.safe_load(Path(path).read_text())["components"]["schemas"]
    lists, replies = (one["properties"] for one in schemas["ActionObject"]["oneOf"][:2])
    reply, section = replies["buttons"]["items"]["properties"]["reply"], schemas["SectionObject"]["properties"]
    texts = {"body": schemas["BodyObject"]["properties"]["text"], "list button": lists["button"]}
    texts |= {f"button {name}": one for name, one in reply["properties"].items()} | {"section title": section["title"]}
    texts["footer"] = schemas["FooterObject"]["properties"]["text"]
    texts |= {f"row {name}": one for name, one in section["rows"]["items"]["properties"].items()}
    published = {name: one["maxLength"] for name, one in texts.items()}
    published |= {"buttons": replies["buttons"]["maxItems"], "rows": section["rows"]["maxItems"]}
    assert published == {name: most for name, most in LIMITS.items() if name not in ("text", "caption", "tracker")}
    assert schemas["LanguageObject"]["required"] == ["policy", "code"]
