"""Points that have been worked out for a tracker. Only a cache: any of them may be removed at any time."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from spangraph_server.store.database import Database
from spangraph_server.store.tracker_tables import points


class Key(NamedTuple):
    """Everything that a point follows from. `tracker_tables.points` describes the fields."""

    source: int
    span: int
    target: int
    basis: str


class PointStore:
    def __init__(self, database: Database, tracker: str) -> None:
        self._database = database
        self._tracker = tracker

    def load(self) -> dict[Key, str]:
        query = select(points.c.point, *points.c[Key._fields]).where(points.c.tracker == self._tracker)
        with self._database.read() as sql:
            return {Key(*key): point for point, *key in sql.execute(query).all()}

    def add(self, new: Mapping[Key, str]) -> None:
        """Fails if the tracker or one of the documents has gone. In one order, so that replicas never deadlock."""
        rows = [{"tracker": self._tracker, **key._asdict(), "point": new[key]} for key in sorted(new)]
        with self._database.write() as sql:
            sql.execute(self._database.insert(points).on_conflict_do_nothing(), rows)

    def remove(self, keys: Collection[Key]) -> None:
        each = points.c.tracker == self._tracker, *(points.c[name] == bindparam(name) for name in Key._fields)
        with self._database.write() as sql:
            sql.execute(delete(points).where(*each), [key._asdict() for key in sorted(keys)])
