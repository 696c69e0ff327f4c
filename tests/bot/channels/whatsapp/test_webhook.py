"""What Meta may post, and what others may."""

import json
from datetime import timedelta

import httpx
import pytest

from bot.channels.whatsapp.routes import PATH
from bot.office.clock import now
from bot.office.texts import Texts
from bot.settings import load_settings
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.chats.retention import drop_spent_state
from knowledge_base.delivery.permission import forbid_chat_services
from knowledge_base.errors import LoketError
from knowledge_base.storage.tables import metadata
from tests.support.whatsapp import VERIFY_TOKEN, delivery, signature
from tests.support.whatsapp_people import Student

TEXTS = Texts()
CHESS, CHESS_ANSWER = {"body": "Kapan latihan catur?"}, "Klub catur berlatih tiap Sabtu."


@pytest.fixture
def client(meta):
    with httpx.Client(base_url=meta.proxied_to[0], trust_env=False) as opened:
        yield opened


def post(client, body, headers=None):
    return client.post(PATH, content=body, headers=signature(body) if headers is None else headers).status_code


def test_only_meta_can_verify_the_webhook_or_post_to_it(client, student, settled, database):
    query = {"hub.mode": "subscribe", "hub.verify_token": VERIFY_TOKEN, "hub.challenge": "<b>1158201444"}
    answer = client.get(PATH, params=query)
    assert (answer.text, answer.headers["content-type"]) == ("<b>1158201444", "text/plain; charset=utf-8")
    for wrong in ({"hub.mode": "unsubscribe"}, {"hub.verify_token": "é"}, {"hub.verify_token": ""}):
        assert client.get(PATH, params=query | wrong).status_code == 403

    body = delivery([student.value("text", CHESS)])
    forged = [{}, signature(body, "another"), signature(body + b" "), {"X-Hub-Signature-256": "é".encode()}]
    assert [post(client, body, headers) for headers in forged] == [403] * 4
    assert [post(client, bad) for bad in (b"[]", b"{", b"[" * 100_000, b" " * 5_000_000)] == [400, 400, 400, 413]
    with database.write() as transaction:
        forbid_chat_services(transaction)
    assert post(client, body) == 403  # so that Meta keeps it for the live server
    settled()
    assert student.unread == []


def test_batch_is_answered_in_the_order_of_writing_and_once_though_it_comes_again(client, meta, settled, database):
    students = [Student(meta), Student(meta, has_phone=False), Student(meta, has_id=False)]
    values = [one.value("text", {"body": "Kapan latihan debat?"}) for one in students]
    values += [one.value("text", CHESS, hours_ago=1) for one in students]
    assert post(client, body := delivery(values)) == 200
    with database.write() as transaction:
        drop_spent_state(transaction, now() + timedelta(hours=1))
    assert post(client, body) == 200
    settled()
    for one in students:
        assert [sent.text for sent in one.unread] == [CHESS_ANSWER, "Klub debat berlatih tiap Sabtu."]
    with database.write() as transaction:
        drop_spent_state(transaction, now() + timedelta(days=7))
    assert post(client, body) == 200
    settled()
    assert [len(one.unread) for one in students] == [2, 2, 2]


def test_student_is_known_by_the_contact_where_the_message_lacks_their_id(meta, student):
    value = student.value("text", CHESS)
    del value["messages"][0]["from_user_id"]
    meta.push(value)
    assert student.read().request["recipient"] == student.user_id


def test_what_is_no_question_gets_no_reply_and_spoils_no_batch(client, student, settled, read):
    question = student.value("text", CHESS)
    echo = {"message_echoes": student.value("text", CHESS)["messages"]}
    for body in (
        delivery([echo, question], field="smb_message_echoes"),
        delivery([question], field="history"),
        delivery([question], phone_id="999"),
        json.dumps({"entry": [7, {"changes": [{"field": "account_update", "value": {}}, None]}]}).encode(),
    ):
        assert post(client, body) == 200
    odd = [
        student.value("reaction", {"message_id": "wamid.x", "emoji": "👍"}),
        student.value("revoke", {"original_message_id": "wamid.x"}),
        student.value("system", {"type": "customer_identity_changed"}),
        {"messages": [7, {"id": "wamid.y"}, {**question["messages"][0], "id": "wamid.z", "group_id": "g"}]},
        {"statuses": [{"id": "wamid.q", "status": "failed"}, {}], "errors": [{"code": 131000}]},
    ]
    assert post(client, delivery([*odd, student.value("text", {"body": "Kapan latihan\0 catur?\ud83d"})])) == 200
    settled()
    assert ([sent.text for sent in student.unread], len(read(recent_exchanges))) == ([CHESS_ANSWER], 1)


def test_message_that_cannot_be_read_is_asked_for_in_words(student):
    for kind in ("location", "sticker", "unsupported", "hologram"):
        student.send(kind, {"id": "1"})
        assert student.read().text == TEXTS.no_words
    student.send_file("audio", "audio/ogg; codecs=opus", b"OggS", voice=True)
    assert student.read().text == TEXTS.voice
    student.send("interactive", {"type": "button_reply", "button_reply": {"id": "not ours", "title": "x"}})
    assert student.read().text == TEXTS.old_button


def test_field_of_an_unexpected_shape_loses_no_message(meta, student):
    value = student.value("text", CHESS)
    value["messages"][0] |= {"context": None, "from_user_id": None, "from": None, "image": {"id": "a/b"}}
    value["contacts"][0]["profile"] = {"name": None}
    meta.push(value)
    assert student.read().text == CHESS_ANSWER
    student.send("text", "no object")
    assert student.read().text == TEXTS.no_words


def test_edited_question_is_answered_again(student):
    first = student.write("Kapan latihan debat?")["messages"][0]["id"]
    student.read()
    student.send("edit", {"original_message_id": first, "message": {"type": "text", "text": CHESS}})
    assert student.read().text == CHESS_ANSWER


def test_days_old_question_is_logged_but_gets_no_reply_that_meta_would_refuse(meta, student, settled, read):
    tried = []
    meta.mishap = tried.append
    student.write(CHESS["body"], hours_ago=50)
    settled()
    assert (tried, len(read(recent_exchanges))) == ([], 1)
    assert student.ask("Kapan latihan debat?", hours_ago=23.5).text.startswith("Klub debat")


def test_no_number_or_id_of_a_student_is_left_in_the_database(student, settled, database):
    id = student.write(CHESS["body"])["messages"][0]["id"]
    student.tap(answer := student.read(), "Membantu")
    settled()
    with database.write() as transaction:
        drop_spent_state(transaction, now() + timedelta(minutes=1))
        stored = repr([transaction.execute(table.select()).all() for table in metadata.sorted_tables])
    assert not any(detail in stored for detail in (student.phone, student.user_id, student.name, id, answer.id))


@pytest.mark.parametrize(
    ("name", "value"), [("TOKEN", "dua kata"), ("PHONE_ID", "+62 811-1000"), ("API_VERSION", "27"), ("API_URL", "meta")]
)
def test_bad_setting_is_named_and_not_shown(monkeypatch, name, value):
    monkeypatch.setenv(f"LOKET_WHATSAPP_{name}", value)
    with pytest.raises(LoketError, match=f"LOKET_WHATSAPP_{name} is not valid") as refused:
        load_settings()
    assert value not in str(refused.value)
