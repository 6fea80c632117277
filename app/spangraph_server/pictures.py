"""Pictures of stored pages."""

from math import sqrt

from spangraph.layout.document import Document
from spangraph_server.jobs.pdf_tasks import Box, render
from spangraph_server.problems import Problem
from spangraph_server.service import Service

DEFAULT_SCALE = 2.0  # 144 dots an inch


def page_spans(document: Document, page: int) -> range:
    """The spans on a page that must exist."""
    if not 1 <= page <= document.page_count:
        raise Problem("not_found", f"There is no page {page}. The document has pages 1 to {document.page_count}.")
    return document.on_page(page)


def picture(service: Service, document: str, page: int, scale: float | None, clip: Box | None) -> bytes:
    """A PNG of a page, or of the part of `clip` that lies on it. With no scale given, a huge page is drawn smaller."""
    report = service.catalog.report(document)
    page_spans(report.document, page)
    width, height = report.document.page_size[page - 1].tolist()
    if clip:
        clip = max(clip[0], 0), max(clip[1], 0), min(clip[2], width), min(clip[3], height)
        width, height = clip[2] - clip[0], clip[3] - clip[1]
    if min(width, height) * (scale or DEFAULT_SCALE) < 2:
        raise Problem("invalid_request", "The picture would be empty. Give a larger scale, or a bbox on the page.")
    megapixels = service.settings.max_picture_megapixels
    largest = sqrt(megapixels * 1e6 / (width * height))
    if scale and scale > largest:
        remedy = f"Ask for a scale below {largest:.3g}, or for a part of the page"
        raise Problem("too_large", f"The picture would have more than {megapixels:g} megapixels. {remedy}.")
    with service.blob(report.record, report.record.pdf_key) as pdf:
        return service.pipeline.readers.ask(render, pdf, page, scale or min(DEFAULT_SCALE, largest), clip)
