"""Saved trackers: their names, picks and reviews. Their series follow from these and from `points`."""

import secrets
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, delete, func, insert, or_, select, update

from spangraph_server.problems import Problem
from spangraph_server.store.anchors import Anchor
from spangraph_server.store.database import Database
from spangraph_server.store.tracker_tables import picks, reviews, trackers

Verdict = Literal["confirmed", "corrected", "rejected"]


@dataclass(frozen=True, slots=True)
class Tracker:
    id: str
    name: str
    collection: str | None  # None for every document
    created: float
    pick_count: int


@dataclass(frozen=True, slots=True)
class Review:
    verdict: Verdict
    anchor: Anchor | None  # the right figure or, in a rejection, the wrong guess if there was one


@dataclass(frozen=True, slots=True)
class Pick:
    label: str
    qualifier: str
    anchor: Anchor
    reviews: Mapping[str, Review] = field(default_factory=dict)  # by document
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class TrackerStore:
    def __init__(self, database: Database, max_picks: int) -> None:
        self._database = database
        self._max_picks = max_picks

    def listed(self, *conditions: ColumnElement[bool]) -> list[Tracker]:
        count = select(func.count()).where(picks.c.tracker == trackers.c.id).correlate(trackers).scalar_subquery()
        with self._database.read() as sql:
            found = [Tracker(*row) for row in sql.execute(select(trackers, count).where(*conditions))]
        return sorted(found, key=lambda tracker: tracker.name.casefold())

    def get(self, tracker: str) -> Tracker:
        found = self.listed(trackers.c.id == tracker) if tracker.isalnum() else []
        if not found:
            raise _unknown(tracker)
        return found[0]

    def following(self, collection: str) -> list[Tracker]:
        return self.listed(trackers.c.collection == collection)

    def relying_on(self, document: str) -> list[Tracker]:
        """Those with a pick or a review in a document."""
        reviewed = select(reviews.c.pick).where(reviews.c.document == document)
        holders = select(picks.c.tracker).where(or_(picks.c.document == document, picks.c.id.in_(reviewed)))
        return self.listed(trackers.c.id.in_(holders))

    def create(self, name: str, collection: str | None, first_picks: Sequence[Pick]) -> Tracker:
        tracker = secrets.token_hex(8)
        with self._database.write() as sql:
            _require_free(sql, name, tracker)
            sql.execute(insert(trackers).values(id=tracker, name=name, collection=collection, created=time.time()))
            self._append(sql, tracker, first_picks)
        return self.get(tracker)

    def change(self, tracker: str, changes: Mapping[str, str | None]) -> Tracker:
        with self._editing(tracker) as sql:
            if name := changes.get("name"):
                _require_free(sql, name, tracker)
            if changes:
                sql.execute(update(trackers).where(trackers.c.id == tracker).values(dict(changes)))
        return self.get(tracker)

    def delete(self, tracker: str) -> None:
        with self._editing(tracker) as sql:
            sql.execute(delete(trackers).where(trackers.c.id == tracker))

    def picks(self, tracker: str, only: str | None = None) -> list[Pick]:
        """In the order in which they were added."""
        these = [picks.c.tracker == tracker, *([] if only is None else [picks.c.id == only])]
        by_pick: defaultdict[str, dict[str, Review]] = defaultdict(dict)
        with self._database.read() as sql:
            for row in sql.execute(select(reviews).join(picks).where(*these).order_by(reviews.c.document)):
                by_pick[row.pick][row.document] = Review(row.verdict, row.anchor and _anchor(row.anchor))
            rows = sql.execute(select(picks).where(*these).order_by(picks.c.position))
            return [Pick(row.label, row.qualifier, _anchor(row.anchor), by_pick[row.id], row.id) for row in rows]

    def pick(self, tracker: str, pick: str) -> Pick:
        found = self.picks(self.get(tracker).id, pick) if pick.isalnum() else []
        if not found:
            raise Problem("not_found", f"The tracker has no pick {pick[:80]!r}. List its picks to see their ids.")
        return found[0]

    def add_picks(self, tracker: str, new: Sequence[Pick]) -> list[Pick]:
        """Returns those that the tracker did not have."""
        with self._editing(tracker) as sql:
            return self._append(sql, tracker, new)

    def remove_picks(self, tracker: str, ids: Collection[str]) -> None:
        with self._editing(tracker) as sql:
            sql.execute(delete(picks).where(picks.c.tracker == tracker, picks.c.id.in_(ids)))

    def relabel(self, pick: str, label: str) -> None:
        with self._database.write() as sql:
            sql.execute(update(picks).where(picks.c.id == pick).values(label=label))

    def move(self, anchors: Mapping[str, Anchor]) -> None:
        """Give picks, by their ids, another place to start from."""
        with self._database.write() as sql:
            for pick, anchor in anchors.items():
                sql.execute(update(picks).where(picks.c.id == pick).values(_placed(anchor)))
                sql.execute(delete(reviews).where(reviews.c.pick == pick, reviews.c.document == anchor.document))

    def review(self, pick: str, document: str, review: Review) -> None:
        adding = self._database.insert(reviews).values(pick=pick, document=document, **asdict(review))
        with self._database.write() as sql:
            sql.execute(adding.on_conflict_do_update(index_elements=["pick", "document"], set_=asdict(review)))

    def undo(self, pick: str, document: str) -> None:
        with self._database.write() as sql:
            sql.execute(delete(reviews).where(reviews.c.pick == pick, reviews.c.document == document))

    @contextmanager
    def _editing(self, tracker: str) -> Iterator[Connection]:
        """A transaction that holds the tracker's row, so that replicas edit it in turn."""
        row = select(trackers.c.id).where(trackers.c.id == tracker).with_for_update()
        with self._database.write() as sql:
            if not (tracker.isalnum() and sql.execute(row).first()):
                raise _unknown(tracker)
            yield sql

    def _append(self, sql: Connection, tracker: str, new: Sequence[Pick]) -> list[Pick]:
        held = sql.execute(select(picks.c.position, picks.c.anchor).where(picks.c.tracker == tracker)).all()
        places = {_place(_anchor(row.anchor)) for row in held}
        added = list({_place(pick.anchor): pick for pick in new if _place(pick.anchor) not in places}.values())
        check_pick_count(len(held) + len(added), self._max_picks)
        first = max((row.position for row in held), default=0) + 1
        rows = [
            {"id": pick.id, "tracker": tracker, "position": position, "label": pick.label, "qualifier": pick.qualifier}
            | _placed(pick.anchor)
            for position, pick in enumerate(added, first)
        ]
        reviewed = [
            {"pick": pick.id, "document": document, **asdict(review)}
            for pick in added
            for document, review in pick.reviews.items()
        ]
        for table, content in ((picks, rows), (reviews, reviewed)):
            if content:
                sql.execute(insert(table), content)
        return added


def check_pick_count(count: int, limit: int) -> None:
    if count > limit:
        remedy = "Split them, or raise SPANGRAPH_MAX_PICKS"
        raise Problem("too_large", f"That makes {count:,} picks, and the limit is {limit:,}. {remedy}.")


def _require_free(sql: Connection, name: str, tracker: str) -> None:
    if sql.execute(select(trackers.c.id).where(trackers.c.name == name, trackers.c.id != tracker)).first():
        raise Problem("conflict", f"A tracker named {name!r} exists already. Choose another name.")


def _unknown(tracker: str) -> Problem:
    return Problem("not_found", f"There is no tracker {tracker[:80]!r}. List the trackers to see their ids.")


def _anchor(saved: dict[str, Any]) -> Anchor:
    return replace(Anchor(**saved), bbox=tuple(saved["bbox"]))


def _placed(anchor: Anchor) -> dict[str, Any]:
    return {"document": anchor.document, "anchor": asdict(anchor)}


def _place(anchor: Anchor) -> tuple[object, ...]:
    return anchor.document, anchor.page, anchor.bbox, anchor.is_number
