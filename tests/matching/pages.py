"""Small reports drawn from lists of rows, and ways to find a figure in them."""

import io

from reportlab.pdfgen.canvas import Canvas

from spangraph.layout import read_document


def table_pdf(title, headings, rows, prose=()):
    """`rows` are (label, cells...)."""
    out = io.BytesIO()
    canvas = Canvas(out, (612, 792), invariant=True)
    canvas.setFont("Helvetica-Bold", 11)
    canvas.drawString(50, 740, title)
    y = 705
    for number, (label, *cells) in enumerate([("", *headings), *rows]):
        canvas.setFont("Helvetica" if number else "Helvetica-Bold", 9)
        canvas.drawString(50, y, label)
        for column, cell in enumerate(cells):
            canvas.drawRightString(300 + 80 * column, y, cell if isinstance(cell, str) else f"{cell:,}")
        y -= 14
    for line in prose:
        y -= 30
        canvas.drawString(50, y, line)
    canvas.save()
    return out.getvalue()


def table(*arguments, **options):
    return read_document(table_pdf(*arguments, **options))


def showing(document, text):
    """The one span with this text."""
    (span,) = (i for i, own in enumerate(document.text) if own == text)
    return span


def cell(document, page, row, column=0, section=None):
    spans = (document.span(i) for i in document.on_page(page) if document.column[i] == column)
    return next(
        span.index
        for span in spans
        if span.value is not None and span.context.row == row and section in (None, span.context.section)
    )


def centre(document, span):
    x0, top, x1, bottom = document.box[span].tolist()
    return int(document.page[span]), round((x0 + x1) / 2, 1), round((top + bottom) / 2, 1)
