"""A tracker's points are worked out once, and are never stale."""

import io
import random
import secrets
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import update

from spangraph.matching.points import Point
from spangraph_server import service as service_module
from spangraph_server.jobs.chores import Chore
from spangraph_server.service import Service
from spangraph_server.settings import Settings
from spangraph_server.store.database import Database
from spangraph_server.store.ids import span_prefix
from spangraph_server.store.points import PointStore
from spangraph_server.store.tracker_tables import points
from spangraph_server.tracking import detours, matcher
from spangraph_server.tracking.ahead import Ahead
from tests.servers import until


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Nothing is worked out in the background, so that the tests can count."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(service_module, "Chore", lambda work, _: Chore(work, 3600))
        running = Service(Settings(data_dir=tmp_path_factory.mktemp("data"), cores=1, query_process=False))
    with running:
        yield running


class Case:
    """A tracker of three figures, picked in the first of its own collection's reports."""

    def __init__(self, service, samples, *issues):
        self.service, self.samples, self.trackers = service, samples, service.trackers
        self.name = secrets.token_hex(4)
        self.ids = [self.add(issue) for issue in issues]
        picks = self.trackers.picks_at(self.figures(self.ids[0])[::8][:3], "cell")
        self.tracker = self.trackers.create(self.name, self.name, picks)

    def add(self, issue):
        pdf = self.samples[issue].pdf + f"% {secrets.token_hex(8)}\n".encode()
        return self.service.wait(self.service.add(io.BytesIO(pdf), f"{issue}.pdf", None, [self.name])[0].id).id

    def figures(self, document):
        report = self.service.catalog.report(document)
        spans = [i for i in report.document.on_page(3) if report.document.is_number[i] and report[i].span.context.row]
        return [f"{span_prefix(document, report.record.edition)}{i}" for i in spans]

    def picks(self):
        return self.trackers.store.picks(self.tracker.id)

    def read(self):
        return self.trackers.read(self.tracker, self.picks()).points

    def stored(self):
        return PointStore(self.service.storage.database, self.tracker.id).load()


@pytest.fixture
def case(service, samples):
    made = Case(service, samples, 0, 2, 4)
    yield made
    for tracker in service.trackers.store.listed():
        service.trackers.store.delete(tracker.id)


@pytest.fixture
def matched(monkeypatch):
    """The source and the target of each point that this process works out for a saved tracker."""
    seen, track = [], matcher.track

    def noting(picks, target, calibration):
        seen.extend((pick.report.id, target.id) for pick in picks)
        return track(picks, target, calibration)

    monkeypatch.setattr(matcher, "track", noting)
    return seen


def test_a_read_works_out_only_what_has_changed(case, matched):
    first = case.read()
    assert {target for _, target in matched} == set(case.ids)
    matched.clear()
    assert case.read() == first and not matched

    new = case.add(5)
    case.read()
    assert matched and all(new in pair for pair in matched)
    matched.clear()
    case.trackers.review(case.tracker, case.picks()[0], new, "corrected", case.figures(new)[5])
    case.read()
    assert matched and all(new in pair for pair in matched)


def test_stored_points_equal_fresh_ones_whatever_is_done(case, service):
    chance = random.Random(0)
    for _ in range(40):
        pick, document = chance.choice(case.picks()), chance.choice(case.ids[1:])
        match chance.choice(["confirmed", "corrected", "rejected", "undo", "undo", "replace"]):
            case "undo":
                case.trackers.store.undo(pick.id, document)
            case "replace":
                service.delete(document, force=True)
                case.ids[case.ids.index(document)] = case.add(chance.randrange(1, 6))
            case verdict:
                span = chance.choice(case.figures(document)) if verdict == "corrected" else None
                case.trackers.review(case.tracker, pick, document, verdict, span)
        fresh = service.follower.track(case.trackers.leads(case.picks()), service.follower.scope(None, case.name)[0])
        for own, other in zip(case.read(), fresh.points, strict=True):
            assert [(p.status, p.match, p.evidence, p.restatement) for p in own] == [
                (p.status, p.match, p.evidence, p.restatement) for p in other
            ]
            assert [p.confidence for p in own] == pytest.approx([p.confidence for p in other], abs=1e-3)


def test_confirming_a_point_that_was_reached_by_a_detour_keeps_its_figure(case, monkeypatch):
    def neighbours_only(picks, target, _):
        gaps = [abs(case.ids.index(pick.report.id) - case.ids.index(target.id)) for pick in picks]
        own = case.service.catalog.place(case.figures(target.id)[0])
        return [Point("matched", 1.0, own) if gap <= 1 else Point("absent", 1.0, None) for gap in gaps]

    monkeypatch.setattr(matcher, "track", neighbours_only)
    monkeypatch.setattr(detours, "can_stand_in", lambda *_: True)
    far = case.read()[0][2]
    assert far.evidence[0].startswith("by way of")
    case.trackers.review(case.tracker, case.picks()[0], case.ids[2], "confirmed", None)
    confirmed = case.read()[0][2]
    assert (confirmed.status, confirmed.match, confirmed.evidence) == ("matched", far.match, ("confirmed in review",))


def test_a_point_is_stored_whole(case, service):
    source, target = service.catalog.reports(case.ids[::2])
    calibration = service.follower.calibration
    for a, b in (source, target), (target, source):
        own = a.document.is_number.nonzero()[0].tolist()
        texts = matcher.match_as_text(a, own, b, calibration)
        assert [matcher.point_of(text, a, b) for text in texts] == matcher.track([a[i] for i in own], b, calibration)


def test_another_version_or_reading_shares_no_points(case, service, matched, monkeypatch):
    calibration = service.follower.calibration
    versions = {matcher.version_of(calibration, "a"), matcher.version_of(calibration, "b")}
    versions.add(matcher.version_of(replace(calibration, matched=0.123), "a"))
    monkeypatch.setattr(matcher, "CODE", "other")
    assert len(versions | {matcher.version_of(calibration, "a")}) == 4

    case.read()
    everything = matched.copy()
    matched.clear()
    monkeypatch.setattr(service.follower, "version", "other")
    case.read()
    assert matched == everything

    matched.clear()
    record = service.catalog.record(case.ids[1])
    service.documents.process_anew(record)
    service.wait(record.id)
    case.read()
    assert matched == [pair for pair in everything if record.id in pair]


def test_points_go_with_their_document_and_their_tracker(case, service):
    def is_on_disk():
        return any(b"a quoted secret" in file.read_bytes() for file in service.storage.folder.glob("spangraph.db*"))

    case.read()
    number = service.catalog.record(case.ids[1]).number
    database = service.storage.database
    with database.write() as sql:
        sql.execute(update(points).where(points.c.target == number).values(point="a quoted secret"))
    assert is_on_disk()
    service.delete(case.ids[1])
    assert case.stored() and all(number not in (key.source, key.target) for key in case.stored())
    assert not is_on_disk()
    case.trackers.store.delete(case.tracker.id)
    assert not case.stored()
    assert case.trackers.read(case.tracker, case.trackers.picks_at(case.figures(case.ids[0])[:1], "cell")).points
    assert not case.stored()


def test_points_are_worked_out_ahead_and_those_of_removed_picks_dropped(case, service, matched):
    ahead = Ahead(service.settings, service.storage, service.catalog, service.follower, service.trackers, lambda: 0)
    ahead.work_ahead()
    case.add(1)
    ahead.work_ahead()
    assert all(point for row in case.read() for point in row) and not matched

    before = case.stored()
    case.trackers.store.remove_picks(case.tracker.id, [case.picks()[0].id])
    ahead.work_ahead()
    assert case.stored().keys() < before.keys()
    case.read()
    assert not matched


def test_a_server_stores_a_new_uploads_points_unasked(any_server, own_series, save):
    collection, (first,) = own_series(any_server, 0)
    tracker = save([any_server.cell(first, 3, "Net income")], on=any_server, collection=collection)
    (new,) = own_series(any_server, 1, collection=collection)[1]
    names = "data_dir", "database_url", "blob_url"
    settings = Settings(**{name: any_server.settings.get(name) for name in names})
    with closing(Database(settings)) as database:

        def targets():
            return {key.target for key in PointStore(database, tracker.id).load()}

        until(lambda: len(targets()) == 2, "the new report's point")
        assert [point["document"] for point in tracker.points()] == [first, new]
        any_server.http.delete(f"/v1/documents/{new}").raise_for_status()
        assert len(targets()) == 1
