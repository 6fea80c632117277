import numpy as np
import pytest

from spangraph.layout import read_document
from spangraph.report import Report
from spangraph_server.store.anchors import Anchor
from tests.pdfs import Sketch


def report(figure, x=300):
    sketch = Sketch().text(50, 100, "Revenue").text(x, 100, figure, right=True)
    sketch.text(50, 111, "Costs").text(300, 111, "1,247", right=True)
    document = read_document(sketch.text(50, 200, "Prices rose 12% in the year.").pdf())
    return Report("r", document, np.zeros((len(document), 2), np.float16))


def anchor(text):
    found = report("$ 1,247")
    span = found[list(found.document.text).index(text)].span
    return Anchor("r", "r.pdf", span.page, span.bbox, span.text, span.value is not None)


@pytest.mark.parametrize(("figure", "x"), [("$ 1,247", 300), ("1,247", 300), ("(1,247)", 303)])
def test_a_figure_is_found_though_it_is_cut_otherwise(figure, x):
    place = anchor("$ 1,247").find(report(figure, x))
    assert place.span.text == figure and place.span.bbox[1] < 100


@pytest.mark.parametrize(("figure", "x"), [("$ 1,241", 300), ("$ 1,247", 400)])
def test_neither_another_figure_in_its_place_nor_its_repeat_below_stands_in(figure, x):
    assert anchor("$ 1,247").find(report(figure, x)) is None


@pytest.mark.parametrize("text", ["12%", "Prices rose 12% in the year."])
def test_a_line_and_the_figure_in_it_stay_apart(text):
    assert anchor(text).find(report("5")).span.text == text
