"""Alembic's entry point: migrates inside the transaction that `migrate` was given."""

from alembic import context

from knowledge_base.storage.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
