"""Words to spans, tables, the page graph and what each figure means."""

from spangraph.layout.assembly import assemble, lay_out, read_document
from spangraph.layout.page import Page

__all__ = ["Page", "assemble", "lay_out", "read_document"]
