"""A source page as one HTML file, for links that work without a server. Spreadsheets cannot link into a PDF's page."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from spangraph_server.client.types import Span
from spangraph_server.exports.marks import COLOURS, Mark

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{name}, page {page}</title>
<style>
body {{ margin: 0; font: 15px system-ui, sans-serif; background: #eaecf0 }}
header {{ position: sticky; top: 0; z-index: 2; padding: 10px 16px; background: #1f2a44; color: white }}
header a {{ float: right; color: #b2ccff }}
main {{ position: relative; max-width: 1100px; margin: 16px auto 40vh; box-shadow: 0 1px 6px #0003 }}
img {{ display: block; width: 100%; height: auto }}
mark {{ position: absolute; margin: -2px; padding: 2px; scroll-margin: 40vh }}
mark:target {{ outline: 3px solid #d92d20 }}
mark:target::after {{ content: attr(title); position: absolute; z-index: 1; top: calc(100% + 8px); right: 0;
  width: max-content; max-width: 340px; padding: 6px 10px; background: #1f2a44; color: white; white-space: pre-line }}
mark.left:target::after {{ left: 0; right: auto }}
</style>
<header>{name}, page {page}<a href="{pdf}#page={page}">Open the highlighted PDF</a></header>
<main><img alt="Page {page}" width="{width:.0f}" height="{height:.0f}" src="data:image/png;base64,{png}">
{marks}
</main></html>
"""


def fragment(span: Span) -> str:
    return f"s{span['id'].rpartition('-')[2]}"


def write_page(name: str, pdf: str, png: bytes, size: tuple[float, float], marks: Sequence[Mark]) -> bytes:
    """`marks` are those of one page, and `pdf` is a link to the whole document."""
    width, height = size
    boxes = []
    for mark in marks:
        x0, top, x1, bottom = mark.span["bbox"]
        sides = {"left": x0 / width, "top": top / height, "width": (x1 - x0) / width, "height": (bottom - top) / height}
        style = "".join(f"{side}:{share:.3%};" for side, share in sides.items()) + f"background:#{COLOURS[mark.look]}66"
        identity = f'id="{escape(fragment(mark.span))}" class="{"left" if x0 < width / 2 else "right"}"'
        boxes.append(f'<mark {identity} style="{style}" title="{escape(mark.note)}"></mark>')
    parts = {"name": escape(name), "pdf": escape(pdf), "png": b64encode(png).decode(), "marks": "\n".join(boxes)}
    return _PAGE.format(page=marks[0].span["page"], width=width, height=height, **parts).encode()
