"""What a student sees, from the real `loket serve`."""

import pytest

from bot.office.texts import Texts
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.chats.feedback import Feedback, feedback_on
from knowledge_base.chats.retention import scrub_journal
from knowledge_base.markup import unmarked
from tests.support.server import wait_until
from tests.support.telegram import BOT, Refusal, Sent, chat_of
from tests.support.telegram_people import Person

TEXTS = Texts()
FEE = "Berapa UKT per semester?"
MENTION = f"@{BOT['username']}"


@pytest.fixture
def student(live):
    return Person(live.telegram)


def last_feedback(live, back=0):
    exchange = [one for one in live.read(recent_exchanges) if one.outcome != "smalltalk"][back]
    return exchange.id, live.read(feedback_on, [exchange.id]).get(exchange.id)


@pytest.mark.parametrize("command", ["/start", "/start promo", "/bantuan", f"/BANTUAN{MENTION}"])
def test_help_says_what_is_logged_and_for_how_long(live, student, command):
    text = student.ask(command).text
    assert all(words in text for words in ("/petugas", "/hapus", "dicatat", "90 hari"))
    wait_until(lambda: [row["command"] for row in live.telegram.commands] == ["menu", "petugas", "hapus", "bantuan"])


def test_menu_leads_through_categories_and_pages_to_an_answer(student):
    student.tap(student.ask("/start"), "Daftar topik")
    menu = student.read()
    assert (menu.method, list(menu.buttons)) == ("sendMessage", ["Akademik", "Biaya", "Kampus", "Lainnya"])
    student.tap(menu, "Lainnya")
    student.tap(student.read(), "Berikutnya")
    page = student.read()
    assert (page.method, len(page.buttons)) == ("editMessageText", 4)
    student.tap(page, "debat")
    assert student.read().text == "Klub debat berlatih tiap Sabtu."


def test_answer_has_markup_follow_ups_and_votes(live, student):
    answer = student.ask(FEE)
    assert answer.request["text"] == "UKT <b>Rp5.000.000</b>."
    assert student.tap(answer, "👍") == TEXTS.voted
    id, feedback = last_feedback(live)
    assert feedback == Feedback(id, helpful=True)
    student.tap(answer, "👎")
    assert "Tanya petugas" in student.read().buttons
    assert last_feedback(live)[1].helpful is False
    student.tap(answer, "brosur")
    assert student.read().text == "Ini brosurnya."


def test_choices_are_buttons_and_the_tap_is_kept(live, student):
    choices = student.ask("Apa akreditasi prodinya?")
    student.tap(choices, "Bukan semuanya")
    assert "Tanya petugas" in student.read().buttons
    assert last_feedback(live)[1].none_fit
    student.tap(choices, "Farmasi")
    assert student.read().text == "Farmasi sudah Unggul."
    id, feedback = last_feedback(live, back=1)
    assert feedback == Feedback(id, chosen="farmasi", none_fit=False)


def test_typing_a_choices_number_counts_as_tapping_it(live, student):
    second = student.ask("Apa akreditasi prodinya?").text.split()[-1]
    assert student.ask("2").text == f"{second} sudah Unggul."
    assert last_feedback(live, back=1)[1].chosen == second.lower()


def test_each_of_two_questions_has_its_own_message_and_votes(student):
    first, second = student.ask(f"{FEE} Kapan latihan catur?"), student.read()
    assert ("UKT" in first.text, "catur" in second.text) == (True, True)
    assert first.buttons["👍 Membantu"] != second.buttons["👍 Membantu"]


def test_attachment_is_uploaded_once(student):
    student.ask("Minta brosur beasiswa"), student.read()
    student.ask("Minta brosur beasiswa")
    assert student.read().request["document"].startswith("file-")
    uploads = [sent.request.get("document") for chat in student.telegram.sent.values() for sent in chat]
    assert uploads.count(("brosur.pdf", b"%PDF-1.7 brosur")) == 1


def test_picture_that_telegram_refuses_as_a_photo_goes_as_a_file(live, student):
    def refuse_photos(method, request):
        if method == "sendPhoto":
            raise Refusal(400, "Bad Request: PHOTO_INVALID_DIMENSIONS")

    live.telegram.mishap = refuse_photos
    student.ask("Lihat denah gedung")
    assert student.read().request["document"] == ("denah.png", b"\x89PNG\r\n\x1a\n denah")


def test_long_answer_arrives_whole_with_its_buttons_last(student):
    parts = [student.ask("Apa isi tata tertib asrama?")]
    while not parts[-1].buttons:
        parts.append(student.read())
    lines = "\n".join(part.text for part in parts).splitlines()
    assert lines == [f"{number}. Pasal <{number}> & tautan" for number in range(400)]


def test_edited_message_is_answered_only_if_its_text_changed(student):
    message = student.write("Kapan latihan catur?")
    student.read()
    student.react(message)
    student.edit(message, "Kapan latihan renang?")
    student.edit(message, "Kapan latihan catur?")
    student.react(message | {"message_id": 1, "date": message["date"] - 4 * 86400})
    student.write(FEE)
    assert [student.read().text.split()[1] for _ in range(3)] == ["renang", "catur", "Rp5.000.000."]


@pytest.mark.parametrize("text", ["/hapus", "/petugas", "mau bicara dengan petugas"])
def test_reaction_runs_nothing_again(student, text):
    message = student.write(text)
    student.read()
    student.react(message)
    assert student.ask("/daftar").text == TEXTS.unknown_command


def test_nothing_of_a_private_chat_shows_in_a_group(live, student):
    member = Person(live.telegram, group=-1003)
    member.user = student.user
    student.ask("aku mau bunuh diri")
    assert member.ask(f"{MENTION} tolong saya").text in (TEXTS.unknown, TEXTS.go_on)
    student.ask("Kapan latihan catur?")
    assert "Klub catur" not in member.ask(f"{MENTION} latihannya tiap sabtu?").text
    assert "Klub catur" in student.ask("latihannya tiap sabtu?").text
    student.ask("Apa akreditasi prodinya?")
    assert "Unggul" not in member.ask(f"{MENTION} 2").text


def test_only_its_asker_can_confirm_hapus_in_a_group(live):
    asker, other = Person(live.telegram, group=-1004), Person(live.telegram, group=-1004)
    question = asker.ask("/hapus")
    assert other.tap(question, "Ya, hapus") == TEXTS.old_button
    asker.tap(question, "Ya, hapus")
    assert asker.read().text == TEXTS.erased


def test_what_is_not_text_gets_a_sensible_reply(live, student):
    file = live.telegram.file
    sticker = file("photo")[0] | {"type": "regular", "is_animated": False, "is_video": False}
    assert student.ask(photo=file("photo"), caption=FEE).text == f"{TEXTS.caption_only}\n\nUKT Rp5.000.000."
    assert student.ask(voice=file("voice")).text == TEXTS.voice
    assert student.ask(sticker=sticker).text == TEXTS.no_words
    assert student.ask(location={"latitude": 1.5, "longitude": 1.5}).text == TEXTS.no_words
    for _ in range(3):
        student.write(photo=file("photo"), media_group_id="album")
    assert student.read().text == TEXTS.file
    assert student.ask("/daftar").text == TEXTS.unknown_command
    assert "terlalu panjang" in student.ask("biaya " * 682).text


def test_old_or_foreign_button_changes_nothing(live, student):
    answer = student.ask(FEE)
    assert Person(live.telegram).tap(answer, "👍") == TEXTS.old_button
    assert last_feedback(live)[1] is None
    for data in ["v1:whatever", "good:999999999999999:", "good:99999999999999999999:"]:
        assert student.tap(answer, data=data) == TEXTS.old_button
    deleted = Sent(0, "", {}, {"chat": chat_of(student.chat), "message_id": 1, "date": 0}, True)
    student.tap(deleted, data="show:0:0123")
    assert student.read().text == TEXTS.out_of_date
    student.tap(deleted, data="menu:7:0123")
    assert "Biaya" in student.read().buttons


def test_in_a_group_it_speaks_only_when_addressed_and_in_that_topic(live):
    member = Person(live.telegram, group=-1001, topic=7)
    for aside in [FEE, "/start@bot_lain", "/dadu", f"{MENTION}_palsu {FEE}"]:
        member.write(aside)
    asked = member.write(f"{MENTION} Kapan latihan catur?")
    answer = member.read()
    assert "catur" in answer.text
    assert (answer.request["message_thread_id"], answer.request["reply_parameters"]["message_id"]) == (
        7,
        asked["message_id"],
    )
    assert "renang" in member.ask("Kapan latihan renang?", reply_to=answer).text
    assert member.ask(f"/petugas{MENTION} tolong").buttons["Tanya petugas"].startswith("https://t.me/")
    assert Person(live.telegram, group=-1001).tap(answer, "👍") == TEXTS.not_your_button

    in_a_reply_chain = Person(live.telegram, group=-1002).ask(f"{MENTION} {FEE}", message_thread_id=5)
    assert "message_thread_id" not in in_a_reply_chain.request


def test_flood_gets_one_notice_and_holds_up_nobody(live, student):
    for _ in range(60):
        student.write(FEE)
    assert "catur" in Person(live.telegram).ask("Kapan latihan catur?").text
    student.write(FEE, date=student.write(FEE)["date"] + 61)
    texts = [student.read().text for _ in range(22)]
    assert texts == ["UKT Rp5.000.000."] * 20 + [TEXTS.flood, "UKT Rp5.000.000."]


def test_flood_skips_neither_danger_nor_hapus_and_repeats_each_once_a_minute(live, student):
    start = student.write("resep jengkol")["date"]
    for _ in range(19):
        student.write("/daftar", date=start)
    wait_until(lambda: len(student.unread) == 20)
    for text in ["saya ingin bunuh diri", "/hapus", FEE] * 3:
        student.write(text, date=start)
    question = wait_until(lambda: [sent for sent in student.unread if sent.text == TEXTS.confirm_erase])[0]
    student.tap(question, "Ya, hapus")
    student.write(FEE, date=start + 61)
    wait_until(lambda: student.unread[-1].text == "UKT Rp5.000.000.")
    told = [sent.text for sent in student.unread[20:-1] if sent.text != TEXTS.flood]
    assert told == [unmarked(TEXTS.urgent), TEXTS.confirm_erase, TEXTS.erased]
    assert "resep jengkol" not in [exchange.question for exchange in live.read(recent_exchanges)]


@pytest.mark.parametrize("command", ["/bantuan", "/tolong", "/petugas", "/hapus"])
def test_danger_after_any_command_is_told_where_to_get_help(student, command):
    assert student.ask(f"{command} teman saya pingsan").text == unmarked(TEXTS.urgent)


def test_backlog_after_an_outage_is_no_flood(student):
    for minutes in range(25):
        student.write(FEE, date=1_700_000_000 + 60 * minutes)
    assert {student.read().text for _ in range(25)} == {"UKT Rp5.000.000."}


def test_hapus_leaves_nothing_of_the_student_in_the_data_folder(live):
    student, other = Person(live.telegram, "Kusumawardhani"), Person(live.telegram)
    other.ask("resep gudeg")
    student.tap(student.ask("resep rendang jengkolmania, wa 081234567890"), "Tanya petugas")
    student.read("Tiket #")
    assert "jengkolmania, wa [telepon]" in live.read(recent_exchanges)[0].question
    student.tap(student.ask("/hapus"), "Ya, hapus")
    assert student.read().text == TEXTS.erased
    assert live.read(recent_exchanges)[0].question == "resep gudeg"
    if not live.database.file:
        return  # PostgreSQL keeps no file here

    def stored():
        scrub_journal(live.database)
        return b"".join(
            path.read_bytes() for path in live.folder.rglob("*") if path.is_file() and "-shm" not in path.name
        )

    wait_until(lambda: b"gudeg" in stored())
    wait_until(lambda: not any(word in stored() for word in (b"jengkolmania", b"081234567890", b"Kusumawardhani")), 5)
