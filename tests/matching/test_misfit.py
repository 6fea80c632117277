"""The vectors here are made up, so that the nearest span is a wrong one whatever the weights."""

import numpy as np
import pytest

from spangraph.matching.search import Query, search
from spangraph.report import Report
from tests.matching.pages import showing, table

SENTENCE = "The company borrows mainly to pay for aircraft, and repays its lenders from operations."


def report(name, document, cosines):
    """Spans with these texts have these cosines with the first axis. The rest lie on the third."""
    vectors = np.tile(np.array([0, 0, 1], np.float16), (len(document), 1))
    for text, cosine in cosines.items():
        vectors[showing(document, text)] = cosine, np.sqrt(1 - cosine**2), 0
    return Report(name, document, vectors)


def best(source, text, target):
    return search(Query.of_span(source[showing(source.document, text)]), [target], k=1)[0]


def debts(year, *rows):
    return table("Debt", [str(year), str(year - 1)], [("Leases", 77, 78), *rows])


def test_a_reworded_row_that_repeats_the_figure_beats_a_row_that_only_reads_alike():
    old = report("old", debts(2023, ("Total debt", 24_820, 21_301), ("Fees", 5, 6)), {"24,820": 1})
    rows = ("Face value", 33_174, 24_820), ("Total debt service", 51_038, 44_444)
    new = report("new", debts(2024, *rows), {"33,174": 0.85, "24,820": 0.8, "51,038": 0.92})
    assert best(old, "24,820", new).span.text == "33,174"


def test_with_no_repeat_the_nearest_wins_and_keeps_its_cosine():
    old = report("old", debts(2019, ("Total debt", 24_820, 21_301), ("Fees", 5, 6)), {"24,820": 1})
    rows = ("Face value", 33_174, 31_111), ("Total debt service", 51_038, 44_444)
    hit = best(old, "24,820", report("new", debts(2024, *rows), {"33,174": 0.85, "51,038": 0.92}))
    assert (hit.span.text, round(hit.score, 2)) == ("51,038", 0.92)


def test_the_prior_year_loses_to_the_period_with_the_picks_role():
    old = report("old", debts(2019, ("Total debt", 24_820, 21_301), ("Fees", 5, 6)), {"24,820": 1})
    new = report("new", debts(2024, ("Total debt", 33_174, 31_111), ("Fees", 8, 9)), {"33,174": 0.85, "31,111": 0.9})
    assert best(old, "24,820", new).span.text == "33,174"


@pytest.mark.parametrize(
    ("words", "found"), [("total debt 2024", "33,174"), ("how the company pays for new aircraft", SENTENCE)]
)
def test_a_few_words_mean_a_figure_and_more_may_mean_a_line(words, found):
    document = table("Debt", ["2024", "2023"], [("Leases", 77, 78), ("Total debt", 33_174, 31_111)], [SENTENCE])
    target = report("one", document, {"33,174": 0.6, SENTENCE: 0.66})
    assert search(Query.of_text(words, np.array([1.0, 0, 0])), [target], k=1)[0].span.text == found


def test_an_amount_finds_an_amount_before_a_percentage_or_a_label():
    old = report("old", debts(2019, ("Total debt", 24_820, 21_301), ("Fees", 5, 6)), {"24,820": 1})
    rows = ("Total debt", 33_174, 31_111), ("Rate", "4.5%", "4.1%")
    new = report("new", debts(2024, *rows), {"33,174": 0.85, "4.5%": 0.9, "Total debt": 0.9})
    assert best(old, "24,820", new).span.text == "33,174"
