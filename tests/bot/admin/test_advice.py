from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.answering.recipes import Part, live_recipes
from bot.quality.tuning.adoption import adopt
from bot.quality.tuning.leaderboards import BetterSettings, Leaderboard, save_leaderboard
from bot.quality.tuning.question_sets import QuestionSource
from bot.quality.tuning.scoring import Figures, HeldOutComparison
from nlu.matching.recipe import EntryRecipe
from tests.support.admin import client_for, words
from tests.support.forms import send

BETTER = EntryRecipe(depth=5)
FIGURES = Figures(score=60, error=2, answer_accuracy_of_answerable=80, precision=88, coverage=50, reach=90, ms=3)


@pytest.fixture
def admin(live_base):
    comparison = HeldOutComparison(120, FIGURES, replace(FIGURES, precision=96.5), 0.01, None)
    leaderboard = Leaderboard(Part.ENTRIES, datetime.now(UTC), QuestionSource.GRADES, (), 240, (), 70)
    with live_base.database.write() as transaction:
        save_leaderboard(
            transaction,
            replace(leaderboard, proposal=BetterSettings(BETTER, EntryRecipe(), comparison), needs_search=True),
        )
    return client_for(live_base, "admin")


def live(database):
    with database.read() as transaction:
        return live_recipes(transaction).entries


def test_an_admin_accepts_the_monitors_proposal_and_can_undo_it(admin, live_base):
    assert "menurun" not in words(client_for(live_base, "editor").get("/admin/"))
    home = admin.get("/admin/")
    assert "dari 88,0% menjadi 96,5%" in words(home)
    accepted = send(admin, home, "Pakai setelan ini")
    assert (live(live_base.database), "loket tune" in words(accepted)) == (BETTER, True)
    send(admin, accepted, "Urungkan")
    assert live(live_base.database) == EntryRecipe()


def test_dismissed_advice_goes_and_cannot_be_accepted_from_an_old_page(admin, database):
    home = admin.get("/admin/")
    assert "menurun" not in words(send(admin, home, "Abaikan"))
    assert (send(admin, home, "Pakai setelan ini").status_code, live(database)) == (409, EntryRecipe())


def test_an_admin_is_told_when_tuned_settings_are_out_of_use(live_base):
    def home(role):
        return words(client_for(live_base, role).get("/admin/"))

    assert "tidak dipakai" not in home("admin")
    adopt(live_base.database, BETTER, instead_of=EntryRecipe(), tuned_with=(1.0,), author="test")
    assert "pencocokan pertanyaan yang sudah disesuaikan sedang tidak dipakai" in home("admin")
    assert "tidak dipakai" not in home("editor")
