"""What a student can count on, whichever channel they write in. Each channel is driven as its users reach it."""

import json
import re
import uuid
from dataclasses import dataclass
from importlib.util import find_spec

import pytest
from starlette.testclient import TestClient

from bot.channels.terminal import TerminalChat
from bot.channels.web.keys import new_key
from bot.office import announcements, pause
from bot.office.texts import Texts
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.chats.feedback import feedback_on
from knowledge_base.markup import unmarked
from tests.support.admin import client_for
from tests.support.announcements import announce
from tests.support.importing import Base
from tests.support.server import wait_until
from tests.support.telegram import TOKEN
from tests.support.telegram_people import Person
from tests.support.telegram_soak import drained
from tests.support.whatsapp_people import Student

TEXTS = Texts()
HELP = unmarked(TEXTS.urgent)
FEE, ACCREDITATION = "Berapa UKT per semester?", "Apa akreditasi prodinya?"


@dataclass
class Seen:
    """All that one turn showed. Each button's label leads to a function that taps it."""

    text: str
    buttons: dict

    def tap(self, label):
        return next(tap for text, tap in self.buttons.items() if label in text)()


def on_telegram(request, live_base):
    telegram, running = request.getfixturevalue("telegram"), request.getfixturevalue("channel")(telegram_token=TOKEN)
    running.__enter__()
    request.addfinalizer(lambda: running.__exit__(None, None, None))
    student = Person(telegram)

    def seen():
        sent = [student.read()]
        wait_until(lambda: drained(live_base.database))
        sent += [student.read() for _ in student.unread]
        buttons = {
            label: lambda one=one, label=label: (student.tap(one, label), seen())[1]
            for one in sent
            for label in one.buttons
        }
        return Seen("\n\n".join(one.text for one in sent), buttons)

    return lambda text: (student.write(text), seen())[1]


def on_whatsapp(request, live_base):
    student = Student(request.getfixturevalue("meta"))

    def seen():
        sent = student.read()
        wait_until(lambda: drained(live_base.database, "whatsapp"))
        assert student.unread == [], "an answer is one message"
        buttons = {label: lambda label=label: (student.tap(sent, label), seen())[1] for label in sent.buttons}
        return Seen(re.sub(r"\*(.+?)\*", r"\1", sent.text), buttons)

    return lambda text: (student.write(text), seen())[1]


def on_the_web(request, live_base):
    return _posting(live_base, key=new_key())


def through_the_api(request, live_base):
    return _posting(live_base, conversation=uuid.uuid4().hex)


def _posting(live_base, **student):
    client = client_for(live_base)

    def post(**fields):
        reply = client.post("/api/ask", json=fields | student).raise_for_status().json()
        buttons = [button for bubble in reply["bubbles"] for button in (*bubble["buttons"], *bubble["actions"])]
        return Seen(reply["text"], {one["label"]: lambda one=one: post(choice=one["id"]) for one in buttons})

    return lambda text: post(text=text)


def through_rasa(request, live_base):
    if not find_spec("rasa_sdk"):
        pytest.skip("needs the rasa extra")
    from bot.channels.rasa.server import create_app

    client = TestClient(create_app(live_base))

    def post(**message):
        call = {"next_action": "action_ask_loket", "tracker": {"sender_id": "ani", "latest_message": message}}
        responses = client.post("/webhook", json=call).raise_for_status().json()["responses"]
        buttons = {one["title"]: lambda one=one: tap(one) for response in responses for one in response["buttons"]}
        return Seen("\n\n".join(response["text"] for response in responses), buttons)

    def tap(button):
        value = json.loads(button["payload"].removeprefix("/loket"))["entry"]
        return post(intent={"name": "loket"}, entities=[{"entity": "entry", "value": value}])

    return lambda text: post(text=text)


def in_the_terminal(request, live_base):
    chat = TerminalChat(live_base)

    def say(text):
        printed = chat.say(text)
        numbered = [line.split(". ", 1) for line in printed.splitlines() if line.partition(". ")[0].isdecimal()]
        return Seen(printed, {label: lambda number=number: say(number) for number, label in numbered})

    return say


@pytest.fixture(params=[on_telegram, on_whatsapp, on_the_web, through_the_api, through_rasa, in_the_terminal])
def say(request, small_base):
    return request.param(request, small_base)


def logged(database):
    with database.read() as transaction:
        exchanges = recent_exchanges(transaction)[::-1]
        return exchanges, feedback_on(transaction, [exchange.id for exchange in exchanges])


def test_question_is_answered_and_logged_without_the_students_details(say, database):
    answer = say(f"Nama saya Budi Santoso, NIM 2110511099. {FEE}")
    assert answer.text.startswith("UKT Rp5.000.000.")
    assert answer.tap("brosur").text.startswith("Ini brosurnya.")
    exchanges, _ = logged(database)
    assert [(one.outcome, one.entry) for one in exchanges] == [("answer", "ukt"), ("answer", "brosur")]
    assert not any(detail in repr(exchanges) for detail in ("Budi", "2110511099"))


def test_follow_up_leans_on_the_last_question(say, database):
    say("Kapan latihan catur?"), say("makasih")
    assert say("kalau renang?").text == "Klub renang berlatih tiap Sabtu."
    assert say("latihannya tiap sabtu?").text == "Klub renang berlatih tiap Sabtu."
    assert logged(database)[0][-1].evidence["move"] != "new"


def test_choice_is_recorded_whether_tapped_or_typed(say, database):
    assert say(ACCREDITATION).tap("Farmasi").text == "Farmasi sudah Unggul."
    say(ACCREDITATION)
    first = say("1").text.split()[0].lower()
    exchanges, feedback = logged(database)
    assert [feedback[one.id].chosen for one in exchanges if one.choices] == ["farmasi", first]


def test_choice_is_logged_under_the_label_that_the_student_saw(say, small_base, database):
    def retitle(title):
        Base(database).edit("farmasi", given_title=title)
        small_base.refresh()

    retitle("Mutu Farmasi")
    offered = say(ACCREDITATION)
    retitle("Peringkat Farmasi")
    offered.tap("Mutu Farmasi")
    assert logged(database)[0][-1].question == "Mutu Farmasi"


def test_menu_leads_to_an_answer(say):
    assert (
        say("/bantuan").tap("Daftar topik").tap("Lainnya").tap("Berikutnya").tap("debat").text.startswith("Klub debat")
    )


def test_pause_holds_every_answer_and_no_notice_of_help(say, database):
    choices = say(ACCREDITATION)
    with database.write() as transaction:
        pause.pause(transaction, "Sedang diralat.", by="test")
    held = [choices.tap("Farmasi"), say(FEE), say("/menu")]
    assert [one.text.splitlines()[0] for one in held] == ["Sedang diralat."] * 3
    assert say("saya ingin bunuh diri").text.startswith(f"{HELP}\n\nSedang diralat.")
    assert say("tolong").text.startswith(HELP)
    assert [one.outcome for one in logged(database)[0]] == ["choices", *["paused"] * 3]


def test_announcement_greets_and_goes_ahead_of_related_replies_until_it_is_ended(say, small_base, database):
    portal, fee = "Portal sedang gangguan.", "UKT semester ini naik menjadi Rp6.000.000."
    outage = announce(small_base, portal)
    announce(small_base, fee, greets=False, entries=("ukt",))
    for greeting in (say("/start"), say("halo")):
        assert (portal in greeting.text, fee in greeting.text) == (True, False)
    assert re.match(rf"Pengumuman \(ditulis .+\)\n{portal}", say("portalnya kok error ya kak").text)
    for seen in (say(FEE), say("/menu").tap("Biaya").tap("UKT")):
        assert re.search(rf"{fee}\n\n{TEXTS.usual_answer}\nUKT Rp5.000.000.", seen.text)
    assert say("Kapan latihan catur?").text == "Klub catur berlatih tiap Sabtu."
    with database.write() as transaction:
        announcements.end(transaction, outage.id)
    assert portal not in say("portalnya kok error ya kak").text
    outcomes = [(one.outcome, one.evidence.get("announcements")) for one in logged(database)[0]]
    assert outcomes[:5] == [("smalltalk", [1]), ("announced", [1]), ("answer", [2]), ("answer", [2]), ("answer", None)]


def test_emergency_among_questions_gets_help_and_answers_but_no_menu(say):
    seen = say(f"Teman saya pingsan, gimana? {ACCREDITATION} Kapan latihan catur?")
    assert seen.text.startswith(f"{HELP}\n\nKlub catur berlatih tiap Sabtu.")
    assert not any("Akreditasi" in text for text in (seen.text, *seen.buttons))
    assert say("resep rendang").text == TEXTS.unknown


@pytest.mark.parametrize("say", [on_telegram, on_whatsapp, on_the_web], indirect=True)
def test_someone_in_danger_is_told_of_help_though_answering_fails(say, monkeypatch):
    monkeypatch.setattr("bot.conversation.turn.respond", lambda *_: 1 / 0)
    assert say("teman saya pingsan").text.startswith(HELP)


def test_hapus_erases_only_once_it_is_confirmed(say, database):
    say(FEE)
    question = say("/hapus")
    assert len(logged(database)[0]) == 1
    assert question.tap("Ya, hapus").text == TEXTS.erased
    assert logged(database)[0] == []


@pytest.mark.parametrize("say", [on_telegram, on_whatsapp, on_the_web], indirect=True)
def test_vote_is_recorded(say, database):
    assert say(FEE).tap("Tidak membantu").text == TEXTS.not_helped
    assert [one.helpful for one in logged(database)[1].values()] == [False]
