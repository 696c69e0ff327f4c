import json
import os
import socket
import subprocess
from contextlib import suppress
from importlib.util import find_spec

import httpx
import pytest

from bot.sample.demo import load_sample
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.records import Entry
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.skipif(not find_spec("rasa_sdk"), reason="needs the rasa extra")

CANTEEN = Entry(id="kantin", phrasings=("Di mana kantin?",), answer="Di **gedung C**.", follow_ups=("menu",))
MENU = Entry(id="menu", phrasings=("Apa menu makan siang?",), answer="Soto.")


@pytest.fixture
def server(database, data_folder):
    with editing(database, author="test", summary="test") as edit:
        edit.put(ENTRIES, [CANTEEN, MENU])
    with Server(data_folder, "rasa-actions") as running:
        assert running.url, running.output
        yield running


def log(database):
    with database.read() as transaction:
        return recent_exchanges(transaction)[::-1]


def test_action_answers_over_http_with_buttons_slots_and_a_log(server, database):
    def call(action="action_ask_loket", **message):
        tracker = {"sender_id": "ani", "latest_message": message}
        return httpx.post(f"{server.url}/webhook", json={"next_action": action, "tracker": tracker})

    def slots(body):
        return {event["name"]: event["value"] for event in body["events"]}

    assert server.url.startswith("http://127.0.0.1:")
    answer = call(text="Di mana kantin?").json()
    (response,) = answer["responses"]
    assert response["text"] == "Di gedung C."
    assert response["buttons"] == [{"title": "Apa menu makan siang?", "payload": '/loket{"entry":"menu"}'}]
    assert (slots(answer)["loket_outcome"], slots(answer)["loket_entry"]) == ("answer", "kantin")
    assert 0.5 < slots(answer)["loket_confidence"] <= 1

    tap = call(intent={"name": "loket"}, entities=[{"entity": "entry", "value": "menu"}]).json()
    assert tap["responses"][0]["text"] == "Soto."
    assert slots(call(text=None).json())["loket_outcome"] == "unknown"
    assert [(one.channel, one.entry) for one in log(database)][:2] == [("rasa", "kantin"), ("rasa", "menu")]

    assert call("action_other").status_code == 404
    malformed = call(text=["rahasia"])
    assert malformed.status_code == 400
    assert "rahasia" not in malformed.text
    assert httpx.get(f"{server.url}/actions").json() == [{"name": "action_ask_loket"}]


@pytest.mark.skipif("RASA_EXECUTABLE" not in os.environ, reason="needs real Rasa 3.6: see docs/channels.md")
def test_shipped_assistant_falls_back_on_loket_in_real_rasa(database, server, loket, tmp_path):
    load_sample(database)
    project, rasa = tmp_path / "assistant", os.environ["RASA_EXECUTABLE"]
    assert loket("rasa-actions", "--assistant", project).exit_code == 0
    endpoints = project / "endpoints.yml"
    endpoints.write_text(endpoints.read_text().replace("http://127.0.0.1:5055", server.url))
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "RASA_TELEMETRY_ENABLED": "false"}
    subprocess.run([rasa, "train"], cwd=project, env=environment, check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def say(message):
        with suppress(httpx.ConnectError):
            url = f"http://127.0.0.1:{port}/webhooks/rest/webhook"
            return httpx.post(url, json={"sender": "ani", "message": message}, timeout=120).json()

    command = [rasa, "run", "--interface", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, cwd=project, env=environment) as process:
        try:
            assert "bot layanan kampus" in wait_until(lambda: say("kamu siapa"), seconds=300)[0]["text"]
            assert log(database) == []
            (answer,) = say("Di mana kantin?")
            assert answer["text"] == "Di gedung C."
            assert say(answer["buttons"][0]["payload"])[0]["text"] == "Soto."
            assert "Rp" in json.dumps(say("kak biaya pendaftarannya brp ya?"))
            say("resep rendang")
            assert [one.outcome for one in log(database)] == ["answer", "answer", "answer", "unknown"]
        finally:
            process.kill()
