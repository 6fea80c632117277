"""A place on a page. Saved work refers to these, since span ids end when pages are cut in another way."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from spangraph.report import Place, Report
from spangraph_server.store.catalog import stored


@dataclass(frozen=True, slots=True)
class Anchor:
    document: str
    name: str  # of the document's file, to say which one is missing
    page: int
    bbox: tuple[float, float, float, float]
    text: str
    is_number: bool

    @classmethod
    def of(cls, place: Place) -> Self:
        span = place.span
        return cls(place.report.id, stored(place.report).name, span.page, span.bbox, span.text, span.value is not None)

    def find(self, report: Report) -> Place | None:
        """The span that best covers this box. A number must still be one, with the same digits."""
        document = report.document
        spans = document.on_page(self.page)
        boxes, own = document.box[spans.start : spans.stop], np.array(self.bbox)
        start, stop = np.maximum(boxes[:, :2], own[:2]), np.minimum(boxes[:, 2:], own[2:])
        common = (stop - start).clip(min=0).prod(axis=1)
        areas, area = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1), (own[2:] - own[:2]).prod()
        touching = np.flatnonzero(common > 0.4 * np.minimum(areas, area))  # neighbouring lines overlap by less
        for i in sorted(touching.tolist(), key=lambda i: -common[i] / (areas[i] + area - common[i])):
            is_number = not np.isnan(document.value[spans[i]])
            if is_number == self.is_number and (
                not is_number or _digits(document.text[spans[i]]) == _digits(self.text)
            ):
                return Place(report, spans[i])
        return None


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))
