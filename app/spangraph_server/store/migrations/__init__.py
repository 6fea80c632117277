"""Alembic's scripts. `Database.migrate` runs them."""

# Modules that add tables to `store.tables.metadata`, so that a test can compare them with the migrations.
TABLE_MODULES = [
    "spangraph_server.store.tables",
]
