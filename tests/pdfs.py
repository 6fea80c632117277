"""Draws the PDFs that tests read. Positions are in points from the top left, and y is a baseline."""

import io
import re
from itertools import groupby
from textwrap import dedent

from PIL import Image
from pypdf import PdfWriter
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from spangraph.layout.spans import cut_spans
from spangraph.reading import prepare, read_pages, render_page

WIDTH, HEIGHT = 612, 792


class Sketch:
    """A PDF in the making. Each method returns the sketch, and `canvas` is there for anything else."""

    def __init__(self, width=WIDTH, height=HEIGHT):
        self.canvas, self.height = Canvas(None, (width, height), invariant=True), height

    def text(self, x, y, text, size=10, font="Helvetica", right=False, angle=0, **spacing):
        """Starts at x, or ends there. `spacing` takes reportlab's charSpace, wordSpace and mode."""
        self.canvas.saveState()
        self.canvas.translate(x, self.height - y)
        self.canvas.rotate(angle)
        self.canvas.setFont(font, size)
        self.canvas.drawString(-width_of(text, size, font) if right else 0, 0, text, **spacing)
        self.canvas.restoreState()
        return self

    def justified(self, x, y, width, lines, size=10, font="Times-Roman"):
        for number, line in enumerate(lines):
            stretch = (width - width_of(line, size, font)) / line.count(" ")
            self.text(x, y + 1.2 * size * number, line, size, font, wordSpace=stretch)
        return self

    def drawing(self, drawing, x=50, y=80, pitch=6, leading=14, **style):
        """Sets an ASCII drawing in a proportional font. Two spaces part cells, and figures keep their right edges."""
        for row, line in enumerate(dedent(drawing).strip("\n").splitlines()):
            for cell in re.finditer(r"\S+(?: \S+)*", line):
                right = cell.start() > 0 and not re.search("[A-Za-z]", cell[0])
                column = cell.end() if right else cell.start()
                self.text(x + pitch * column, y + leading * row, cell[0], right=right, **style)
        return self

    def rule(self, x0, top, x1, bottom):
        self.canvas.line(x0, self.height - top, x1, self.height - bottom)
        return self

    def scan(self, data, angle=0):
        """Fills the page with a picture of another PDF's first page."""
        picture = Image.open(io.BytesIO(render_page(data, 1, 2))).convert("L")
        picture = picture.rotate(angle, Image.Resampling.BICUBIC, expand=angle % 90 == 0, fillcolor=255)
        self.canvas.drawImage(ImageReader(picture), 0, 0, *self.canvas._pagesize)
        return self

    def next_page(self):
        self.canvas.showPage()
        return self

    def pdf(self):
        self.canvas.showPage()
        return self.canvas.getpdfdata()


def width_of(text, size=10, font="Helvetica"):
    return stringWidth(text, font, size)


def edited(data, edit):
    """The PDF after `edit` has changed it through a pypdf writer."""
    writer, out = PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    edit(writer)
    writer.write(out)
    return out.getvalue()


def stream(content, entries=""):
    content = content.encode("latin-1") if isinstance(content, str) else content
    return b"<< %b /Length %d >>\nstream\n%b\nendstream" % (entries.encode(), len(content), content)


def raw_pdf(content, font="/Subtype /Type1 /BaseFont /Helvetica", *objects, resources=""):
    """One page from a content stream, with `font` as /F1 and any further objects numbered from 6."""
    bodies = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] /Contents 4 0 R"
        f" /Resources << /Font << /F1 5 0 R >> {resources} >> >>",
        stream(content),
        f"<< /Type /Font {font} >>",
        *objects,
    ]
    data, table = b"%PDF-1.7\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(bodies) + 1)
    for number, body in enumerate(bodies, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body.encode() if isinstance(body, str) else body)
    return data + table + b"trailer << /Root 1 0 R /Size %d >>\nstartxref\n%d\n%%%%EOF\n" % (len(bodies) + 1, len(data))


def in_any_script(*placed, em=0.5, extra=""):
    """Draws each (x, y, glyphs) from left to right in a 10-point font whose glyphs are `em` wide and mean anything."""
    glyphs = sorted({glyph for _, _, text in placed for glyph in text} - {" "})
    code = {glyph: f"{0x30 + number:02x}" for number, glyph in enumerate(glyphs)} | {" ": "20"}
    pairs = " ".join(f"<{code[glyph]}> <{glyph.encode('utf-16-be').hex()}>" for glyph in code)
    to_unicode = (
        f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange {len(code)} beginbfchar {pairs} endbfchar"
    )
    shown = (f"BT /F1 10 Tf {x} {HEIGHT - y} Td <{''.join(map(code.get, text))}> Tj ET" for x, y, text in placed)
    widths = f"/FirstChar 32 /LastChar 126 /Widths [250 {f'{em * 1000} ' * 94}]"
    font = f"/Subtype /Type1 /BaseFont /Any {widths} /ToUnicode 6 0 R"
    return raw_pdf(" ".join([*shown, extra]), font, stream(to_unicode + " endcmap"))


def pages_of(data, password=None):
    prepared = prepare(data, password)
    return [cut_spans(words) for words in read_pages(prepared.data, range(1, prepared.pages + 1))]


def lines_of(data, password=None):
    """The first page's lines, each with " | " between its spans."""
    spans = pages_of(data, password)[0]
    return [" | ".join(spans.text[i] for i in line) for _, line in groupby(range(len(spans)), spans.line.__getitem__)]


def text_at(spans, x, y):
    """The spans that hold a point of the page as a viewer shows it."""
    boxes = spans.shown(spans.box).tolist()
    return [
        text for text, box in zip(spans.text, boxes, strict=True) if box[0] <= x <= box[2] and box[1] <= y <= box[3]
    ]
