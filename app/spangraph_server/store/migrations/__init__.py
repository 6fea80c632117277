"""Alembic's scripts. `Database.migrate` runs them."""

from importlib import import_module

from sqlalchemy import Table

from spangraph_server.store.tables import metadata

# Modules that add tables to `metadata`.
TABLE_MODULES = [
    "spangraph_server.store.tables",
    "spangraph_server.store.tracker_tables",
]


def all_tables() -> list[Table]:
    """Each after those that it refers to."""
    for module in TABLE_MODULES:
        import_module(module)
    return metadata.sorted_tables
