"""Every table, wherever it is defined. The migrations are tested against these, and backups copy them."""

from importlib import import_module

from knowledge_base.storage.tables import metadata

__all__ = ["metadata"]

# Each adds its tables to the metadata.
for module in (
    "delivery.tables",
    "chats.feedback",
    "chats.grades",
    "chats.originals",
    "accounts.passwords",
    "accounts.submissions",
    "tickets.tables",
    "importing.uploads",
):
    import_module(f"knowledge_base.{module}")
