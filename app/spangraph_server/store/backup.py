"""A backup is an embedded data folder, whatever it was made from. So it also moves a library between the two modes."""

import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import compress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Integer, Table, func, insert, select
from sqlalchemy.exc import DBAPIError

from spangraph.errors import InputError
from spangraph_server.settings import Settings
from spangraph_server.store.blobs import Blobs, FolderBlobs, open_blobs, sync
from spangraph_server.store.database import SQLITE_FILE, Database
from spangraph_server.store.documents import FRESH_JOB
from spangraph_server.store.migrations import all_tables
from spangraph_server.store.records import pdf_key
from spangraph_server.store.storage import Storage
from spangraph_server.store.tables import changes, documents, memberships, state, trash
from spangraph_server.store.tracker_tables import points

Rows = dict[Table, list[dict[str, Any]]]

COPIES_AT_ONCE = 8  # each waits for the disk or the network most of the time


def back_up(settings: Settings, folder: Path) -> int:
    """Returns the number of documents. The folder appears only once it is whole."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists already. Name a new folder for the backup.")
    if not settings.database_url:
        _require_library(settings.data_dir)
    with _reporting(f"The backup failed, and {folder} was not made"):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(".part", folder.name, folder.parent) as work:
            draft = Path(work, "backup")
            with closing(Database(settings)) as database, closing(Storage(_embedded(draft), draft)) as target:
                if not database.is_up_to_date():
                    raise InputError("Another version of spangraph wrote this database. Back it up with that version.")
                count = _copy(database, open_blobs(settings, Path(work, "copies")), target)
            draft.rename(folder)
        sync(folder.parent)
    return count


def restore(folder: Path, settings: Settings) -> int:
    """Returns the number of documents. The backup is left as it is, even if an older version made it."""
    _require_library(folder)
    with (
        _reporting("Nothing was restored"),
        closing(Storage(settings, settings.data_dir)) as target,
        target.scratch() as work,
    ):
        if any(_rows(target.database).values()):
            raise InputError("There are documents or saved work here already. Restore into an empty place.")
        for file in folder.glob(f"{SQLITE_FILE}*"):
            shutil.copyfile(file, work / file.name)
        with closing(Database(_embedded(work))) as database:
            database.migrate()
            return _copy(database, FolderBlobs(folder / "blobs"), target)


@contextmanager
def _reporting(outcome: str) -> Iterator[None]:
    """A fault of a disk, a bucket or a database, as a message."""
    try:
        yield
    except (OSError, DBAPIError) as error:
        cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
        raise InputError(f"{outcome}: {cause}. Put that right, and run the command again.") from None


def _embedded(folder: Path) -> Settings:
    return Settings.model_validate({"data_dir": folder, "database_url": None, "blob_url": None, "broker_url": None})


def _require_library(folder: Path) -> None:
    if not (folder / SQLITE_FILE).is_file():
        raise InputError(f"{folder} has no {SQLITE_FILE}, so it is neither a data folder nor a backup.")


def _rows(database: Database) -> Rows:
    """What users made, as of one moment, with each table after those that it refers to."""
    tables = [table for table in all_tables() if table not in (state, changes, trash, points)]
    with database.snapshot() as sql:
        return {table: [dict(row) for row in sql.execute(select(table)).mappings()] for table in tables}


def _copy(database: Database, blobs: Blobs, target: Storage) -> int:
    """The rows go last, in one transaction. So a failure leaves only blobs, which the next try writes over."""
    rows = _rows(database)
    with ThreadPoolExecutor(COPIES_AT_ONCE) as threads:
        stored = threads.map(lambda row: _copy_blobs(row, database, blobs, target.blobs), rows[documents])
        rows[documents] = list(compress(rows[documents], stored))
    numbers = {row["number"] for row in rows[documents]}
    rows[memberships] = [row for row in rows[memberships] if row["document"] in numbers]
    with target.database.write() as sql:
        for table, content in rows.items():
            if content:
                sql.execute(insert(table), content)
                if target.database.shared:
                    _advance_sequence(sql, table)
        target.changes.append(sql, None)
    return len(numbers)


def _copy_blobs(row: dict[str, Any], database: Database, source: Blobs, target: Blobs) -> bool:
    """False for a document that has been deleted meanwhile. One without its vectors is set to be processed anew."""

    def copied(key: str) -> bool:
        try:
            with source.path(key).open("rb") as content:
                target.put(key, content)
        except FileNotFoundError:
            return False
        source.forget(row["folder"])
        return True

    if not copied(pdf_key(row["folder"])):
        with database.read() as sql:
            if sql.execute(select(documents.c.id).where(documents.c.number == row["number"])).first():
                raise InputError(f"The PDF of document {row['id']} is missing. Put it back, or delete that document.")
        return False
    if row["status"] != "failed" and not (
        row["status"] == "ready" and copied(row["spans_key"]) and copied(row["vectors_key"])
    ):
        row.update(FRESH_JOB)
    return True


def _advance_sequence(sql: Connection, table: Table) -> None:
    """PostgreSQL does not notice numbers that were inserted by hand."""
    if (column := table.autoincrement_column) is not None and isinstance(column.type, Integer):
        sql.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), func.max(column))))
