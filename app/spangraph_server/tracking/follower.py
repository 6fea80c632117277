"""Tracking and alignment over stored documents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from spangraph.matching.calibration import Calibration
from spangraph.matching.comparison import Alignment, align
from spangraph.matching.tracking import track
from spangraph.network.checkpoint import Checkpoint
from spangraph.report import Place
from spangraph_server.problems import Problem
from spangraph_server.settings import Settings
from spangraph_server.store.catalog import Catalog
from spangraph_server.store.documents import Documents
from spangraph_server.store.records import Record
from spangraph_server.tracking.matcher import Match, version_of
from spangraph_server.tracking.naming import label_of, qualifier_of
from spangraph_server.tracking.order import moment
from spangraph_server.tracking.queries import Found
from spangraph_server.tracking.series import Lead, Tracked, follow

WEAK = "the pick is a weak match for the words asked"


def lead_of(place: Place) -> Lead:
    return Lead(label_of(place), qualifier_of(place), place)


def lead_of_words(found: Found) -> Lead:
    return replace(lead_of(found.place), notice=found.notice, doubt=None if found.sure else WEAK, found=found)


class Follower:
    def __init__(self, settings: Settings, documents: Documents, catalog: Catalog, checkpoint: Checkpoint) -> None:
        self._settings = settings
        self._documents = documents
        self._catalog = catalog
        self._checkpoint = checkpoint

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.load(self._checkpoint.folder)

    @cached_property
    def version(self) -> str:
        return version_of(self.calibration, self._checkpoint.fingerprint)

    def scope(self, documents: Sequence[str] | None, collection: str | None) -> tuple[list[Record], list[Record]]:
        """The searchable documents and the others. Named ones keep their order, and the rest are in time order."""
        if documents is not None:
            self.check_size(len(documents), 0)
            records = self._catalog.records(documents)
            if collection is not None:
                members = {record.id for record in self._catalog.collection(collection)}
                records = [record for record in records if record.id in members]
            return records, []
        listed = self._documents.listed(collection=collection, limit=self._settings.max_track_documents + 1)
        self.check_size(len(listed), 0)
        self._catalog.catch_up()
        ready = self._catalog.by_id
        records = sorted((ready[record.id] for record in listed if record.id in ready), key=moment)
        return records, [record for record in listed if record.id not in ready]

    def track(
        self,
        leads: Sequence[Lead],
        records: Sequence[Record],
        pending: Sequence[Record] = (),
        match: Match | None = None,
    ) -> Tracked:
        self.check_size(len(records), len(leads))
        reports = [self._catalog.open(record) for record in records]
        match = match or partial(track, calibration=self.calibration)
        return Tracked(records, pending, leads, follow(leads, reports, match))

    def align(self, a: str, b: str) -> Alignment:
        first, second = self._catalog.reports([a, b])
        figures, limit = (
            max(int(report.document.is_number.sum()) for report in (first, second)),
            self._settings.max_points,
        )
        if figures > limit:
            remedy = "Align shorter parts of it, or raise SPANGRAPH_MAX_POINTS"
            raise Problem("too_large", f"A document has {figures:,} figures, and the limit is {limit:,}. {remedy}.")
        return align(first, second, self.calibration)

    def check_size(self, documents: int, picks: int) -> None:
        if documents > (limit := self._settings.max_track_documents):
            remedy = "Follow a smaller collection, or raise SPANGRAPH_MAX_TRACK_DOCUMENTS"
            raise Problem("too_large", f"A series may run through at most {limit:,} documents. {remedy}.")
        if documents * picks > (limit := self._settings.max_points):
            size = f"{picks:,} picks in {documents:,} documents make {documents * picks:,} points"
            raise Problem("too_large", f"{size}, and the limit is {limit:,}. Use fewer, or raise SPANGRAPH_MAX_POINTS.")
