"""Transactions on SQLite or PostgreSQL, and the schema's migrations."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from spangraph.errors import InputError
from spangraph.extras import require
from spangraph_server.settings import Settings

SQLITE_FILE = "spangraph.db"
SCRIPTS = Path(__file__).with_name("migrations")
MIGRATION_LOCK = 0x5BA9  # any number, as long as every replica asks PostgreSQL for the same one


class Database:
    def __init__(self, settings: Settings) -> None:
        self.shared = settings.database_url is not None  # whether other processes write to it
        self.writes = 0  # rises with each of this process's transactions
        self._reader: Engine
        self._turn: AbstractContextManager[Any]
        if settings.database_url:
            require("psycopg", "distributed", "PostgreSQL")
            self._engine = create_engine(
                _postgres_url(settings.database_url.get_secret_value()),
                pool_size=10,
                pool_pre_ping=True,
                hide_parameters=True,
                connect_args={"connect_timeout": 5, "tcp_user_timeout": 15_000},
            )
            self._reader = self._engine.execution_options(isolation_level="AUTOCOMMIT")
            self._turn = nullcontext()
        else:
            url = URL.create("sqlite", database=str(settings.data_dir.resolve() / SQLITE_FILE))
            self._engine = self._reader = create_engine(url, pool_size=8, max_overflow=-1, hide_parameters=True)
            event.listen(self._engine, "connect", _set_up_sqlite)
            self._turn = threading.Lock()  # SQLite's own way to wait for a writer is to sleep and try again

    def read(self) -> Connection:
        """A connection for a `with` block. Each statement sees what was committed before it."""
        return self._reader.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is durable when its block ends. Do not open one inside another."""
        with self._turn, self._engine.begin() as sql:
            if not self.shared:
                sql.exec_driver_sql("BEGIN IMMEDIATE")
            yield sql
        self.writes += 1

    def purge(self) -> None:
        """Leave no trace of deleted rows in SQLite's log. PostgreSQL has its own vacuum."""
        if not self.shared:
            with suppress(OperationalError), self._turn, self.read() as sql:  # a full disk must not fail a delete
                sql.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def insert(self, table: Table) -> postgresql.Insert | sqlite.Insert:
        """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return postgresql.insert(table) if self.shared else sqlite.insert(table)

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """For reading several tables as of one moment, without holding up writers."""
        with self._engine.connect() as sql:
            sql.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ" if self.shared else "BEGIN")
            yield sql

    def is_up_to_date(self) -> bool:
        with self.read() as sql:
            current = MigrationContext.configure(sql).get_current_revision()
        return current == ScriptDirectory(SCRIPTS).get_current_head()

    def migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
        try:
            with self.write() as sql:
                if self.shared:
                    sql.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
                config.attributes["connection"] = sql
                command.upgrade(config, "head")
        except CommandError as error:
            raise InputError(f"A newer spangraph wrote this database ({error}). Upgrade spangraph.") from None
        except DBAPIError as error:
            remedy = "Check SPANGRAPH_DATABASE_URL" if self.shared else "Check the disk, or restore a backup"
            cause = str(error.orig).partition("\n")[0]
            raise InputError(f"Cannot open the database: {cause}. {remedy}.") from None

    def close(self) -> None:
        self._engine.dispose()


def _postgres_url(text: str) -> URL:
    try:
        url = make_url(text)
    except ArgumentError, ValueError:
        url = URL.create("unknown")
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError("SPANGRAPH_DATABASE_URL must read postgresql://USER:PASSWORD@HOST/NAME. Unset it for SQLite.")
    return url.set(drivername="postgresql+psycopg")


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `write` begins transactions itself
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
