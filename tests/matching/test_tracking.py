import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from spangraph.errors import InputError
from spangraph.layout.document import NONE, Role
from spangraph.matching.calibration import FILE, Calibration
from spangraph.matching.comparison import align
from spangraph.matching.profile import profile_of
from spangraph.matching.tracking import track
from spangraph.matching.wording import qualifiers
from spangraph.model import Model
from spangraph.samples import sample_series
from spangraph.training.calibration import calibrate
from spangraph.training.calibration.altering import columns_of, erase, rows_of
from spangraph.training.labels import Corpus, Source
from spangraph.training.labels.series import mine_series
from tests.matching.pages import cell, showing, table_pdf

FRUIT = ["Apples", "Pears", "Plums", "Cherries", "Quinces", "Figs"]


@pytest.fixture(scope="module")
def model():
    return Model.load()


@pytest.fixture(scope="module")
def calibration():
    return Calibration.load()


@pytest.fixture(scope="module")
def reports(model):
    """2024 Q1 to 2025 Q2."""
    return [model.embed(sample.pdf) for sample in sample_series()]


def place(report, *where):
    return report[cell(report.document, *where)]


def annual(model, year, labels=FRUIT):
    """Each row keeps its figures from year to year, whatever it is called."""
    sales = np.random.default_rng(0).integers(10_001, 19_999, (10, len(FRUIT))).tolist()
    rows = [row for row in zip(labels, sales[year - 2020], sales[year - 2021], strict=True) if row[0]]
    return model.embed(table_pdf("Net sales by product", [str(year), str(year - 1)], rows))


def test_every_cell_of_the_statements_is_found_in_the_next_quarter(reports, calibration):
    a, b = reports[1], reports[2]
    picks = [a[i] for i in np.flatnonzero((a.document.role == Role.BODY) & (a.document.page > 2))]
    points = track(picks, b, calibration)
    for pick, point in zip(picks, points, strict=True):
        own = pick.span
        truth = place(b, own.page, own.context.row, a.document.column[pick.index], own.context.section)
        assert point.status != "matched" or abs(point.match.span.value) == abs(truth.span.value)
        assert point.restatement is None
    assert sum(point.status == "matched" for point in points) >= 0.95 * len(picks)


def test_a_first_quarter_matches_the_next_quarter_and_the_subtraction_is_the_evidence(reports, calibration):
    pick, truth = (place(report, 3, "Gross profit") for report in reports[:2])
    (point,) = track([pick], reports[1], calibration)
    assert (point.status, point.match) == ("matched", truth)
    assert f"less {truth.span.text} equals {pick.span.text}" in point.evidence[0]
    assert point.alternatives
    assert all(other.place.span.value != truth.span.value for other in point.alternatives)
    assert point.confidence + sum(other.confidence for other in point.alternatives) <= 1.001


def test_another_length_of_period_is_named(reports, calibration):
    (point,) = track([place(reports[0], 5, "Dividends paid")], reports[1], calibration)
    assert point.match == place(reports[1], 5, "Dividends paid")
    assert "6 months against 3 months" in point.evidence


def test_a_closed_segment_is_never_matched_to_its_neighbour(reports, calibration):
    picks = [place(reports[1], 6, row, 0, "Consumer") for row in ("Net sales", "Cost of sales", "Operating expenses")]
    points = track(picks, reports[5], calibration)
    assert [(point.status, point.match) for point in points] == [("absent", None)] * 3
    assert all(point.evidence and point.alternatives for point in points)


def test_a_restatement_gives_both_values_from_either_side(reports, calibration):
    original, later = (place(reports[i], 3, "Research and development") for i in (1, 5))
    restated = place(reports[5], 3, "Research and development", 1)
    for pick, match in ((original, later), (later, original)):
        (point,) = track([pick], match.report, calibration)
        assert (point.status, point.match) == ("matched", match)
        assert (point.restatement.original, point.restatement.restated) == (original, restated)


def test_a_change_of_scale_is_no_restatement(model, calibration):
    def report(year, scale, new, old):
        rows = zip(FRUIT, new, old, strict=True)
        return model.embed(table_pdf(f"Net sales (in {scale})", [str(year), str(year - 1)], rows))

    sales = np.random.default_rng(0).integers(1_000_000, 1_999_999, (3, len(FRUIT)))
    a, b = report(2023, "thousands", *sales[1:]), report(2024, "millions", *((sales[:2] + 500) // 1000))
    (point,) = track([place(a, 1, "Plums")], b, calibration)
    assert (point.match, point.restatement) == (place(b, 1, "Plums"), None)


def test_a_renamed_row_is_followed_by_its_figures(model, calibration):
    a, b = annual(model, 2023), annual(model, 2024, [*FRUIT[:2], "Stone fruit", *FRUIT[3:]])
    (point,) = track([place(a, 1, "Plums")], b, calibration)
    assert point.match == place(b, 1, "Stone fruit")


def test_a_removed_row_is_absent(model, calibration):
    a, b = annual(model, 2023), annual(model, 2024, [*FRUIT[:2], None, *FRUIT[3:]])
    gone, kept = track([place(a, 1, "Plums"), place(a, 1, "Cherries")], b, calibration)
    assert (gone.status, gone.evidence[0]) == ("absent", "its table is there without this row")
    assert (kept.status, kept.match) == ("matched", place(b, 1, "Cherries"))


@pytest.mark.parametrize("year", [2024, 2027])
def test_a_new_row_in_the_place_of_a_lost_one_is_not_matched(model, calibration, year):
    later = annual(model, year, [*FRUIT[:2], None, "Walnuts", *FRUIT[4:]])
    pick = place(annual(model, 2023, [*FRUIT[:3], None, *FRUIT[4:]]), 1, "Plums")
    assert track([pick], later, calibration)[0].status != "matched"


def test_a_confirmed_point_guides_the_reports_beyond_it(model, calibration):
    renamed = ["Nuts", *FRUIT[1:2], "Stone fruit", *FRUIT[3:]][::-1]
    earlier, first, corrected, last = (
        annual(model, 2022),
        annual(model, 2023),
        *(annual(model, y, renamed) for y in (2026, 2027)),
    )
    pick, guide = place(first, 1, "Plums"), place(corrected, 1, "Stone fruit")
    matches = [track([pick], target, calibration, [[guide]])[0].match for target in (earlier, first, corrected, last)]
    assert matches == [place(earlier, 1, "Plums"), pick, guide, place(last, 1, "Stone fruit")]


def test_a_figure_in_prose_and_a_label_are_tracked(reports, calibration):
    a, b = reports[1], reports[2]
    figure, label = track([a[showing(a.document, "$47.0")], a[showing(a.document, "Goodwill")]], b, calibration)
    assert figure.match.span.value == round(
        -place(b, 5, "Purchases of property, plant and equipment").span.value / 1e3, 1
    )
    assert label.match.span.text == "Goodwill"


@pytest.mark.parametrize("seed", range(3))
def test_an_answer_does_not_depend_on_the_other_picks(reports, calibration, seed):
    picks = [reports[seed][i] for i in np.random.default_rng(seed).integers(0, len(reports[seed]), 25)]
    for pick, together in zip(picks, track(picks, reports[5], calibration), strict=True):
        (alone,) = track([pick], reports[5], calibration)
        assert alone.confidence == pytest.approx(together.confidence, abs=2e-3)
        assert 0 <= alone.confidence <= 1
        assert (alone.match is None) == (alone.status == "absent")


def test_reports_with_no_table_or_no_figure(model, reports, calibration):
    words = model.embed(table_pdf("A letter", [], [], prose=["Nothing to report."]))
    sentence = model.embed(table_pdf("A letter", [], [], prose=["We sold 1,234 baskets."]))
    assert track([], words, calibration) == []
    assert track([place(reports[0], 3, "Net income")], words, calibration)[0].status == "absent"
    assert track([place(reports[0], 3, "Net income")], sentence, calibration)[0].status != "matched"
    assert track([sentence[showing(sentence.document, "1,234")]], reports[0], calibration)[0].status != "matched"


def test_tracking_keeps_no_report_alive(model, calibration):
    a, b = annual(model, 2023), annual(model, 2024)
    track([place(a, 1, "Plums")], b, calibration)
    document = weakref.ref(b.document)
    del b
    gc.collect()
    assert document() is None


def test_two_reports_align(reports, calibration):
    a, b = reports[1], reports[5]
    forward, backward = align(a, b, calibration), align(b, a, calibration)
    closed = place(a, 6, "Net sales", 0, "Consumer")
    assert closed in forward.gone
    assert closed in backward.new
    assert len(forward.matches) > 0.85 * (len(forward.matches) + len(forward.gone))
    restated = {change.original.span.context.row for change in forward.restated if change.original.span.page == 3}
    assert restated == {"Research and development", "General and administrative"}


def test_a_table_too_long_to_align_at_once_gives_the_same_answers(reports, calibration, monkeypatch):
    picks = [reports[1][i] for i in np.flatnonzero(reports[1].document.role == Role.BODY)]
    whole = track(picks, reports[2], calibration)
    monkeypatch.setattr("spangraph.matching.tables._MOST_AFFINITIES", 1_000)
    assert track(picks, reports[2], calibration) == whole
    monkeypatch.setattr("spangraph.matching.tables._LONGEST", 12)
    stretches = track(picks, reports[2], calibration)
    assert [point.match.span.value for point in stretches] == [point.match.span.value for point in whole]


def test_a_checkpoint_without_a_calibration_is_cautious_and_a_damaged_one_is_refused(tmp_path, calibration):
    assert Calibration.load(tmp_path).matched > calibration.matched
    replace(calibration, matched=0.5).save(tmp_path)
    assert Calibration.load(tmp_path).matched == 0.5
    np.testing.assert_array_equal(Calibration.load(tmp_path).own, calibration.own)
    (tmp_path / FILE).write_text("{}")
    with pytest.raises(InputError, match="not a calibration"):
        Calibration.load(tmp_path)


def test_erasing_a_row_joins_its_neighbours(model):
    document = annual(model, 2023).document
    erased = erase(document, rows_of(document, np.array([cell(document, 1, "Plums")])))
    reread = annual(model, 2023, [*FRUIT[:2], None, *FRUIT[3:]]).document
    assert erased.text == list(reread.text)
    np.testing.assert_array_equal(erased.edges, reread.edges)
    assert (erased.block != NONE).all()


def segments(model, year, names):
    """A column for each segment, which keeps its figures within a tenth from year to year."""
    sizes = {"Americas": 9_100, "Non-U.S. plans": 4_300, "U.S. plans": 4_500, "Asia": 2_200}
    rows = [(row, *(sizes[name] // (i + 1) + 37 * (year - 2020) for name in names)) for i, row in enumerate(FRUIT)]
    return model.embed(table_pdf(f"Sales by segment for the year ended December 31, {year}", names, rows))


def test_erasing_a_column_gives_the_table_as_it_would_be_read_without_it(model):
    report = segments(model, 2023, ["Americas", "U.S. plans", "Asia"])
    erased = erase(report.document, columns_of(profile_of(report), np.array([cell(report.document, 1, "Plums", 1)])))
    reread = segments(model, 2023, ["Americas", "Asia"]).document
    assert erased.text == list(reread.text)
    np.testing.assert_array_equal(erased.column, reread.column)


@pytest.mark.parametrize("lost", ["U.S. plans", "Non-U.S. plans"])
def test_a_column_that_is_gone_is_not_matched_with_its_neighbour(model, calibration, lost):
    names = ["Americas", "U.S. plans", "Non-U.S. plans", "Asia"]
    old, new = segments(model, 2023, names), segments(model, 2024, [name for name in names if name != lost])
    gone, kept = track([place(old, 1, "Plums", names.index(name)) for name in (lost, "Asia")], new, calibration)
    assert gone.status != "matched"
    assert kept.match == place(new, 1, "Plums", 2)


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("U.S. Plans", "Non-U.S. Plans", False),
        ("Current assets", "Noncurrent assets", False),
        ("Level 2", "Level 3", False),
        ("Class A shares", "Class B shares", False),
        ("Level 2 at June 3, 2024", "Level 2 (1) at May 4, 2025", True),
        ("Debt (Note 5)", "Debt, note 7", True),
    ],
)
def test_small_words_that_make_a_name_another(first, second, alike):
    assert (qualifiers(first) == qualifiers(second)) == alike


def test_calibrating_adapts_to_enough_labels_and_is_cautious_with_few(model, reports, calibration):
    def corpus(chosen):
        sources = [Source.untagged(report.id, "one", report.document) for report in chosen]
        return Corpus(sources, mine_series([report.document for report in chosen]), []), [r.vectors for r in chosen]

    few = calibrate(*corpus([annual(model, 2023), annual(model, 2024)]))
    assert (few.cases, few.matched > calibration.matched) == (0, True)
    assert calibrate(Corpus([], [], []), []).cases == 0

    adapted = calibrate(*corpus(reports[:3]), embed=model.embed_documents)
    assert adapted.cases >= 500
    assert adapted.matched >= calibration.matched
    assert not np.array_equal(adapted.own, calibration.own)
    (point,) = track([place(reports[4], 3, "Gross profit")], reports[5], adapted)
    assert (point.status, point.match) == ("matched", place(reports[5], 3, "Gross profit"))
