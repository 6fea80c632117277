"""A folder beside the workbook, with a highlighted copy of each PDF and a view of each page that a value links to."""

from collections import defaultdict
from pathlib import Path

from spangraph_server.cli.output import say, write_file
from spangraph_server.cli.progress import counting, shown_progress
from spangraph_server.client import Client
from spangraph_server.client.types import Span, Table
from spangraph_server.exports.grid import Link
from spangraph_server.exports.highlights import highlight
from spangraph_server.exports.marks import marks_in
from spangraph_server.exports.pages import fragment, write_page
from spangraph_server.text import slug


def write_sources(client: Client, table: Table, folder: Path) -> Link:
    """Returns links that are relative to the folder's parent, so that the two can be moved together."""
    stems = {document["id"]: f"{slug(document['name'])}-{document['id'][:6]}" for document in table["documents"]}
    with shown_progress() as progress:
        for document in counting(table["documents"], "Drawing source pages", progress):
            stem, marks = stems[document["id"]], marks_in(table, document["id"])
            if not marks:
                continue
            pdf = client.pdf(document["id"])
            try:
                pdf = highlight(pdf, marks)
            except Exception:  # pypdf raises many kinds, and one odd file must not cost the workbook
                say(f"{document['name']} cannot take highlights, so its copy has none. Its pages show them.", "yellow")
            write_file(folder / f"{stem}-highlighted.pdf", pdf)
            by_page, sizes = defaultdict(list), client.page_sizes(document["id"])
            for mark in marks:
                by_page[mark.span["page"]].append(mark)
            for page, own in by_page.items():
                png = client.picture(document["id"], page)
                html = write_page(document["name"], f"{stem}-highlighted.pdf", png, sizes[page - 1], own)
                write_file(folder / f"{stem}-p{page}.html", html)

    def link(span: Span) -> str:
        return f"{folder.name}/{stems[span['document']]}-p{span['page']}.html#{fragment(span)}"

    return link
