"""Alembic's entry point: migrates inside the transaction that `upgrade` opened."""

from alembic import context

from knowledge_base.storage.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
