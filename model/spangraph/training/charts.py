"""Line charts as SVG, for loss curves and the paper's figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from reportlab.graphics import renderSVG
from reportlab.graphics.charts.lineplots import LinePlot
from reportlab.graphics.shapes import Drawing, Rect, String
from reportlab.lib import colors

_COLOURS = [colors.HexColor(code) for code in ("#1f5fa8", "#d1620a", "#2d8a4e", "#6b6b6b")]


def draw_lines(path: Path, title: str, across: str, lines: Mapping[str, Sequence[tuple[float, float]]]) -> None:
    drawing = Drawing(560, 300)
    paper = Rect(0, 0, 560, 300)
    paper.setProperties({"fillColor": colors.white, "strokeColor": None})
    drawing.add(paper)
    plot = LinePlot()
    plot.x, plot.y, plot.width, plot.height = 50, 45, 380, 215
    plot.data = [list(points) for points in lines.values()]
    plot.yValueAxis.visibleGrid, plot.yValueAxis.gridStrokeColor = True, colors.HexColor("#e2e2e2")
    plot.xValueAxis.labels.fontName = plot.yValueAxis.labels.fontName = "Helvetica"
    for index, name in enumerate(lines):
        colour = _COLOURS[index % len(_COLOURS)]
        plot.lines[index].strokeColor, plot.lines[index].strokeWidth = colour, 1.6
        drawing.add(String(445, 250 - 16 * index, name, fontName="Helvetica", fontSize=10, fillColor=colour))
    drawing.add(plot)
    drawing.add(String(50, 277, title, fontName="Helvetica-Bold", fontSize=12))
    drawing.add(String(240, 12, across, fontName="Helvetica", fontSize=10, textAnchor="middle"))
    renderSVG.drawToFile(drawing, str(path))
