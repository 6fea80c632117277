"""Pages typed as text, so that a layout test shows its page."""

import io
import re
import textwrap

from reportlab.pdfgen.canvas import Canvas

from spangraph.layout import read_document
from spangraph.layout.document import NONE, Edge, Kind, Role

SIZE, PITCH, MARGIN = 8, 10, 30


def typed_pdf(*pages):
    """Each page in a fixed-width font. A line that ends in "!" is bold, and one that ends in "^" is half a line up."""
    pdf = io.BytesIO()
    canvas = Canvas(pdf, invariant=True)
    for page in pages:
        lines = textwrap.dedent(page).strip("\n").split("\n")
        height = max(792, PITCH * len(lines) + 2 * MARGIN)
        canvas.setPageSize((max(612, 0.6 * SIZE * max(map(len, lines)) + 2 * MARGIN), height))
        y = height - MARGIN
        for line in lines:
            y -= PITCH / 2 if line.endswith("^") else PITCH
            canvas.setFont("Courier-Bold" if line.rstrip("^").endswith("!") else "Courier", SIZE)
            for cell in re.finditer(r"\S+(?: \S+)*", line.rstrip("!^")):
                canvas.drawString(MARGIN + 0.6 * SIZE * cell.start(), y, cell[0])
        canvas.showPage()
    canvas.save()
    return pdf.getvalue()


class Typed:
    """Typed pages once read. Spans are named by their text, which must be unique."""

    def __init__(self, *pages):
        self.data = typed_pdf(*pages)
        self.document = read_document(self.data)

    def __getitem__(self, text):
        (index,) = (i for i, own in enumerate(self.document.text) if own == text)
        return index

    def block(self, first):
        document = self.document
        lines = (document.block == first) & (document.kind != Kind.FIGURE)
        return " ".join(document.text[i] for i in lines.nonzero()[0])

    def reads(self, text, edge):
        target = self.document.edges[self[text], edge]
        return None if target == NONE else self.block(target)

    def context(self, text):
        return self.document.span(self[text]).context

    def role(self, text):
        return Role(self.document.role[self[text]])

    def place(self, text):
        return tuple(
            int(column[self[text]]) for column in (self.document.table, self.document.row, self.document.column)
        )

    def sections(self, text):
        edges = Edge.SECTION, Edge.PARENT_SECTION, Edge.TOP_SECTION
        return [section for edge in edges if (section := self.reads(text, edge))]
