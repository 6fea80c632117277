"""Follow picks through reports, with what users have said of their points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from spangraph.matching.points import Point
from spangraph.matching.tracking import starts_for
from spangraph.report import Place, Report
from spangraph_server.store.catalog import stored
from spangraph_server.store.records import Record
from spangraph_server.store.trackers import Verdict
from spangraph_server.text import counted
from spangraph_server.tracking.detours import Way, take_detours
from spangraph_server.tracking.matcher import Match
from spangraph_server.tracking.naming import keeps_length
from spangraph_server.tracking.order import moment
from spangraph_server.tracking.queries import Found
from spangraph_server.tracking.restatements import Row, add_restatements


@dataclass(frozen=True, slots=True)
class Reviewed:
    verdict: Verdict
    report: Report
    place: Place | None  # in a rejection the wrong guess; otherwise None only if the figure can no longer be read


@dataclass(frozen=True, slots=True)
class Lead:
    """A pick that is ready to be followed."""

    label: str
    qualifier: str
    place: Place | None
    id: str | None = None  # of a saved pick
    reviews: Mapping[str, Reviewed] = field(default_factory=dict)  # by document
    notice: str | None = None  # what a user should know of the pick itself
    doubt: str | None = None  # why none of its points can be trusted
    found: Found | None = None  # if it was asked for in words

    @property
    def guides(self) -> list[Place]:
        return [review.place for review in self.reviews.values() if review.place and review.verdict != "rejected"]

    @property
    def start(self) -> Place | None:
        return self.place or next((guide for guide in self.guides if keeps_length(guide, self.qualifier)), None)


@dataclass(frozen=True)
class Tracked:
    documents: Sequence[Record]
    pending: Sequence[Record]  # those that belong here, but are not searchable
    leads: Sequence[Lead]
    points: Sequence[Sequence[Point | None]]  # [leads, documents]; None where a pick has nothing to start from


def follow(leads: Sequence[Lead], reports: Sequence[Report], match: Match) -> list[list[Point | None]]:
    """[leads, reports]"""
    picks = {i: start for i, lead in enumerate(leads) if (start := lead.start)}
    starts = {i: starts_for(pick, leads[i].guides, reports) for i, pick in picks.items()}
    rows: list[Row] = [[None] * len(reports) for _ in leads]
    for j, report in enumerate(reports):
        points = dict(zip(picks, match([starts[i][j] for i in picks], report), strict=True))
        wrong = {i: guess for i in picks for guess in _rejected_on_the_way(leads[i], picks[i], report)}
        _doubt_rejected_lines(points, wrong, report, match)
        for i, point in points.items():
            rows[i][j] = _minding_unread(point, report)
    take_detours([Way(pick, rows[i], leads[i].reviews) for i, pick in picks.items()], reports, match)
    rows = [
        list(map(partial(_as_reviewed, lead), reports, row, strict=True)) for lead, row in zip(leads, rows, strict=True)
    ]
    add_restatements(rows, reports, match)
    return rows


def _doubt_rejected_lines(points: dict[int, Point], wrong: Mapping[int, Place], target: Report, match: Match) -> None:
    wrong = {i: guess for i, guess in wrong.items() if points[i].match}
    for (i, guess), again in zip(wrong.items(), match(list(wrong.values()), target), strict=True):
        if again.match == points[i].match:
            points[i] = _doubted(points[i], f"the same line was rejected in {stored(guess.report).name}")


def _minding_unread(point: Point, target: Report) -> Point:
    """An absent figure may stand on a page that could not be read, which its confidence does not allow for."""
    if point.status != "absent" or not (unread := len(target.document.unread)):
        return point
    return replace(point, evidence=(f"{counted(unread, 'page')} could not be read", *point.evidence))


def _rejected_on_the_way(lead: Lead, start: Place, target: Report) -> Iterator[Place]:
    """The wrong guess, if the last review between the pick's report and the target is a rejection."""
    if not lead.reviews or target.id in lead.reviews:
        return
    first, last = moment(stored(start.report)), moment(stored(target))
    dated = [(moment(stored(review.report)), review) for review in lead.reviews.values()]
    between = sorted(pair for pair in dated if first < pair[0] < last or last < pair[0] < first)
    if between:
        review = between[-1 if first < last else 0][1]
        if review.verdict == "rejected" and review.place:
            yield review.place


def _as_reviewed(lead: Lead, target: Report, point: Point | None) -> Point | None:
    review = lead.reviews.get(target.id)
    if review is None:
        return _doubted(point, lead.doubt) if point and lead.doubt else point
    if review.verdict == "rejected":
        return Point("absent", 1.0, None, ("rejected in review",))
    if review.place:
        return Point("matched", 1.0, review.place, (f"{review.verdict} in review",))
    return point and _doubted(point, f"the figure that was {review.verdict} can no longer be read")


def _doubted(point: Point, reason: str) -> Point:
    status = "uncertain" if point.match else point.status
    return replace(
        point,
        status=status,
        confidence=min(point.confidence, 0.5),
        evidence=(reason, *point.evidence),
        restatement=None,
    )
