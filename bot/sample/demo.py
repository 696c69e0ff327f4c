"""The demo's base: the sample, in a temporary folder that never mixes with a real base."""

from pathlib import Path

from bot import sample
from bot.office.hours import office_day
from bot.settings import Settings
from knowledge_base.accounts.accounts import AccountRole, TokenKind, add_account, issue_token
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES, PREFERENCES, SYNONYMS
from knowledge_base.formats.articles.reading import read_articles
from knowledge_base.formats.entries.reading import read_entries
from knowledge_base.importing.entries import apply_import, plan_import
from knowledge_base.records import Preference, SynonymGroup
from knowledge_base.storage.database import Database


def demo_settings(settings: Settings, folder: Path) -> Settings:
    """Keeps the demo apart from any real base.

    The chat services are off too: with a real token, the demo would take messages and quote invented fees.
    """
    apart = {"data": folder, "database_url": None, "backups": None, "telegram": False, "telegram_token": None}
    return settings.model_copy(update=apart | {"whatsapp": False})


def demo_login(database: Database) -> str:
    """Makes an admin's one-time link, and gives its path. The account has no password, so there is none to guess."""
    with database.write() as transaction:
        account = add_account(transaction, "demo", "Admin Demo", AccountRole.ADMIN)
        return f"/admin/masuk/{issue_token(transaction, account, TokenKind.LOGIN)}"


def load_sample(database: Database) -> None:
    """Stores the sample's entries, articles and synonyms."""
    with database.read() as transaction:
        plan = plan_import(transaction, read_entries([sample.ENTRIES_FILE]), today=office_day({}))
    apply_import(database, plan, author="demo")
    with editing(database, author="demo", summary="Data contoh") as edit:
        edit.put(ARTICLES, read_articles([sample.ARTICLES_FILE, sample.REGULATION_FILE]).articles)
        edit.put(SYNONYMS, [SynonymGroup(terms[0].casefold(), terms) for terms in sample.SYNONYM_GROUPS])
        edit.put(PREFERENCES, [Preference("campus", sample.CAMPUS)])
