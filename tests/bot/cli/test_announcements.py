import json
from dataclasses import replace

import pytest

from bot.office.announcements import MOST_IN_FORCE, post
from knowledge_base.errors import ChangeRefused
from tests.support.announcements import announce

LIFT = "Lift gedung rektorat sedang rusak."


@pytest.fixture(autouse=True)
def _shared_models(live_base, monkeypatch):
    monkeypatch.setattr("bot.answering.live_base.LiveBase.open", lambda *_: live_base)


def test_announcement_is_posted_edited_listed_and_ended(loket):
    def asked():
        return json.loads(loket("ask", "--json", "liftnya macet ya").stdout)

    assert "Nothing was changed" in loket("announcements", "post", LIFT, "--until", "2h", "--dry-run").output
    assert asked()["announcements"] == []
    assert "Announcement 1 is in force" in loket("announcements", "post", LIFT, "--until", "2h").output
    assert (asked()["outcome"], LIFT in asked()["text"]) == ("answer", True)
    assert "related to an announcement" in loket("ask", "--explain", "liftnya macet ya").output
    assert LIFT in loket("chat", input="").output
    loket("announcements", "edit", 1, "--text", "Lift masih rusak.", "--no-greeting")
    assert "Lift masih rusak." in loket("announcements", "list").output
    assert "Lift" not in loket("chat", input="").output
    assert loket("announcements", "end", 1).exit_code == 0
    assert asked()["announcements"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["post", LIFT, "--until", "soon"], "Cannot read the end time"),
        (["post", " ", "--until", "1h"], "has no words"),
        (["post", LIFT, "--until", "1h", "--entry", "tiada"], 'the id "tiada"'),
        (["edit", 7, "--until", "1h"], "No announcement 7 is in force"),
        (["end", 10**30], "is in force"),
    ],
)
def test_mistake_gets_one_line(loket, arguments, message):
    result = loket("announcements", *arguments)
    assert (result.exit_code, message in result.output) == (1, True)


def test_only_so_many_are_in_force(live_base, database):
    another = replace(announce(live_base, LIFT), id=0)
    with database.write() as transaction:
        for _ in range(MOST_IN_FORCE - 1):
            post(transaction, another)
        with pytest.raises(ChangeRefused, match="End one first"):
            post(transaction, another)
