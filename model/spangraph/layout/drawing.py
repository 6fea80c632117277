"""Draw what was read over the page itself."""

import io

import numpy as np
from PIL import Image, ImageDraw

from spangraph.layout.document import NONE, Document, Edge, Role
from spangraph.reading import render_page

COLOURS = {
    Role.PROSE: (150, 150, 150),
    Role.TITLE: (200, 0, 200),
    Role.HEADING: (255, 130, 0),
    Role.SECTION: (230, 0, 0),
    Role.LABEL: (0, 170, 0),
    Role.BODY: (0, 110, 255),
    Role.INLINE: (0, 200, 200),
    Role.MARGIN: (120, 90, 0),
}


def draw_page(data: bytes, document: Document, number: int, span: int | None = None, scale: float = 2.0) -> bytes:
    """A PNG of one page of a prepared PDF, with each block tinted by its role and each table framed.

    A bar under a heading reaches over the cells that read it. Given a span, a named line follows each of its edges.
    """
    image = Image.open(io.BytesIO(render_page(data, number, scale))).convert("RGB")
    pen = ImageDraw.Draw(image, "RGBA")
    on_page = document.on_page(number)
    spans = np.array(on_page, np.intp)
    box = document.box.astype(np.float64) * scale
    role, block, table = document.role[spans], document.block[spans], document.table[spans]

    def bounds(members: np.ndarray) -> list[float]:
        return [*box[members, :2].min(0).tolist(), *box[members, 2:].max(0).tolist()]

    for first in np.unique(block).tolist():
        colour = COLOURS[Role(document.role[first])]
        pen.rectangle(bounds(spans[block == first]), (*colour, 40), colour)
    for figure in spans[role == Role.INLINE].tolist():
        pen.rectangle(box[figure].tolist(), (*COLOURS[Role.INLINE], 60))
    for which in np.unique(table[table != NONE]).tolist():
        x0, top, x1, bottom = bounds(spans[table == which])
        pen.rectangle((x0 - 3, top - 3, x1 + 3, bottom + 3), outline="black")
    cells = spans[role == Role.BODY]
    headings = document.edges[cells, Edge.HEADING : Edge.HEADING_4 + 1]  # [cells, 4]
    for heading in np.intersect1d(headings, spans).tolist():
        x0, _, x1, _ = bounds(cells[(headings == heading).any(1)])
        bottom = bounds(spans[block == heading])[3]
        pen.line((x0, bottom, x1, bottom), COLOURS[Role.HEADING], 3)

    for edge in Edge if span is not None else ():
        target = int(document.edges[span, edge])
        if target in on_page:
            start, end = (((box[i, :2] + box[i, 2:]) / 2).tolist() for i in (span, target))
            pen.line((*start, *end), (220, 0, 0, 160), 2)
            pen.text(end, edge.name.lower(), (160, 0, 0), stroke_width=2, stroke_fill="white")
    png = io.BytesIO()
    image.save(png, "PNG")
    return png.getvalue()
