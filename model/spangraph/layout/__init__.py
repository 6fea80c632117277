"""Words to spans, tables, the page graph and what each figure means."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spangraph.layout.assembly import assemble, lay_out, read_document
    from spangraph.layout.page import Page
else:

    def __getattr__(name):
        """Import the PDF libraries only when a PDF is to be read: a stored `Document` needs none of them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("spangraph.layout.assembly"), name)


__all__ = ["Page", "assemble", "lay_out", "read_document"]
