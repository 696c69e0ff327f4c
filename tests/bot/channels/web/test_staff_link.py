from bot.channels.telegram.status import ConnectionState, report
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from tests.support.admin import client_for

LINK = "https://t.me/kampus_bot?start=petugas"
REQUESTS = ("mau bicara dengan petugas", "/petugas")


def ask(client, text):
    return client.post("/api/ask", json={"text": text}).json()


def test_a_caller_without_a_key_is_linked_to_the_bot_wherever_a_person_is_needed(live_base):
    with live_base.database.write() as transaction:
        report(transaction, ConnectionState.WORKING, "", "kampus_bot")
    client = client_for(live_base)
    for text in (*REQUESTS, "resep rendang", "teman saya pingsan"):
        reply = ask(client, text)
        assert (reply["outcome"], reply["choices"], reply["bubbles"][0]["spans"][-1]["url"]) == ("unknown", [], LINK)
        assert LINK in reply["text"]
    with live_base.database.read() as transaction:
        assert [one.question for one in recent_exchanges(transaction)] == ["", "resep rendang"]
    assert [LINK in ask(client, text)["text"] for text in ("Berapa biaya wisuda?", "🙏")] == [False, False]


def test_with_no_bot_a_caller_without_a_key_gets_the_offices_own_text(live_base):
    with editing(live_base.database, author="uji", summary="Hapus kontak") as edit:
        contacts = [id for id, entry in live_base.cascade.wording.entries.items() if "Hubungi kami" in entry.answer]
        edit.remove(ENTRIES, contacts)
    live_base.refresh()
    assert [ask(client_for(live_base), text)["text"] for text in REQUESTS] == [
        live_base.cascade.wording.texts.unknown
    ] * 2
