"""What can be done with saved trackers."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from spangraph.matching.tracking import track
from spangraph.report import Place
from spangraph_server.problems import Problem
from spangraph_server.settings import Settings
from spangraph_server.store.anchors import Anchor
from spangraph_server.store.catalog import Catalog, stored
from spangraph_server.store.points import PointStore
from spangraph_server.store.storage import Storage
from spangraph_server.store.trackers import Pick, Review, Tracker, TrackerStore, Verdict, check_pick_count
from spangraph_server.tracking.extents import Reach, widen
from spangraph_server.tracking.follower import Follower
from spangraph_server.tracking.matcher import match_as_text
from spangraph_server.tracking.memo import Memo, Work
from spangraph_server.tracking.naming import keeps_length, label_of, qualifier_of, typed_name
from spangraph_server.tracking.order import moment
from spangraph_server.tracking.series import Lead, Reviewed, Tracked

NAMES_SHOWN = 5


class Trackers:
    def __init__(self, settings: Settings, storage: Storage, catalog: Catalog, follower: Follower) -> None:
        self.store = TrackerStore(storage.database, settings.max_picks)
        self._max_picks = settings.max_picks
        self._storage = storage
        self._catalog = catalog
        self._follower = follower
        self._reads: set[Memo] = set()

    @property
    def is_being_read(self) -> bool:
        return bool(self._reads)

    def create(self, name: str, collection: str | None, picks: Sequence[Pick]) -> Tracker:
        return self.store.create(typed_name(name), self._collection(collection), picks)

    def change(self, tracker: str, **changes: str | None) -> Tracker:
        if "name" in changes:
            changes["name"] = typed_name(changes["name"] or "")
        if "collection" in changes:
            changes["collection"] = self._collection(changes["collection"])
        return self.store.change(tracker, changes)

    def picks_at(self, spans: Sequence[str], reach: Reach) -> list[Pick]:
        """Not yet saved."""
        check_pick_count(len(spans), self._max_picks)
        places: dict[Place, None] = {}
        for given in self._catalog.places(spans):
            if given not in places:
                places |= dict.fromkeys(widen(given, reach))
                check_pick_count(len(places), self._max_picks)
        return [Pick(label_of(place), qualifier_of(place), Anchor.of(place)) for place in places]

    def remove_picks(self, tracker: str, pick: str, reach: Reach) -> None:
        """A pick, with the others in its row, column or table."""
        ids = {pick}
        (lead,) = self.leads([self.store.pick(tracker, pick)])
        if reach != "cell":
            if lead.place is None:
                raise Problem("not_ready", f"{lead.notice} Until then, remove its picks one by one.")
            places = set(widen(lead.place, reach))
            ids |= {other.id for other in self.leads(self.store.picks(tracker)) if other.id and other.place in places}
        self.store.remove_picks(tracker, ids)

    def read(self, tracker: Tracker, picks: Sequence[Pick]) -> Tracked:
        """The series of some of a tracker's picks. Always whole, since a point may be reached by way of another."""
        records, pending = self._follower.scope(None, tracker.collection)
        memo = self.memo(tracker, partial(match_as_text, calibration=self._follower.calibration))
        self._reads.add(memo)
        try:
            with closing(memo):
                return self._follower.track(self.leads(picks), records, pending, memo.match)
        finally:
            self._reads.remove(memo)

    def memo(self, tracker: Tracker, work: Work) -> Memo:
        return Memo(PointStore(self._storage.database, tracker.id), self._follower.version, work)

    def leads(self, picks: Sequence[Pick]) -> list[Lead]:
        """Find saved picks and their reviews in the documents as they are read today."""
        self._catalog.catch_up()
        named = {document for pick in picks for document in (pick.anchor.document, *pick.reviews)}
        ready = self._catalog.by_id
        reports = {document: self._catalog.open(ready[document]) for document in named if document in ready}
        deleted = {document for document in named - reports.keys() if not self._storage.documents.find(document)}
        leads = []
        for pick in picks:
            anchor, source = pick.anchor, reports.get(pick.anchor.document)
            place, notice = None if source is None else anchor.find(source), None
            if anchor.document in deleted:
                notice = f"It was picked in {anchor.name}, which is not stored. Add that file again."
            elif source is None:
                notice = f"It was picked in {anchor.name}, which is not ready. Wait for that document."
            elif place is None:
                notice = f"{anchor.text} can no longer be read on page {anchor.page} of {anchor.name}. Pick it again."
            reviews = {
                document: Reviewed(review.verdict, report, review.anchor.find(report) if review.anchor else None)
                for document, review in pick.reviews.items()
                if (report := reports.get(document)) is not None
            }
            leads.append(Lead(pick.label, pick.qualifier, place, pick.id, reviews, notice))
        return leads

    def review(self, tracker: Tracker, pick: Pick, document: str, verdict: Verdict, span: str | None) -> None:
        """`span` is the figure meant. Without it, that is the point's match."""
        report = self._catalog.report(document)
        if document == pick.anchor.document:
            if verdict == "confirmed":
                return
            raise Problem("invalid_request", "That point is the pick itself. Remove the pick, and pick another figure.")
        if span is not None:
            place: Place | None = self._catalog.place(span)
        elif verdict == "corrected":
            raise Problem("invalid_request", "A correction needs `span`, the id of the right figure.")
        else:
            if verdict == "rejected":  # it is the matcher's guess that is wrong, and not an earlier review
                pick = replace(pick, reviews={key: other for key, other in pick.reviews.items() if key != document})
            series = self.read(tracker, [pick])
            point = dict(zip((record.id for record in series.documents), series.points[0], strict=True)).get(document)
            if point is None and verdict == "confirmed":
                remedy = "Correct it with `span`, or reject it"
                raise Problem("invalid_request", f"That point is unavailable, so it cannot be confirmed. {remedy}.")
            place = point.match if point else None
        if place is None and verdict == "confirmed":
            verdict = "rejected"  # confirming that a point is absent says the same
        if place and place.report.id != report.id:
            raise Problem("invalid_request", f"That span is not in {report.record.name}. Give one from that document.")
        self.store.review(pick.id, document, Review(verdict, Anchor.of(place) if place else None))

    def release(self, document: str, force: bool) -> None:
        """Before a document is deleted: refuse if trackers rely on it, or move their picks out of it."""
        relying = self.store.relying_on(document)
        if relying and not force:
            remedy = "Delete it with force, and its picks move to their matches in other reports"
            raise Problem("in_use", f"The document holds picks or reviews of {_named(relying)}. {remedy}.")
        for tracker in relying:
            picks = [pick for pick in self.store.picks(tracker.id) if pick.anchor.document == document]
            with suppress(Problem):  # a tracker past its limits must not keep a document from going. Its picks wait
                self.store.move(self._heirs(tracker, [lead for lead in self.leads(picks) if lead.place]))

    def require_unfollowed(self, collection: str) -> None:
        if following := self.store.following(self._storage.collections.require(collection)):
            remedy = "Delete those, or give them another collection"
            raise Problem("in_use", f"The collection is followed by {_named(following)}. {remedy}.")

    def _heirs(self, tracker: Tracker, leads: list[Lead]) -> dict[str, Anchor]:
        """For picks of one document, the match nearest in time that was reviewed or that leads back to the pick."""
        heirs: dict[str, Anchor] = {}
        if not (leads and leads[0].place):
            return heirs
        source, calibration = leads[0].place.report, self._follower.calibration
        others = [record for record in self._follower.scope(None, tracker.collection)[0] if record.id != source.id]
        for record in sorted(others, key=lambda other: abs(moment(other)[0] - moment(stored(source))[0])):
            leads = [lead for lead in leads if lead.id not in heirs]
            rows = zip(leads, self._follower.track(leads, [record]).points, strict=True)
            found = [(lead, p.match) for lead, (p,) in rows if p and p.match and p.status == "matched"]
            for (lead, match), back in zip(found, track([m for _, m in found], source, calibration), strict=True):
                vouched = record.id in lead.reviews and keeps_length(match, lead.qualifier)
                if lead.id and (vouched or (back.status == "matched" and back.match == lead.place)):
                    heirs[lead.id] = Anchor.of(match)
        return heirs

    def _collection(self, name: str | None) -> str | None:
        return None if name is None else self._storage.collections.require(name)


def _named(trackers: Sequence[Tracker]) -> str:
    names = ", ".join(repr(tracker.name) for tracker in trackers[:NAMES_SHOWN])
    more = f" and {len(trackers) - NAMES_SHOWN} more" if len(trackers) > NAMES_SHOWN else ""
    return f"the tracker{'s' * (len(trackers) > 1)} {names}{more}"
