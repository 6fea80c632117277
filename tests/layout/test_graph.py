"""The paper's edges and hops, and what holds for every document."""

import io
import pickle
import random

import numpy as np
import pytest
from PIL import Image

from spangraph.errors import UnusablePdf
from spangraph.layout import assemble, lay_out, read_document
from spangraph.layout.document import NONE, Edge, Kind, Role
from spangraph.layout.drawing import draw_page
from spangraph.layout.graph import hops_within
from tests.layout.typed import Typed, typed_pdf

GRID = """
    Items      2023      2022
    Cash        101       102
    Stock       201       202
    Plant       301       302
"""
WORDS = [
    "Total", "Net sales", "of the year and", "Assets:", "2023", "2022", "1,234", "(56)", "7", "-", "$", "%", "n/a", "*",
    "June 30, 2023", "(in millions)", "Q1'24", "a)", "We paid $5 million in the year.", "1.5 to 2.5", "Note 3. Tax",
]  # fmt: skip


def scattered(rng):
    """A page of loosely aligned words, which is a table in places."""
    lines = []
    pitch = rng.choice([9, 14, 22])
    for _ in range(rng.randint(1, 30)):
        pool = rng.choice([WORDS, WORDS[4:14], WORDS[6:10]])
        cells = [
            rng.choice(WORDS if at == 0 else pool) if rng.random() < 0.7 else "" for at in range(rng.randint(0, 7))
        ]
        lines.append("  ".join(cell.rjust(pitch) for cell in cells) + rng.choice(["", "", "", "!", "^"]))
    return "Start\n" + "\n".join(lines)


def test_the_four_edges_lead_to_the_closest_span():
    page = Typed(GRID)
    assert [page.reads("201", edge) for edge in (Edge.UP, Edge.DOWN, Edge.LEFT, Edge.RIGHT)] == [
        "101",
        "301",
        "Stock",
        "202",
    ]
    assert (page.reads("302", Edge.DOWN), page.reads("302", Edge.RIGHT)) == (None, None)


@pytest.mark.parametrize("most", [1, 2, 5])
def test_hops_on_a_grid_are_its_manhattan_distances(most):
    document = Typed(GRID).document
    hops = hops_within(document, most)
    for span in range(12):
        found = {
            int(other): (int(vertical), int(horizontal))
            for other, vertical, horizontal in zip(
                hops.neighbours[span], hops.vertical[span], hops.horizontal[span], strict=True
            )
            if other != NONE
        }
        offsets = {other: (other // 3 - span // 3, other % 3 - span % 3) for other in range(12)}
        assert found == {other: offset for other, offset in offsets.items() if abs(offset[0]) + abs(offset[1]) <= most}
        assert hops.neighbours[span, 0] == span


def test_pages_laid_out_apart_give_the_same_document():
    data = typed_pdf(GRID, "Debt        401       402\nLeases      501       502", GRID)
    pages = [pickle.loads(pickle.dumps(page)) for n in (1, 2, 3) for page in lay_out(data, range(n, n + 1))]
    assert assemble(pages).to_bytes() == read_document(data).to_bytes()


def test_a_blank_page_is_kept_and_a_blank_document_refused():
    assert read_document(typed_pdf("", GRID, "")).page_count == 3
    with pytest.raises(UnusablePdf) as refusal:
        read_document(typed_pdf(""))
    assert refusal.value.code == "no_text"


@pytest.mark.parametrize("seed", range(25))
def test_any_page_gives_a_consistent_document(seed):
    rng = random.Random(seed)
    document = read_document(typed_pdf(*(scattered(rng) for _ in range(6))))
    edges, block = document.edges, document.block
    assert edges.min() >= NONE and edges.max() < len(document)
    assert (block[block] == block).all() and (block <= np.arange(len(document))).all()
    assert (document.page[block] == document.page).all()
    read = np.delete(edges[:, Edge.ROW :], Edge.HOST - Edge.ROW, axis=1)
    targets = read[read != NONE]
    assert (block[targets] == targets).all()
    places = np.column_stack([document.page, document.box])[document.kind != Kind.FIGURE]
    assert len(np.unique(places, axis=0)) == len(places)
    body = document.role == Role.BODY
    assert (document.kind[body] == Kind.CELL).all()
    assert (
        min(
            document.table[body].min(initial=0), document.row[body].min(initial=0), document.column[body].min(initial=0)
        )
        == 0
    )
    for figure in np.flatnonzero(document.kind == Kind.FIGURE):
        assert document.text[edges[figure, Edge.HOST]][document.offset[figure] :].startswith(document.text[figure])


def test_a_dense_page_keeps_every_cell_in_its_place():
    rows = [
        f"Item {chr(97 + row % 26)}   " + "".join(f"{row * 100 + n:9,}" for n in range(40)) for row in range(10, 110)
    ]
    page = Typed(" " * 9 + "".join(f"{year:9}" for year in range(1985, 2025)) + "\n" + "\n".join(rows))
    assert (page.place("10,939"), page.context("10,939").column) == ((0, 99, 39), "2024")
    assert page.reads("10,939", Edge.UP) == "10,839"


def test_a_drawing_tints_cells_and_shows_a_span_s_edges():
    page = Typed(GRID)
    plain, linked = (draw_page(page.data, page.document, 1, span) for span in (None, page["302"]))
    x0, top, _, _ = page.document.box[page["101"]] * 2
    red, _, blue = Image.open(io.BytesIO(plain)).getpixel((int(x0) + 1, int(top) + 1))
    assert blue > red
    assert plain != linked
