"""Named sets of documents. A document can be in several, and stays when they are deleted."""

import time
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, select, update

from spangraph_server.problems import Problem
from spangraph_server.store.database import Database
from spangraph_server.store.tables import collections, documents, memberships

MAX_NAME = 100


def collection_name(typed: str) -> str:
    """The name as it is stored, whatever spaces were typed around it and however its accents were composed."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not (0 < len(name) <= MAX_NAME and name.isprintable() and name.strip(".")) or "/" in name:
        rule = f"Use 1 to {MAX_NAME} printable characters, no slash, and more than dots"
        raise Problem("invalid_request", f"{typed[:MAX_NAME]!r} cannot name a collection. {rule}.")
    return name


class Collections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def sizes(self) -> dict[str, int]:
        """Every collection's name and how many documents it holds."""
        query = select(collections.c.name, func.count(memberships.c.document)).outerjoin(memberships)
        with self._database.read() as sql:
            sizes = [(name, size) for name, size in sql.execute(query.group_by(collections.c.name))]
        return dict(sorted(sizes, key=lambda entry: entry[0].casefold()))

    def require(self, name: str) -> str:
        """The stored name of a collection that must exist."""
        name = collection_name(name)
        with self._database.read() as sql:
            if not sql.execute(select(collections).where(collections.c.name == name)).first():
                raise Problem("not_found", f"There is no collection {name!r}. List the collections to see their names.")
        return name

    def members(self, name: str) -> list[str]:
        """Document ids, in the order of upload."""
        query = select(documents.c.id).join(memberships).where(memberships.c.collection == self.require(name))
        with self._database.read() as sql:
            return list(sql.scalars(query.order_by(documents.c.number)))

    def of(self, numbers: Sequence[int]) -> defaultdict[int, list[str]]:
        """The collections that each of these documents is in."""
        names = defaultdict(list)
        with self._database.read() as sql:
            for name, number in sorted(sql.execute(select(memberships).where(memberships.c.document.in_(numbers)))):
                names[number].append(name)
        return names

    def add(self, name: str, numbers: Sequence[int] = ()) -> str:
        """Create the collection if need be and put documents in it. Returns its stored name."""
        name = collection_name(name)
        with self._database.write() as sql:
            self.join(sql, [name], numbers)
        return name

    def join(self, sql: Connection, names: Sequence[str], numbers: Sequence[int]) -> None:
        insert = self._database.insert
        for name in sorted(names):  # in one order, so that two transactions never wait for each other
            sql.execute(insert(collections).values(name=name, created=time.time()).on_conflict_do_nothing())
            if numbers:
                rows = [{"collection": name, "document": number} for number in numbers]
                sql.execute(insert(memberships).on_conflict_do_nothing(), rows)

    def remove(self, name: str, number: int) -> None:
        this = memberships.c.collection == self.require(name), memberships.c.document == number
        with self._database.write() as sql:
            sql.execute(delete(memberships).where(*this))

    def rename(self, name: str, new_name: str) -> str:
        name, new_name = self.require(name), collection_name(new_name)
        if new_name != name and new_name in self.sizes():
            raise Problem("conflict", f"A collection named {new_name!r} exists already. Choose another name.")
        with self._database.write() as sql:
            sql.execute(update(collections).where(collections.c.name == name).values(name=new_name))
        return new_name

    def delete(self, name: str) -> None:
        name = self.require(name)
        with self._database.write() as sql:
            sql.execute(delete(collections).where(collections.c.name == name))
