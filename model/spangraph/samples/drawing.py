"""One issue as a PDF."""

import io
from decimal import Decimal
from typing import Any

from reportlab.graphics.shapes import Drawing, Line, Rect, String
from reportlab.lib.colors import Color, HexColor, white
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table, TableStyle

from spangraph.samples import prose
from spangraph.samples.books import Books, Quarter
from spangraph.samples.statements import Statement

WIDTH, HEIGHT = LETTER
MARGIN = 60
MEASURE = WIDTH - 2 * MARGIN
REGULAR, BOLD = "Helvetica", "Helvetica-Bold"
INK, GREY, RULE = HexColor("#1c2128"), HexColor("#66707c"), HexColor("#b8c0ca")
BODY = ParagraphStyle("body", fontName=REGULAR, fontSize=10, leading=15, textColor=INK)
NOTE = ParagraphStyle("note", BODY, fontSize=8.5, leading=12, textColor=GREY)
NOTICE = "Sample document. The company and all of its figures are fictional."


def draw(books: Books, issue: Quarter, statements: dict[str, Statement]) -> bytes:
    colour = HexColor(books.company.colour)
    title = ParagraphStyle("title", BODY, fontName=BOLD, fontSize=17, leading=24, textColor=colour)
    heading = ParagraphStyle("heading", title, fontSize=11, leading=16, spaceBefore=16, spaceAfter=2)
    story: list[Flowable] = [Spacer(1, 1), PageBreak(), Paragraph("Review of the Quarter", title)]
    for name, text in prose.review(books, issue).items():
        story += [Paragraph(name, heading), Paragraph(text, BODY)]
    story += [Paragraph(f"{books.company.sales_label} by quarter, in millions", heading), _chart(books, issue, colour)]
    notes = prose.notes(books, issue)
    for name, statement in statements.items():
        story += [PageBreak(), Paragraph(statement.title, title), Paragraph(f"({statement.units}; unaudited)", NOTE)]
        story += [Spacer(1, 14), _table(statement, colour), Spacer(1, 16), Paragraph(notes.get(name, ""), NOTE)]
    output = io.BytesIO()
    edge = MARGIN - 6  # the frame adds its own padding
    SimpleDocTemplate(
        output,
        pagesize=LETTER,
        leftMargin=edge,
        rightMargin=edge,
        topMargin=edge + 14,
        bottomMargin=edge,
        title=f"{books.company.name} Q{issue.number} {issue.year} (sample)",
        author=books.company.name,
        subject=NOTICE,
        invariant=True,
    ).build(
        story,
        onFirstPage=lambda canvas, _: _cover(canvas, books, issue, colour),
        onLaterPages=lambda canvas, _: _margins(canvas, books, issue),
    )
    return output.getvalue()


def _tint(colour: Color, strength: float) -> Color:
    red, green, blue = (1 - (1 - channel) * strength for channel in colour.rgb())
    return Color(red, green, blue)


def _write(canvas: Canvas, x: float, y: float, text: str, size: float, colour: Color, font: str = REGULAR) -> None:
    canvas.setFillColor(colour)
    canvas.setFont(font, size)
    canvas.drawString(x, y, text)


def _cover(canvas: Canvas, books: Books, issue: Quarter, colour: Color) -> None:
    company, flows = books.company, books.flows(issue, 1, issue)
    canvas.setFillColor(colour)
    canvas.rect(0, 360, WIDTH, HEIGHT - 360, stroke=0, fill=1)
    canvas.setStrokeColor(_tint(colour, 0.8))
    for radius in range(40, 220, 30):
        canvas.circle(WIDTH - 40, HEIGHT - 30, radius)
    _write(canvas, MARGIN, 720, "SAMPLE", 11, _tint(colour, 0.3), BOLD)
    _write(canvas, MARGIN, 505, company.name, 27, white, BOLD)
    _write(canvas, MARGIN, 460, "Quarterly Report", 20, white)
    _write(
        canvas, MARGIN, 432, f"For the quarterly period ended {issue.last_day}, {issue.year}", 13, _tint(colour, 0.2)
    )
    _write(canvas, MARGIN, 305, f"The company {company.business}.", 11, INK)
    highlights = {company.sales_label: "sales", company.income_label: "operating", "Net income": "net"}
    canvas.setStrokeColor(colour)
    for place, (label, name) in enumerate(highlights.items()):
        x = MARGIN + place * (MEASURE + 24) / 3
        canvas.line(x, 255, x + (MEASURE - 48) / 3, 255)
        _write(canvas, x, 235, label, 10, GREY)
        _write(canvas, x, 210, prose.millions(flows[name]), 18, colour, BOLD)
    _write(canvas, MARGIN, 40, NOTICE, 8, GREY)


def _margins(canvas: Canvas, books: Books, issue: Quarter) -> None:
    _write(canvas, MARGIN, HEIGHT - 44, books.company.name, 8, GREY)
    canvas.drawRightString(WIDTH - MARGIN, HEIGHT - 44, f"{issue.ordinal.title()} Quarter {issue.year}")
    canvas.drawString(MARGIN, 40, NOTICE)
    canvas.drawRightString(WIDTH - MARGIN, 40, str(canvas.getPageNumber()))
    canvas.setStrokeColor(RULE)
    canvas.setLineWidth(0.5)
    canvas.line(MARGIN, HEIGHT - 51, WIDTH - MARGIN, HEIGHT - 51)


def _chart(books: Books, issue: Quarter, colour: Color) -> Drawing:
    quarters = [issue.plus(back) for back in range(-4, 1)]
    sales = [books.flows(quarter, 1, issue)["sales"] for quarter in quarters]
    chart, step = Drawing(MEASURE, 210), MEASURE / len(quarters)
    for place, (quarter, amount) in enumerate(zip(quarters, sales, strict=True)):
        x, height = (place + 0.5) * step, 155 * amount / max(sales)
        fill = colour if quarter == issue else _tint(colour, 0.35)
        chart.add(Rect(x - 28, 20, 56, height, fillColor=fill, strokeColor=None))  # type: ignore[arg-type]
        for y, text in (height + 26, f"${amount / 1000:,.1f}"), (6, f"Q{quarter.number} {quarter.year}"):
            chart.add(String(x, y, text, fontName=REGULAR, fontSize=9, fillColor=INK, textAnchor="middle"))
    chart.add(Line(0, 20, MEASURE, 20, strokeColor=RULE, strokeWidth=0.5))
    return chart


def _printed(value: Decimal, dollar: bool) -> str:
    digits = "—" if value == 0 else f"({-value:,})" if value < 0 else f"{value:,}"
    return f"${digits}" if dollar else digits


def _table(statement: Statement, colour: Color) -> Table:
    count = len(statement.columns)
    each = count // len(statement.groups)
    cells = [
        [""] + [text for group in statement.groups for text in [group] + [""] * (each - 1)],
        ["", *statement.columns],
    ]
    style: list[Any] = [
        ("FONT", (0, 0), (-1, -1), REGULAR, 9),
        ("TEXTCOLOR", (0, 0), (-1, -1), INK),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        ("FONT", (0, 0), (-1, 1), BOLD, 8),
        ("LINEBELOW", (0, 1), (-1, 1), 1, colour),
    ]
    if each > 1:
        for first in range(1, count, each):
            style += [("SPAN", (first, 0), (first + each - 1, 0))]
    for number, row in enumerate(statement.rows, start=2):
        start, end = (0, number), (-1, number)
        dollar = number == 3 or row.style == "total" or row.section == "Earnings per share"
        cells.append([row.label, *(_printed(value, dollar) for value in row.values)])
        if row.style == "heading":
            style += [("FONT", start, end, BOLD, 9), ("TEXTCOLOR", start, end, colour)]
        elif row.section:
            style += [("LEFTPADDING", start, start, 18)]
        if row.style in ("subtotal", "total"):
            style += [("LINEABOVE", (1, number), end, 0.5, RULE)]
        if row.style == "total":
            style += [("FONT", start, end, BOLD, 9), ("BACKGROUND", start, end, _tint(colour, 0.09))]
        # A closing bracket hangs outside the column of digits.
        style += [("RIGHTPADDING", (n, number), (n, number), 3) for n, value in enumerate(row.values, 1) if value < 0]
    width = 78 if count > 2 else 92
    return Table(cells, [MEASURE - count * width] + [width] * count, 20, TableStyle(style))
