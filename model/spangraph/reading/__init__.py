"""From the bytes of a PDF to words with boxes."""

from spangraph.reading.files import Prepared, prepare
from spangraph.reading.pages import read_pages
from spangraph.reading.rendering import render_page
from spangraph.reading.words import PageWords

__all__ = ["PageWords", "Prepared", "prepare", "read_pages", "render_page"]
