"""The formats, from tables that are written out here."""

import csv
import io
import json
from decimal import Decimal

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader
from pypdf.generic import RectangleObject

from spangraph.layout import read_document
from spangraph.reading import render_page
from spangraph_server.exports.formats import FORMATS, links_to
from spangraph_server.exports.grid import Grid
from spangraph_server.exports.highlights import highlight
from spangraph_server.exports.marks import Mark
from spangraph_server.exports.pages import write_page
from tests.pdfs import Sketch, edited

TOP, LEFT = 6, 5  # of the workbook's first value, from 1


def figure(text, scale=10**6, unit="USD", months=3, status="matched"):
    try:
        value = float(text.replace(",", ""))
    except ValueError:
        value = None
    span = {"text": text, "value": value, "scale": scale, "unit": unit, "page": 4, "bbox": [1.5, 2, 30, 12]}
    span |= {
        "period": {"end": "2024-03-31", "months": months},
        "context": dict.fromkeys(("row", "column", "section", "title")),
    }
    point = {"status": status, "confidence": 0.9, "evidence": ["same label"], "alternatives": []}
    return point | {"match": None if status == "absent" else span, "restatement": None, "review": None}


def table(*rows, label="Sales", name="q.pdf"):
    for r, row in enumerate(rows):
        for d, point in enumerate(row):
            point["document"] = f"d{d}"
            if point["match"]:
                point["match"] |= {"document": f"d{d}", "id": f"d{d}-{r}"}
    facts = {"name": name, "status": "ready", "period_end": "2024-03-31", "period_year": 2024, "unread_pages": []}
    pick = {"label": label, "qualifier": "", "notice": None, "query": None}
    return {
        "documents": [{"id": f"d{d}", **facts} for d in range(len(rows[0]))],
        "pending": [],
        "series": [{**pick, "span": row[0]["match"], "points": list(row)} for row in rows],
    }


def written(kind, content, scale=None, title="Title"):
    return FORMATS[kind].write(Grid.of(content, title, scale), links_to("http://example.test/"))


def csv_rows(content, delimiter=",", **options):
    return list(csv.reader(io.StringIO(written("csv", content, **options).decode("utf-8-sig")), delimiter=delimiter))


def workbook(content, **options):
    return openpyxl.load_workbook(io.BytesIO(written("xlsx", content, **options)))


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (
            [figure("1,247"), figure("1,300,500", 1000), figure("-1.4", 10**9)],
            ["USD", "millions", "1247", "1300.500", "-1400"],
        ),
        ([figure("35,861", 1000, "shares")], ["shares", "millions", "35.861"]),
        (
            [figure("2.50", 1, "USD/share"), figure("2.60", 1), figure("2.70", None, None)],
            ["USD/share", "units", "2.50", "2.60", "2.70"],
        ),
        ([figure("8.2", 1, "percent"), figure("9", 10**6, None)], ["percent", "units", "8.2", "9 (millions)"]),
        ([figure("161,000", 1, None)], ["", "units", "161000"]),
        ([figure("12"), figure("13", None)], ["USD", "millions", "12", "13 (scale unknown)"]),
        ([figure("12", None), figure("13", None)], ["USD", "scale unknown", "12", "13"]),
        ([figure("12"), figure("13", unit="EUR")], ["USD", "millions", "12", "13 (EUR, millions)"]),
        (
            [figure("12"), figure("11"), figure("1.5", 1, "USD/share")],
            ["USD", "millions", "12", "11", "1.5 (USD/share)"],
        ),
        (
            [figure("12"), figure("13", status="uncertain"), figure("", status="absent")],
            ["USD", "millions", "12", "uncertain: 13", "absent"],
        ),
        ([figure("0"), figure("n/a", None, None)], ["USD", "millions", "0", "n/a"]),
    ],
)
def test_a_value_is_a_number_only_in_its_rows_unit_and_scale(row, expected):
    line = csv_rows(table(row), scale=10**6)[1]
    assert line[2:4] + line[4:-1:2] == expected


def test_a_csv_says_when_an_absent_figure_may_be_on_an_unread_page():
    content = table([figure("12"), figure("", status="absent")], [figure("5"), figure("6")])
    content["documents"][1]["unread_pages"] = [7, 8]
    notes = [line[-1] for line in csv_rows(content)[1:]]
    assert notes == ["2 pages of q.pdf could not be read, the first being page 7.", ""]


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(st.integers(-(10**9), 10**9), st.integers(0, 3), *[st.sampled_from([1, 10**3, 10**6, 10**7, 10**9])] * 2)
def test_rescaling_loses_no_digit(digits, decimals, printed_in, stated):
    printed = Decimal(digits).scaleb(-decimals)
    line = csv_rows(table([figure(f"{printed:,f}", printed_in)]), scale=stated)[1]
    assert Decimal(line[4]) * stated == printed * printed_in


def test_the_stated_scale_is_the_commonest_among_amounts():
    content = table(
        [figure("5", 1000), figure("6", 1000), figure("7")], [figure("1.1", 1, "USD/share") for _ in range(3)]
    )
    assert workbook(content)["Figures"]["A2"].value.startswith("Amounts in thousands.")


def test_the_workbook_shows_lengths_doubts_and_restatements_on_real_numbers():
    row = [
        figure("10"),
        figure("20", months=9),
        figure("30", status="uncertain"),
        figure("40", months=None),
        figure("50", months=0),
    ]
    content = table(row)
    later = {**row[3]["match"], "id": "other", "text": "11"}
    row[0]["restatement"] = row[3]["restatement"] = {"original": row[0]["match"], "restated": later}
    book = workbook(content)
    cells = [book["Figures"].cell(TOP, LEFT + i) for i in range(5)]
    assert [cell.value for cell in cells] == [10, 20, 30, 40, 50]
    for cell, length in zip(cells, ["3 mo", "9 mo", "3 mo", "? mo", "bal."], strict=True):
        assert f'"{length}"' in cell.number_format
    assert book["Figures"].cell(TOP, LEFT - 1).value.startswith("mixed")
    restated, plain, uncertain, restating, _ = (cell.fill.fgColor.rgb for cell in cells)
    assert len({restated, plain, uncertain}) == 3 and restating == restated
    assert "Restated to 11" in cells[0].comment.text and "from 10 to 11" in cells[3].comment.text
    assert cells[1].hyperlink.target == "http://example.test/?document=d1&page=4&box=1.5,2,30,12"
    assert [line[3] for line in book["Sources"].iter_rows(min_row=2, values_only=True)] == [p["status"] for p in row]

    line = csv_rows(content)[1]
    assert line[5:9:2] == ["3 months to 2024-03-31", "9 months to 2024-03-31"] and "Restated to 11" in line[-1]
    points = json.loads(written("json", content))["series"][0]["points"]
    assert [(point["value"], point["months"]) for point in points[1:3]] == [(20, 9), (None, 3)]


def test_an_empty_tracker_exports(server, series, save):
    tracker = save([])
    assert openpyxl.load_workbook(io.BytesIO(tracker.download("export.xlsx")))["Figures"].max_row == TOP - 1
    assert not PdfReader(io.BytesIO(tracker.download(f"documents/{series[0]}/highlighted.pdf"))).pages[2].annotations


def test_documents_that_are_not_ready_keep_a_column_and_equal_names_stay_apart():
    content = table([figure("1"), figure("2")])
    content["pending"] = [{"name": "late.pdf", "status": "queued"}]
    header, line = csv_rows(content)
    assert dict(zip(header[4:-1:2], line[4:-1:2], strict=True)) == {
        "q.pdf": "1",
        "q.pdf (2)": "2",
        "late.pdf": "not read yet",
    }
    assert workbook(content)["Figures"].cell(TOP, LEFT + 2).value == "not read yet"


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-A1", "@SUM(1)", "\t=1+1", "a\n=1+1", "a;=1+1", "{=1+1}", "<r><t>x</r>", "a\0\x1b\ud7ff=1"]
)
def test_text_stays_text(text):
    content = table([figure(text), figure(text, status="uncertain")], label=text, name=text)
    for delimiter in ",;":
        fields = [field for line in csv_rows(content, delimiter) for field in line]
        assert not [field for field in fields if field.lstrip().startswith(tuple("=+-@"))]
    for sheet in workbook(content, title=text):
        assert not [cell for line in sheet.iter_rows() for cell in line if cell.data_type == "f"]


def test_a_source_page_shows_markup_as_text():
    span = {**figure("1")["match"], "id": "d-7"}
    html = write_page("<img src=x>{}", "a.pdf", b"", (100, 100), [Mark(span, "matched", '"><script>')]).decode()
    assert "<script" not in html and "<img src=x" not in html
    assert 'id="s7"' in html and "left:1.500%;top:2.000%;width:28.500%;height:10.000%" in html


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_highlight_covers_its_figure_on_a_turned_and_cropped_page(rotation):
    def turn_and_crop(writer):
        writer.pages[0].rotate(rotation).cropbox = RectangleObject([40, 300, 500, 760])

    pdf = edited(Sketch().text(200, 200, "1,247", angle=rotation).pdf(), turn_and_crop)
    found = read_document(pdf).span(0)
    marked = highlight(pdf, [Mark({"page": 1, "bbox": list(found.bbox)}, "uncertain", "Umsätze: 1,247")])

    before, after = (np.array(Image.open(io.BytesIO(render_page(one, 1, 1))), int) for one in (pdf, marked))
    ink, changed = np.argwhere(before.sum(axis=2) < 500), np.argwhere((before != after).any(axis=2))
    assert (changed.min(axis=0) <= ink.min(axis=0)).all() and (changed.max(axis=0) >= ink.max(axis=0)).all()
    assert np.abs(np.r_[changed.min(axis=0) - ink.min(axis=0), changed.max(axis=0) - ink.max(axis=0)]).max() < 8
    assert (after.sum(axis=2) < 300).any(), "the figure stays legible"
    assert PdfReader(io.BytesIO(marked)).pages[0].annotations[0].get_object()["/Contents"] == "Umsätze: 1,247"


def test_a_server_exports_with_links_to_its_own_page(server, series, save, samples):
    tracker = save([server.cell(series[1], 3, row) for row in ("Net income", "Basic")])
    sheet = openpyxl.load_workbook(io.BytesIO(tracker.download("export.xlsx", scale="millions")))["Figures"]
    income, per_share = ([sheet.cell(TOP + row, LEFT + i) for i in range(6)] for row in range(2))
    assert [cell.value for cell in income] == [
        float(sample.figure("income", "Net income") / 1000) for sample in samples
    ]
    assert [cell.value for cell in per_share] == [float(sample.figure("income", "Basic")) for sample in samples]
    assert income[3].hyperlink.target.startswith(f"{server.url}/?document={series[3]}&page=3&box=")
    assert json.loads(tracker.download("export.json"))["scale"] == 1000
