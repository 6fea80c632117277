"""Alembic's entry point. It runs inside the caller's transaction, so a migration happens wholly or not at all."""

from alembic import context

from spangraph_server.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
