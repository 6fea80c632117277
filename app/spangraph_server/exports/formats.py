"""The formats of a table, by their files' endings."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlencode

from spangraph_server.client.types import Span
from spangraph_server.exports.grid import Grid, Link
from spangraph_server.exports.plain import write_csv, write_json
from spangraph_server.exports.workbook import write_workbook


class Format(NamedTuple):
    media_type: str
    write: Callable[[Grid, Link], bytes]


FORMATS = {
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", write_workbook),
    "csv": Format("text/csv", lambda grid, _: write_csv(grid)),
    "json": Format("application/json", write_json),
}


def links_to(server: str) -> Link:
    """Links to the web page. They name a place and no span, so they outlive a change in how pages are cut."""

    def link(span: Span) -> str:
        place = {
            "document": span["document"],
            "page": span["page"],
            "box": ",".join(f"{side:g}" for side in span["bbox"]),
        }
        return f"{server.rstrip('/')}/?{urlencode(place, safe=',')}"

    return link
