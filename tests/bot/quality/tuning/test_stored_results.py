from contextlib import closing

from bot.answering.recipes import Part
from bot.quality.tuning.leaderboards import read_leaderboard
from knowledge_base.storage.database import Database
from tests.support.released import released_database


def test_figures_that_the_first_release_stored_keep_their_meaning(data_folder):
    with released_database(data_folder) as url, closing(Database.open(url)) as database, database.read() as transaction:
        figures = read_leaderboard(transaction, Part.ENTRIES).proposal.comparison.current
    assert (figures.answer_accuracy_of_answerable, figures.precision, figures.coverage) == (70, 90, 50)
