import json
import os
import socket

import pytest

from bot.answering.reply import Reason
from bot.quality.explaining.sentences import REASONS
from bot.sample import ENTRIES_FILE
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.content.snapshot import take_snapshot


def replies(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def log(database):
    with database.read() as transaction:
        return recent_exchanges(transaction)[::-1]


def assert_one_line_error(result, cause):
    assert result.exit_code == 1
    assert len(result.output.splitlines()) == 1
    assert cause in result.stderr


def test_import_then_ask_and_search_need_no_training_step(loket, database):
    assert loket("import", ENTRIES_FILE).exit_code == 0
    assert loket("articles", "add", "--sample").exit_code == 0

    lines = b"kak biaya pendaftarannya brp ya?\napa gejala covid?\r\nresep rendang\n\n\xff\x00\n"
    fee, covid, rendang, empty, garbage = replies(loket("ask", "--json", input=lines))
    assert (fee["outcome"], fee["id"], fee["category"]) == ("answer", "biaya-pendaftaran", "Biaya")
    assert (covid["outcome"], covid["articles"]) == ("article", ["contoh-covid-gejala"])
    assert [reply["outcome"] for reply in (rendang, empty, garbage)] == ["unknown"] * 3
    assert "tidak tahu" in rendang["text"]
    assert log(database) == []

    (found,) = replies(loket("search", "gejala corona", "--json", "--top", 3))
    assert len({hit["id"] for hit in found["hits"]}) == 3
    assert found["hits"][0]["id"] == "contoh-covid-gejala"
    assert 0.5 < found["hits"][0]["score"] <= 1


def test_empty_base_says_so_and_does_not_know(loket):
    result = loket("ask", "berapa ukt?", "--json")
    assert [(reply["outcome"], reply["id"]) for reply in replies(result)] == [("unknown", None)]
    assert "loket import" in result.stderr
    assert replies(loket("search", "covid", "--json"))[0]["hits"] == []


def test_every_reason_has_its_explanation(loket, live_base):
    assert set(REASONS) == set(Reason)
    assert "did not help" in loket("ask", "bukan itu", "--explain").stdout


def test_explain_shows_the_evidence(loket, live_base):
    output = loket("ask", "brp biaya dftr?", "--explain").stdout
    assert "Normalised: berapa biaya daftar" in output
    assert "Biaya" in output.partition("Categories: ")[2].splitlines()[0]
    assert "“dftr” was read as “daftar”" in output
    assert "biaya-pendaftaran: " in output
    assert "Decision: answer, because" in output


def test_chat_is_one_logged_conversation(loket, live_base):
    assert "Sama-sama" in loket("chat", input="berapa biaya pendaftaran?\nmakasih\n").stdout
    first, second = log(live_base.database)
    assert (first.channel, first.entry, second.outcome) == ("terminal", "biaya-pendaftaran", "smalltalk")
    assert first.student == second.student


def test_texts_can_be_edited_and_restored(loket):
    loket("texts", "urgent", "Hubungi satpam kampus.")
    assert loket("ask", "saya ingin bunuh diri").stdout == "Hubungi satpam kampus.\n"
    assert "119" in loket("texts", "urgent", "").stdout
    assert_one_line_error(loket("texts", "urgen"), "no text called urgen")


def test_synonyms_can_be_added_listed_and_removed(loket):
    loket("synonyms", "add", "UKT", "uang kuliah")
    assert loket("synonyms", "list").stdout == "UKT = uang kuliah\n"
    assert loket("synonyms", "remove", "ukt").exit_code == 0
    assert_one_line_error(loket("synonyms", "remove", "ukt"), "No synonym group")


@pytest.mark.parametrize("command", [["import", ENTRIES_FILE], ["articles", "add", "--sample"]])
def test_missing_file_gets_one_line_and_nothing_is_written(loket, database, command):
    assert_one_line_error(loket(*command, "missing.jsonl"), "missing.jsonl")
    assert take_snapshot(database).revision == 0


@pytest.mark.parametrize("command", ["import", "import --template", "articles add", "eval", "tune", "backup"])
def test_path_that_the_system_refuses_gets_one_line(loket, database, command):
    assert_one_line_error(loket(*command.split(), "x" * 300 + ".csv"), "too long")


@pytest.mark.parametrize("command", ["office --campus", "texts greeting", "synonyms add kafe", "users disable"])
def test_text_from_a_terminal_in_another_encoding_is_refused(loket, database, command):
    assert_one_line_error(loket(*command.split(), os.fsdecode("café".encode("cp1252"))), "not UTF-8")
    assert take_snapshot(database).revision == 0


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_port_in_use_gets_one_line(loket, data_folder, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_one_line_error(loket(command, "--port", taken.getsockname()[1]), "already in use")
    assert not data_folder.exists()


def test_bad_settings_get_one_line(loket, tmp_path):
    (tmp_path / "file").touch()
    assert_one_line_error(loket("ask", "x", LOKET_METHOD="best"), "LOKET_METHOD is not valid")
    assert_one_line_error(loket("ask", "x", LOKET_DATA="~no-such-user/loket"), "LOKET_DATA is not valid. Its ~")
    assert_one_line_error(loket("ask", "x", LOKET_GENERATIVE_PROMPT="{text}?"), "must hold {question}")
    assert_one_line_error(loket("ask", "x", LOKET_DATABASE_URL="nonsense"), "LOKET_DATABASE_URL")
    assert_one_line_error(loket("ask", "x", LOKET_DATA=str(tmp_path / "file")), "data folder")
    assert_one_line_error(loket("articles", "add", "--sample", LOKET_ENCODER=str(tmp_path)), str(tmp_path))
