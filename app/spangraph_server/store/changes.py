"""The log that tells every replica which documents became searchable and which stopped being so."""

from sqlalchemy import Connection, bindparam, insert, select, update

from spangraph_server.store.database import Database
from spangraph_server.store.tables import changes, documents, state

_SINCE = select(changes).where(changes.c.position > bindparam("position")).order_by(changes.c.position)


class Changes:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._last_written = 0

    def append(self, sql: Connection, document: int | None) -> None:
        """Call this last in a transaction: from here to its commit, every other change waits."""
        position = sql.execute(update(state).values(head=state.c.head + 1).returning(state.c.head)).scalar_one()
        sql.execute(insert(changes).values(position=position, document=document))
        self._last_written = position

    def head(self) -> int:
        with self._database.read() as sql:
            return int(sql.execute(select(state.c.head)).scalar_one())

    def has_deletes(self, news: list[tuple[int, int | None]]) -> bool:
        """Whether any of the changes that `since` gave is of a document that is no longer stored."""
        among = changes.c.position.between(news[0][0], news[-1][0]), changes.c.document.is_not(None)
        stored = select(documents).where(documents.c.number == changes.c.document).exists()
        with self._database.read() as sql:
            return sql.execute(select(changes).where(*among, ~stored).limit(1)).first() is not None

    def since(self, position: int) -> list[tuple[int, int | None]]:
        """Positions and document numbers. The only writer of a database knows without SQL that there are none."""
        if not self._database.shared and self._last_written <= position:
            return []
        with self._database.read() as sql:
            return [(row.position, row.document) for row in sql.execute(_SINCE, {"position": position})]
