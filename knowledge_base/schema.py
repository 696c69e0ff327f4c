"""Every table, wherever it is defined. The migrations are tested against these, and backups copy them."""

from importlib import import_module

from knowledge_base.tables import metadata

__all__ = ["metadata"]

# Each adds its tables to the metadata.
for module in ("delivery.tables", "feedback", "grades", "passwords", "tickets.tables", "uploads"):
    import_module(f"knowledge_base.{module}")
