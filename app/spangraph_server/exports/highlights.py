"""A copy of a PDF with highlights. This opens the PDF, so a server calls it in a worker process."""

import io
import logging
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from spangraph_server.exports.marks import COLOURS, Mark

MARGIN = 1.0  # points around a figure


def highlight_file(pdf: Path, marks: Sequence[Mark]) -> bytes:
    return highlight(pdf.read_bytes(), marks)


def highlight(pdf: bytes, marks: Sequence[Mark]) -> bytes:
    """The pages' content is untouched: each mark is an annotation that names its pick."""
    import numpy as np
    from pypdf import PdfWriter
    from pypdf.annotations import Highlight
    from pypdf.generic import ArrayObject, FloatObject, NameObject, TextStringObject

    from spangraph.reading.frames import moved, to_viewer
    from spangraph.reading.pdfium import opened

    # pdfium says how each page is turned and cropped, as it did for the spans, and mends a damaged file as it saves.
    mended, to_pdf = io.BytesIO(), {}
    with opened(pdf) as source:
        for number in {mark.span["page"] for mark in marks}:
            with closing(source[number - 1]) as page:
                to_pdf[number] = np.linalg.inv(to_viewer(page.get_bbox(), page.get_rotation()))
        source.save(mended)

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # its remarks on a sloppy file quote that file
    writer = PdfWriter(clone_from=mended)
    for mark in marks:
        box = np.array([mark.span["bbox"]]) + MARGIN * np.array([-1, -1, 1, 1])
        left, bottom, right, top = moved(box, to_pdf[mark.span["page"]])[0].tolist()
        corners = ArrayObject(map(FloatObject, (left, top, right, top, left, bottom, right, bottom)))
        note = Highlight(
            rect=(left, bottom, right, top), quad_points=corners, highlight_color=COLOURS[mark.look], printing=True
        )
        note[NameObject("/Contents")] = TextStringObject(mark.note)
        note[NameObject("/T")] = TextStringObject("spangraph")
        writer.add_annotation(mark.span["page"] - 1, note)
    out = io.BytesIO()
    writer.write(out)
    return out.getvalue()
