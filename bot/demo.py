"""The demo's base: the sample, in a temporary folder that never mixes with a real base."""

from pathlib import Path

from bot import sample
from bot.settings import Settings
from knowledge_base.database import Database
from knowledge_base.editing import editing
from knowledge_base.formats.articles_jsonl import read_articles
from knowledge_base.formats.entries_csv import read_entries
from knowledge_base.records import Preference, SynonymGroup
from knowledge_base.shelves import ARTICLES, ENTRIES, PREFERENCES, SYNONYMS


def demo_settings(settings: Settings, folder: Path) -> Settings:
    """A real bot's token is dropped too: the demo would take its students' messages and quote invented fees."""
    return settings.model_copy(update={"data": folder, "database_url": None, "telegram_token": None})


def load_sample(database: Database) -> None:
    with editing(database, author="demo", summary="Data contoh") as edit:
        edit.put(ENTRIES, read_entries(sample.ENTRIES_FILE))
        edit.put(ARTICLES, read_articles(sample.ARTICLES_FILE))
        edit.put(SYNONYMS, [SynonymGroup(terms[0].casefold(), terms) for terms in sample.SYNONYM_GROUPS])
        edit.put(PREFERENCES, [Preference("campus", sample.CAMPUS)])
