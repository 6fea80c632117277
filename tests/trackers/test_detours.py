"""Series whose matches are scripted, so that what is tested is the way between them and not the weights."""

from dataclasses import fields, replace
from datetime import date

import numpy as np
import pytest

from spangraph.layout import read_document
from spangraph.matching.points import Point
from spangraph_server.store.catalog import StoredReport
from spangraph_server.store.records import Record
from spangraph_server.tracking.series import Lead, Reviewed, follow
from tests.pdfs import Sketch

ABSENT = Point("absent", 0.9, None, ("no row has this label",))


@pytest.fixture(scope="module")
def years():
    document = read_document(Sketch().text(72, 72, "Sales").pdf())
    blank = Record(**dict.fromkeys(field.name for field in fields(Record)))
    records = [replace(blank, number=i, name=f"{2020 + i}.pdf", period_end=date(2020 + i, 12, 31)) for i in range(6)]
    return [StoredReport(record.name, document, np.ones((1, 2)), record, None) for record in records]


def neighbours_only(confidence):
    def match(starts, target):
        gaps = [abs(start.report.record.number - target.record.number) for start in starts]
        return [Point("matched", confidence**gap, target[0], ("echo",)) if gap <= 1 else ABSENT for gap in gaps]

    return match


def statuses(points):
    return "".join(point.status[0] for point in points)


@pytest.mark.parametrize("seed", range(4))
def test_a_chain_runs_both_ways_from_the_pick_whatever_the_order_asked(years, seed):
    order = np.random.default_rng(seed).permutation(6).tolist()
    (points,) = follow([Lead("Sales", "", years[2][0])], [years[i] for i in order], neighbours_only(0.99))
    assert [point.match for point in points] == [years[i][0] for i in order]
    assert [point.confidence for point in points] == [round(0.99 ** abs(i - 2), 4) for i in order]
    assert points[order.index(5)].evidence == ("by way of 2024.pdf", "echo")
    assert points[order.index(0)].evidence == ("by way of 2021.pdf", "echo")


def test_a_chain_ends_where_its_doubts_add_up(years):
    (points,) = follow([Lead("Sales", "", years[0][0])], years, neighbours_only(0.98))
    assert statuses(points) == "mmmaaa"


def test_a_chain_does_not_run_past_a_rejection(years):
    lead = Lead("Sales", "", years[0][0], reviews={years[2].id: Reviewed("rejected", years[2], years[2][0])})
    (points,) = follow([lead], years, neighbours_only(1.0))
    assert statuses(points) == "mmaaaa"


def test_a_chain_does_not_cross_to_another_companys_reports(years):
    wordings = ["Aircraft fuel", "Landing fees"], ["Deposits", "Loans"]
    mixed = [replace(one, document=replace(one.document, phrases=wordings[i > 2])) for i, one in enumerate(years)]
    (points,) = follow([Lead("Sales", "", mixed[0][0])], mixed, neighbours_only(1.0))
    assert statuses(points) == "mmmaaa"


def test_an_absent_point_says_that_pages_were_not_read(years):
    partial = replace(years[5], document=replace(years[5].document, unread=np.array([1])))
    (points,) = follow([Lead("Sales", "", years[0][0])], [years[3], partial], neighbours_only(1.0))
    assert [point.evidence for point in points] == [ABSENT.evidence, ("1 page could not be read", *ABSENT.evidence)]
