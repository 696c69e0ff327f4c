import json
import signal

import httpx
import pytest

from bot.sample.demo import load_sample
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.records import Entry, Status
from knowledge_base.storage.database import Database
from tests.support.server import Server, wait_until


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    database = Database.open_file(folder / "loket.db")
    load_sample(database)
    with Server(folder) as server, httpx.Client(base_url=server.url, timeout=30) as client:
        yield client, database
    database.close()


def ask(client, **body):
    return client.post("/api/ask", json=body).raise_for_status().json()


def put(database, entry):
    with editing(database, author="test", summary="test") as edit:
        edit.put(ENTRIES, [entry])


def test_exchange_is_logged_with_outcome_evidence_and_latency(site):
    client, database = site
    assert ask(client, text="NIM 10119001, biaya pendaftarannya brp ya?")["id"] == "biaya-pendaftaran"
    with database.read() as transaction:
        exchange = recent_exchanges(transaction)[0]
    assert (exchange.channel, exchange.outcome) == ("web", "answer")
    assert exchange.evidence["candidates"][0]["id"] == "biaya-pendaftaran"
    assert exchange.ms > 0
    assert "10119001" not in repr(exchange)


@pytest.mark.parametrize("text", ["", "🙏🙂", "biaya " * 683, "\ud83d"], ids=["empty", "emoji", "long", "surrogate"])
def test_message_with_no_question_gets_one_line(site, text):
    reply = site[0].post("/api/ask", content=json.dumps({"text": text}), headers={"content-type": "application/json"})
    assert reply.json()["outcome"] == "unknown"
    assert "tulis pertanyaan" in reply.json()["text"]
    assert "\n" not in reply.json()["text"]


@pytest.mark.parametrize("body", ["{", "[]", "{}", '{"text": 5}', '{"text": "a", "choice": "b"}'])
def test_bad_request_says_what_to_send(site, body):
    response = site[0].post("/api/ask", content=body, headers={"content-type": "application/json"})
    assert (response.status_code, '{"text"' in response.json()["error"]) == (400, True)


def test_draft_cannot_be_chosen(site):
    client, database = site
    put(database, Entry(id="draf", phrasings=("Rahasia?",), answer="rahasia", status=Status.DRAFT))
    assert "rahasia" not in ask(client, choice="draf")["text"]
    assert ask(client, choice="ukt-s1")["outcome"] == "answer"


def test_edit_goes_live(site):
    client, database = site
    put(database, Entry(id="kolam", phrasings=("Di mana kolam renang?",), answer="Di belakang asrama."))
    assert wait_until(lambda: ask(client, text="Di mana kolam renang?")["id"] == "kolam")


def test_demo_answers_from_the_sample_and_leaves_a_real_base_alone(data_folder):
    with Server(data_folder, "demo") as server, httpx.Client(base_url=server.url, timeout=30) as client:
        assert client.get("/healthz").status_code == 200
        questions = ["kak biaya pendaftarannya brp ya?", "apa gejala covid?", "resep rendang"]
        assert [ask(client, text=text)["outcome"] for text in questions] == ["answer", "article", "unknown"]
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(30) == 0
        assert "Traceback" not in server.output
    assert not data_folder.exists()
