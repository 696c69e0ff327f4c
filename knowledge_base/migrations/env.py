"""Alembic's entry point: migrates inside the transaction that `upgrade` opened."""

from importlib import import_module

from alembic import context

from knowledge_base.tables import metadata

# Each adds its tables to the metadata.
for module in ("delivery.tables", "feedback", "grades", "passwords", "tickets.tables", "uploads"):
    import_module(f"knowledge_base.{module}")

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
